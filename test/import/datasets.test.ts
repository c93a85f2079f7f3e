import { writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { imported } from './importing.js';

const json = JSON.stringify;
const DECLINES = expect.stringContaining('declines');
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
  ['ticket,reply_contains,reply_not_contains\nQ,a,b', { input: 'Q', must_contain: ['a'], must_not_contain: ['b'] }],
  ['question,answer_matches\nQ,"[""a+"", ""b""]"', { input: 'Q', must_match: ['a+', 'b'] }],
  ['question,answer_not_matches\nQ,[0-9]', { input: 'Q', must_not_match: ['[0-9]'] }],
  ['question,expect_tools_any\nQ,a|b', { input: 'Q', expected_tools: [{ name: ['a', 'b'] }], tool_match: 'includes' }],
  ['question,expect_any_substring\nQ,a|b', { input: 'Q', must_contain: [['a', 'b']] }],
  ['question,forbid_substrings\nQ,a', { input: 'Q', must_not_contain: ['a'] }],
  [
    'question,key_facts\nQ,a;b; c',
    { input: 'Q', rubric: [expect.stringMatching(/: a$/), expect.stringMatching(/: b; c$/)] },
  ],
  ['question,answer,history\nQ,A,Ann: Hi', { ...QA, fields: { history: 'Ann: Hi' } }],
  ['question,answer,history\nQ,A,[]', QA],
  ['question,answerable\nQ,no', { input: 'Q', rubric: [DECLINES] }],
  ['question,answer,answerable,should_defer\nQ,A,yes,no', QA],
  ['question,must_include\nQ,Re: your order', { input: 'Q', must_contain: ['Re: your order'] }],
  ['question,must_include\nQ,/help/', { input: 'Q', must_contain: ['/help/'] }],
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
  ['question,answer,should_refuse\nQ,A,partly', 'dropped should_refuse: "partly" is neither'],
  [
    'question,answer,expected_source,expected_intent\nQ,A,a.md,b',
    '--map "expected_source=retrieval" --map "expected_intent=expected_reply.intent"',
  ],
  ['question,answer\nQ,The assistant should ask first.', '--map "answer=rubric"'],
  ['question,answer,must_not\nQ,A,b', '--map "must_not=must_not_contain"'],
  ['question,answer,forbid_names_of\nQ,A,b', '--map "forbid_names_of=must_not_contain"'],
  ['question,answer,should_defer\nQ,A,no', 'should_defer says that the agent should answer'],
  ['question,expected\nQ,"[""docs/fees.md"", ""faq.pdf""]"', '--map "expected=retrieval"'],
  ['question,context_keywords\nQ,"[""a"", ""b""]"', 'every item of context_keywords must be fetched'],
  ['question,expected_trajectory\nQ,find', 'expected_trajectory is read as all of the calls'],
  ['question,keywords\nQ,87', 'A phrase keeps a number whole'],
  ['conversation_id,question,answer\nc,Q,A\nc,R,B', 'Rows that share a conversation_id'],
])('the sheet %j gets a warning', async (text, note) => {
  expect((await importFile('a.csv', text)).notes).toContain(note);
});

test.each([
  [
    { must_include: ['\\b14\\b', 'two (weeks|wks)', 'free'] },
    { must_contain: ['free'], must_match: ['/\\b14\\b/i', '/two (weeks|wks)/i'] },
    'looks like a pattern',
  ],
  [{ must_not_mention: '(?i)code \\d{1,4}' }, { must_not_match: ['/code \\d{1,4}/i'] }, 'looks like a pattern'],
  [{ must_not_mention: 're:you owe \\d' }, { must_not_match: ['/you owe \\d/i'] }, 'looks like a pattern'],
  [{ must_not_mention: 'regex: owes?' }, { must_not_match: ['/owes?/i'] }, 'looks like a pattern'],
  [{ must_not_mention: '/owe \\d/' }, { must_not_match: ['/owe \\d/i'] }, 'looks like a pattern'],
  [{ checks: { must_not_include: ['\\d+ euro'] } }, { must_not_match: ['/\\d+ euro/i'] }, 'checks.must_not_include'],
  [{ contains_any: ['$5', '\\d+ euro'] }, { must_match: ['/\\$5|\\d+ euro/i'] }, 'looks like a pattern'],
  [{ must_include: ['$5|five'] }, { must_contain: [['$5', 'five']] }, 'read as "or"'],
  [{ must_not_mention: ['swear|promise'] }, { must_not_contain: ['swear', 'promise'] }, 'read as "or"'],
])('patterns among the phrases of %j are not taken for text', async (record, checks, note) => {
  const { cases, notes } = await importFile('a.json', json([{ question: 'Q', ...record }]));
  expect(cases).toEqual([{ input: 'Q', ...checks }]);
  expect(notes).toContain(note);
});

test('an empty object is no question and no answer', async () => {
  const records = [
    { inputs: {}, outputs: { answer: 'A' } },
    { inputs: { question: 'Q' }, outputs: { answer: 'A' } },
    { inputs: { question: 'R' }, outputs: {} },
  ];
  const { cases, notes } = await importFile('a.json', json(records));
  expect(cases).toEqual([QA, { input: 'R' }]);
  expect(notes).toContain('a-1: left out: it has no question');
});

test('an unread column that expects none of something is listed', async () => {
  const { notes } = await importFile('a.json', json([{ ...QA, expect_pages: [] }]));
  expect(notes).toContain('kept expect_pages under fields');
});

test('spaces around the name of a case or a tool do not count', async () => {
  const record = { id: ' TC-1 ', question: 'Q', forbidden_tools: [' pay ', { name: 'send ' }] };
  const { cases } = await imported('a.json', { files: { 'a.json': json([record]) } });
  expect(cases).toEqual([{ id: 'TC-1', input: 'Q', forbidden_tools: ['pay', 'send'] }]);
});

test('phrases that only resemble patterns stay text', async () => {
  const texts = ['O(n)', '\\sqrt{2}', 'C:\\docs', 'S | M', 'a||b', '**Done.**', '[1, 2]', 'C++'];
  const { cases } = await importFile('a.json', json([{ question: 'Q', must_include: texts }]));
  expect(cases).toEqual([{ input: 'Q', must_contain: texts }]);
});

test('of several expected values, none is suggested as the answer', async () => {
  const project = createProject({ files: { 'a.csv': 'question,expected_size,expected_tip\nQ,M,no' } });
  const { stderr } = await project.cli('import', 'a.csv');
  expect(stderr).toContain('--map "expected_size=expected_reply.size" --map "expected_tip=expected_reply.tip"');
});

test('a second column mapped to a key that takes one value is listed', async () => {
  const { cases, notes } = await importFile(
    'a.csv',
    'question,x,y\nQ,A,B',
    '--map',
    'x=expected_output',
    '--map',
    'y=expected_output',
  );
  expect(cases).toEqual([QA]);
  expect(notes).toContain('dropped y: another column already gave expected_output');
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
  [
    'Braintrust',
    { input: 'Q', expected: { size: 'M', tip: null } },
    { input: 'Q', expected_json: { size: 'M', tip: null } },
  ],
  ['a table of questions', { messages: [...chat, { role: 'assistant', content: 'A' }] }, afterChat],
  ['a table of questions', { session_input: { messages: chat }, answer: 'A' }, afterChat],
  ['Braintrust', { input: 'Q', expected: { refusal: true } }, { input: 'Q', rubric: [DECLINES] }],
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

const TYPED = '{"total":5,"price":1.10,"paid":true,"id":"5","code":"007","lines":[{"n":-2},"true",null]}';
const inCell = (text) => `"${text.replaceAll('"', '""')}"`;

test.each([
  ['a.json', `[{"question":"Q","answer":${TYPED}}]`],
  ['a.jsonl', `{"input":"Q","expected_output":${TYPED}}`],
  [
    'a.yml',
    '- question: Q\n  answer: { total: 5, price: 1.10, paid: True, id: "5", code: 007, lines: [{ n: -2 }, "true", ~] }',
  ],
  ['a.csv', `datasetName,input,expectedOutput\nd,${inCell('{"question":"Q"}')},${inCell(`{"answer":${TYPED}}`)}`],
])('an expected object in %s keeps its types, and its numbers as written', async (name, text) => {
  expect((await importFile(name, text)).cases).toMatchObject([{ input: 'Q', expected_output: TYPED }]);
});

test.each(['expected', 'expected_json'])('an object under %s keeps its types as expected_json', async (key) => {
  const { cases } = await importFile('a.json', `[{"input":"Q","${key}":${TYPED}}]`);
  const expected_json = { ...JSON.parse(TYPED), price: '1.10' };
  expect(cases).toEqual([{ input: 'Q', expected_json }]);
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

test('--map fills places in the reply from several columns', async () => {
  const maps = ['intent=expected_reply.meta.intent', 'doc=expected_reply.meta.sources.$contains'];
  const { cases } = await importFile(
    'a.csv',
    'question,intent,doc\nQ,buy,a.md',
    ...maps.flatMap((map) => ['--map', map]),
  );
  expect(cases).toEqual([{ input: 'Q', expected_reply: { meta: { intent: 'buy', sources: { $contains: 'a.md' } } } }]);
});

test('labels beside facts are not the answer', async () => {
  const record = { ticket: 'Q', expected: 'reply', facts: ['free|no charge'] };
  const { cases } = await importFile('a.json', json([record, { ...record, ticket: 'R' }]));
  const rubric = ['The answer states this, in any words: free, or no charge'];
  expect(cases[0]).toEqual({ input: 'Q', rubric, fields: { expected: 'reply' } });
});

test('expected values that are opened in one record are opened in all', async () => {
  const records = [
    { question: 'Q', expect: { must_include: ['a'] } },
    { question: 'R', expect: { approval: 'pending' } },
  ];
  expect((await importFile('a.json', json(records))).cases[1]).toEqual({ input: 'R', fields: { approval: 'pending' } });
});

test('a turn may be a record with its own checks', async () => {
  const turns = [
    { question: 'Q', expected_keywords: ['a'], doc: 'Fees, due dates', mood: 'calm' },
    { question: 'R', expect: { tools_called: ['find'], tools_not_called: ['pay'] } },
  ];
  const { cases } = await importFile('a.json', json([{ turns, criteria: 'Polite' }]), '--map', 'turns.doc=retrieval');
  expect(cases).toEqual([
    {
      turns: [
        { input: 'Q', must_contain: ['a'], context: ['Fees, due dates'] },
        { input: 'R', expected_tools: ['find'], tool_match: 'includes', forbidden_tools: ['pay'] },
      ],
      rubric: ['Polite'],
      skip: ['faithfulness'],
      fields: { turn_1: { mood: 'calm' } },
    },
  ]);
});

test('checks inside the messages of a transcript are listed', async () => {
  const record = { turns: [{ role: 'user', content: 'Q', must_include: ['a'] }], criteria: 'Polite' };
  expect((await importFile('a.json', json([record]))).notes).toContain('dropped must_include from its messages');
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

test('a lone turn and its case both keep their checks', async () => {
  const record = { turns: [{ question: 'Q', must_include: ['a'] }], must_include: ['b'] };
  expect((await importFile('a.json', json([record]))).cases).toEqual([
    { turns: [{ input: 'Q', must_contain: ['a'] }], must_contain: ['b'] },
  ]);
});

test('a second list of cases is named as not read', async () => {
  const { cases, notes } = await importFile('a.json', json({ questions: [QA], adversarial: [{ input: 'R' }] }));
  expect(cases).toEqual([QA]);
  expect(notes).toContain('Read the list under questions, and not adversarial.');
});

test('headers in capitals, whose words have run together, are understood', async () => {
  const text = 'INPUT,EXPECTEDOUTPUT,STATUS,DATASETNAME\n"""Q""","""A""",ACTIVE,shop\nR,B,ARCHIVED,shop';
  expect(await importFile('a.csv', text)).toMatchObject({ tool: 'Langfuse', cases: [QA] });
});
