import { writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { imported } from './importing.js';

const json = JSON.stringify;
const QA = { input: 'Q', expected_output: 'A' };

async function importFile(name, content, ...flags) {
  const { cases, ...rest } = await imported(name, { files: { [name]: content }, flags });
  return { cases: cases.map(({ id: _id, ...written }) => written), ...rest };
}

test.each([
  ['question,answer\nQ,A', QA],
  ['Support tests\n\nUser Question;Correct Answer (EN)\nQ;A', QA],
  ['prompt,response\nQ,A', QA],
  ['query,gold_answer\nQ,A', QA],
  ['Input,Output\nQ,A', QA],
  ['Q,A\nWhy?,A', { ...QA, input: 'Why?' }],
  ['Pregunta,Respuesta\nQ,A', QA],
  ['问题,答案\nQ,A', QA],
  ['question,answer,ground_truth\nQ,stale,A', QA],
  ['question,answer,reference\nQ,A,page 4', { ...QA, fields: { reference: 'page 4' } }],
  ['question,answer,keywords\nQ,A,billing', { ...QA, fields: { keywords: 'billing' } }],
  ['question,expected_keywords\nQ,"$1,000, refund"', { input: 'Q', must_contain: ['$1,000', 'refund'] }],
  ['question,must_include\nQ,"Yes, we do"', { input: 'Q', must_contain: ['Yes, we do'] }],
  ['question,expected_tools\nQ,"find, book"', { input: 'Q', expected_tools: ['find', 'book'], tool_match: 'includes' }],
  ['question,context_keywords\nQ,14 days|free', { input: 'Q', context: ['14 days', 'free'], skip: ['faithfulness'] }],
  ['question,context_keywords,context\nQ,a,b', { input: 'Q', context: ['a', 'b'] }],
  ['question,expected_behavior\nQ,"Declines,\npolitely"', { input: 'Q', rubric: ['Declines,\npolitely'] }],
  ['input,expected_output,context\nQ,A,Small | 5 euro', { ...QA, context: ['Small | 5 euro'] }],
  ['input,expected_output\nQ,"{""answer"": 1}"', { ...QA, expected_output: '{"answer": 1}' }],
])('the sheet %j', async (text, expected) => {
  expect((await importFile('a.csv', text)).cases).toEqual([expected]);
});

test("a blank right answer is not replaced by a run's answer", async () => {
  const { cases, notes } = await importFile('a.csv', 'question,answer,ground_truth\nQ,stale,A\nR,stale,');
  expect(cases).toEqual([QA, { input: 'R' }]);
  expect(notes).toContain('Every case: dropped answer');
});

test.each([
  ['question,expected\nP,answer\nQ,handoff\nR,answer\nS,answer', 'expected holds labels such as answer'],
  ['conversation_id,question,answer\nc,Q,A\nc,R,B', 'Rows that share a conversation_id'],
])('the sheet %j gets a warning', async (text, note) => {
  expect((await importFile('a.csv', text)).notes).toContain(note);
});

test('a workbook', async () => {
  const sheets = [
    { name: 'Notes', rows: [['Ask sales']] },
    {
      name: 'Tests',
      rows: [
        ['Customer question', 'Answer'],
        ['Q', 14],
      ],
    },
  ];
  const { cases, notes } = await importFile('a.xlsx', await writeXlsx({ sheets }));
  expect(cases).toEqual([{ input: 'Q', expected_output: '14' }]);
  expect(notes).toContain('"Notes" was not read');
});

const before = [
  { role: 'user', content: 'Hi' },
  { role: 'assistant', content: 'Hello' },
];
const chat = [...before, { role: 'user', content: 'Q' }];
const afterChat = { prior_messages: before, ...QA };
const langChain = (name, content) => ({ lc: 1, type: 'constructor', id: ['messages', name], kwargs: { content } });
const stamps = { id: '1', dataset_id: 'd', created_at: '2026-01-01' };

test.each([
  [
    'LangSmith',
    { ...stamps, inputs: { question: 'Q', plan: 'pro' }, outputs: { answer: 'A' } },
    { ...QA, fields: { plan: 'pro' } },
  ],
  [
    'LangSmith',
    { inputs: { ticket: 'Q' }, outputs: { label: 'A' }, metadata: { team: 'x' } },
    { ...QA, fields: { team: 'x' } },
  ],
  [
    'LangSmith',
    { inputs: { messages: chat }, outputs: { messages: [{ role: 'assistant', content: 'A' }] } },
    afterChat,
  ],
  [
    'LangSmith',
    {
      inputs: { input: 'Q', chat_history: [['human', 'Hi'], { type: 'ai', data: { content: 'Hello' } }] },
      outputs: { output: 'A' },
    },
    afterChat,
  ],
  [
    'LangSmith',
    { inputs: { messages: [langChain('HumanMessage', 'Q')] }, outputs: { tools: ['a'] } },
    { input: 'Q', expected_tools: ['a'], tool_match: 'includes' },
  ],
  [
    'Langfuse',
    {
      data: [
        { ...stamps, status: 'ACTIVE', input: { question: 'Q' }, expectedOutput: { answer: 'A' } },
        { status: 'ARCHIVED', input: 'R' },
      ],
      meta: {},
    },
    QA,
  ],
  [
    'Braintrust',
    { _xact_id: '9', input: chat, expected: 'A', output: { answer: 'stale' }, tags: ['a'] },
    { ...afterChat, tags: ['a'] },
  ],
  ['Braintrust', { input: 'Q', expected: { size: 'M' } }, { ...QA, expected_output: '{"size":"M"}' }],
  ['a table of questions', { messages: [...chat, { role: 'assistant', content: 'A' }] }, afterChat],
  ['a table of questions', { session_input: { messages: chat }, answer: 'A' }, afterChat],
  [
    'Braintrust',
    { input: 'Q', expected: { refusal: true } },
    { input: 'Q', rubric: [expect.stringContaining('declines')] },
  ],
  ['a table of questions', { version: 2, tests: [{ question: 'Q', answer: 'A' }] }, QA],
])('%s: %j', async (tool, record, expected) => {
  const result = await importFile('a.json', json(record));
  expect([result.tool, result.cases]).toEqual([tool, [expected]]);
});

test.each([
  ['LangSmith', 'input_question,output_answer\nQ,A'],
  ['Langfuse', 'datasetName,input,expectedOutput\nd,"{""question"": ""Q""}","{""answer"": ""A""}"'],
  ['Langfuse', 'datasetName,input,expectedOutput\nd,"""Q""","""A"""'],
])("%s's CSV export %j", async (tool, text) => {
  expect(await importFile('a.csv', text)).toMatchObject({ tool, cases: [QA] });
});

test('--map names any column or nested path, and overrules a usual name', async () => {
  const record = {
    ticket: { lines: ['Q', 'x'] },
    answer: 'stale',
    want: { 'Key facts': ['a', 'b'], text: 'A' },
    vip: 'yes',
  };
  const maps = ['ticket.lines[0]=input', 'want.key_facts=must_contain', 'want.text=expected_output', 'vip=fields.tier'];
  const { cases } = await importFile('a.json', json([record]), ...maps.flatMap((map) => ['--map', map]));
  expect(cases).toMatchObject([{ ...QA, must_contain: ['a', 'b'], fields: { answer: 'stale', tier: 'yes' } }]);
});

const project = () => createProject({ files: { 'a.csv': 'question,Our take,team\nQ,A,x' } });

test('with no check at all, it says which columns could be one', async () => {
  const { stderr } = await project().cli('import', 'a.csv');
  expect(stderr).toContain('No case has a check. These columns could be a check: Our take, team.');
});

test.each([
  ['Our take', 'takes COLUMN=KEY'],
  ['Our takes=rubric', 'It has: question, Our take, team'],
  ['Our take=rubrik', 'Did you mean rubric?'],
])('--map %j is refused', async (map, message) => {
  const result = await project().cli('import', 'a.csv', '--map', map);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
