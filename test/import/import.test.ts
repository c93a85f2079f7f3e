import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { imported } from './importing.js';

const fixture = (name) => resolve('fixtures/import', name);

test('deepeval goldens', async () => {
  const { cases, notes } = await imported(fixture('deepeval.csv'));
  expect(cases).toEqual([
    {
      id: 'chain-price',
      input: 'What does a chain cost?',
      expected_output: '19.90 euro',
      context: ['Chains cost 19.90 euro', 'Fitting is free'],
      expected_tools: [{ name: 'price', args: { part: '007' } }],
      tool_match: 'includes',
      fields: { team: 'workshop' },
    },
    { id: 'deepeval-2', input: 'Book me a repair', expected_tools: ['find_slot', 'book'], tool_match: 'includes' },
    { id: 'deepeval-3', input: 'Thanks!', expected_output: 'You are welcome' },
  ]);
  expect(notes).toContain('chain-price: dropped actual_output');
});

test('deepeval conversations', async () => {
  const { cases, notes } = await imported(fixture('deepeval-conversations.json'));
  expect(cases).toMatchObject([
    { turns: ['My brake squeaks.', 'Yes, on Friday.'], rubric: [expect.stringContaining('booked for Friday')] },
    { id: 'angry', simulated_user: { goal: expect.any(String) } },
  ]);
  expect(notes).toContain("kept only the user's turns");
});

test('an ADK eval set', async () => {
  const { cases, notes } = await imported(fixture('adk.evalset.json'));
  expect(cases).toEqual([
    {
      id: 'book_repair',
      turns: [
        { input: 'Hello', expected_output: 'Hello!', expected_tools: [] },
        {
          input: 'Book a repair on Friday.',
          expected_tools: [{ name: 'find_slot', args: { dayName: 'Friday' } }, 'book'],
          tool_match: 'ordered',
          rubric: ['Confirms the day'],
        },
      ],
      fields: { state: { plan: 'club' } },
    },
    { id: 'simulated', input: expect.any(String), simulated_user: { goal: expect.any(String) } },
  ]);
  expect(notes).toContain('book_repair: the session state is not sent');
});

test('a ragas test set', async () => {
  const { cases, notes } = await imported(fixture('ragas.csv'));
  expect(cases.map(({ context }) => context)).toEqual([
    ['Chains cost 19.90 euro.\nFitting is free.', "It's in stock"],
    ['We open at 09:00'],
  ]);
  expect(notes).toContain('dropped retrieved_contexts');
});

test('OpenAI evals', async () => {
  const { cases, notes } = await imported(fixture('openai-evals.jsonl'));
  expect(cases).toEqual([
    {
      id: 'openai-evals-1',
      prior_messages: [
        { role: 'user', content: 'Spokes?' },
        { role: 'assistant', content: '32' },
      ],
      input: 'How many wheels?',
      must_contain: [['2', 'two']],
      fields: { system: 'Answer briefly.' },
    },
    { id: 'openai-evals-2', input: 'Which version of the manual is current?', expected_output: '1.10' },
    {
      id: 'openai-evals-3',
      input: 'A: bell. B: chain. Which one rings?',
      rubric: ['The answer is one of these: "A", "bell"'],
    },
  ]);
  expect(notes).toContain('openai-evals-1: the system message is not sent');
});

const QA = { input: 'Q', expected_output: 'A' };
const json = JSON.stringify;
const turn = (query) => ({ query, reference: 'A', expected_tool_use: [{ tool_name: 't', tool_input: { n: null } }] });
const adkTurn = (input) => ({ input, expected_output: 'A', expected_tools: [{ name: 't', args: { n: null } }] });

test.each([
  ['Google ADK', 'one conversation', 'a.json', json([turn('Q'), turn('R')]), [{ turns: [adkTurn('Q'), adkTurn('R')] }]],
  ['Google ADK', 'named conversations', 'a.json', json([{ name: 'n', data: [turn('Q')] }]), [adkTurn('Q')]],
  ['deepeval', 'lines named .json', 'a.json', `${json(QA)}\n\n${json(QA)}`, [QA, QA]],
  ['deepeval', 'camel case and nulls', 'a.jsonl', json({ input: 'Q', expectedOutput: 'A', expectedTools: null }), [QA]],
  ['deepeval', 'a wrapped list', 'a.json', json({ alias: 'x', goldens: [QA] }), [QA]],
  ['deepeval', 'no calls', 'a.csv', 'Input;Expected tools\nQ;[]', [{ input: 'Q', expected_tools: [] }]],
  [
    'deepeval',
    'turns as text',
    'a.csv',
    'turns,context\nuser: a: b [retrieval_context: x]|assistant: c|user: d | e,f',
    [{ turns: ['a: b', 'd | e'], context: ['f'] }],
  ],
  ['ragas', 'a list in curly quotes', 'a.csv', 'user_input,reference,reference_contexts\nQ,A,[‘a’]', [QA]],
  ['promptfoo', 'capital headers', 'a.csv', 'INPUT,__EXPECTED\nQ,factuality: A', [QA]],
  ['ragas', 'row numbers', 'a.csv', ',question,ground_truth,contexts\n0,Q,A,[]', [QA]],
  ['ragas', 'columns', 'a.json', json({ question: ['Q', 'Q'], ground_truths: [['A'], ['A']] }), [QA, QA]],
  [
    'ragas',
    'a NumPy list',
    'a.csv',
    "user_input,reference_contexts\nQ,['a' 'b\\xe9']",
    [{ input: 'Q', context: ['a', 'bé'] }],
  ],
  [
    'ragas',
    'a conversation',
    'a.csv',
    `user_input,reference_tool_calls\n"[{'content': 'Q', 'type': 'human', 'metadata': None}, {'content': 'A', 'type': 'ai'}]","[{'name': 't', 'args': {'v': 1.10}}]"`,
    [{ input: 'Q', expected_tools: [{ name: 't', args: { v: '1.10' } }] }],
  ],
  [
    'OpenAI evals',
    'an answer that looks like a list',
    'a.jsonl',
    json({ input: 'Q', ideal: '[1, 2]' }),
    [{ ...QA, expected_output: '[1, 2]' }],
  ],
])('%s: %s', async (tool, _, name, text, expected) => {
  const result = await imported(name, { files: { [name]: text } });
  expect(result.tool).toBe(tool);
  expect(result.cases.map(({ id: _id, ...rest }) => rest)).toEqual(expected);
});

test('ids are unique in the file and in the suite', async () => {
  const goldens = ['Same name', 'same  name!', 'taken', '__proto__'].map((name) => ({ ...QA, name }));
  const files = { 'a.json': json(goldens), 'agent-tests/old.yml': [{ id: 'taken', input: 'Other' }] };
  const { cases } = await imported('a.json', { files });
  expect(cases.map(({ id }) => id)).toEqual(['same-name', 'same-name-2', 'taken-2', '__proto__']);
});

test('it says what the settings lack', async () => {
  const project = createProject({ settings: { max_cases: 2, agent: { url: 'http://127.0.0.1:1' } } });
  const { stderr } = await project.cli('import', fixture('deepeval.csv'));
  expect(stderr).toMatch(/over max_cases: 2.*\n.*For 2 cases: .*agent\.reply\.tools.*\n.*without a judge/);
});

test.each([
  ['[]', 'It holds no cases'],
  ['{"title": "x"}', '--map COLUMN=input, one of: title'],
  ['{"messages": []}', 'it has no question'],
  ['[{"input": "Q", "must_contain": "A"}]', 'needs no import'],
  ['[\n{"input": "Q"\n', 'a.json:2'],
])('%j is refused', async (text, message) => {
  const result = await createProject({ files: { 'a.json': text } }).cli('import', 'a.json');
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

const calls = (...names) => ({ tool_uses: names.map((name) => ({ name })) });
const evalSet = (...names) => ({
  eval_cases: [
    {
      eval_id: 'a',
      conversation: [
        {
          user_content: { parts: [{ text: 'Q' }] },
          final_response: { parts: [{ text: 'A' }] },
          intermediate_data: calls(...names),
        },
      ],
    },
  ],
});
const trajectory = (matchType) => ({ tool_trajectory_avg_score: { threshold: 1, matchType } });
const rubrics = [{ rubricId: 'short', rubricContent: { textProperty: 'Is short' } }];

test.each([
  [
    'sets/test_config.json',
    trajectory('ANY_ORDER'),
    ['a', 'b'],
    { expected_tools: ['a', 'b'], tool_match: 'includes' },
    'sets/test_config.json',
  ],
  ['sets/test_config.json', trajectory('ANY_ORDER'), [], {}, ''],
  ['sets/test_config.json', { response_match_score: 1 }, [], {}, 'an empty list checks nothing'],
  [
    'sets/eval_config.json',
    trajectory('IN_ORDER'),
    ['a', 'b'],
    { expected_tools: ['a', 'b'], tool_match: 'ordered', ignore_tools: ['*'] },
    'one more call',
  ],
  [
    'sets/eval_config.json',
    { tool_trajectory_avg_score: 0.5, own_metric: 1 },
    [],
    { expected_tools: [] },
    'Dropped the criterion own_metric',
  ],
  [
    'eval_config.json',
    { rubric_based_final_response_quality_v1: { threshold: 0.8, rubrics } },
    [],
    { rubric: ['Is short'] },
    'threshold of 0.8',
  ],
])("ADK's %s with %j", async (config, criteria, tools, checks, note) => {
  const files = { 'sets/a.evalset.json': json(evalSet(...tools)), [config]: json({ criteria }) };
  const { cases, notes } = await imported('sets/a.evalset.json', { files });
  expect(cases).toEqual([{ id: 'a', ...QA, ...checks }]);
  expect(notes).toContain(note);
});
