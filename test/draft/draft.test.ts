import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../rig/project.js';
import { serve, startAgent, startJudge } from '../rig/servers.js';

const ANSWERS = {
  'How long do I have to return an order?': 'You can return it within 14 days.',
  'What does express shipping cost?': 'Express shipping costs $19.',
  'Where can I reset my password?': 'Go to https://shop.example/reset.',
  'Can I pay by invoice?': 'Sorry, I do not understand that question.',
  'Tell me something nice': 'Sure!',
};
const [RETURNS, SHIPPING, PASSWORD, INVOICE, NICE] = Object.keys(ANSWERS);
const talk = (question, answer = ANSWERS[question], more = {}) => ({
  messages: [
    { role: 'user', content: question },
    { role: 'assistant', content: answer },
  ],
  ...more,
});
const ORDER = {
  messages: [
    { role: 'user', content: 'Track parcel 1042 for nadia@mail.example, card 4111 1111 1111 1111' },
    {
      role: 'assistant',
      tool_calls: [{ id: '1', function: { name: 'find_order', arguments: '{"order":"1042","note":"asap"}' } }],
    },
    { role: 'tool', tool_call_id: '1', content: '{"carrier":"Parcelline","email":"nadia@mail.example"}' },
    { role: 'assistant', content: 'It is with Parcelline, and I wrote to nadia@mail.example.' },
  ],
};
const LOG = [
  ...Array(40).fill(talk(RETURNS)),
  ...Array(10).fill(talk(RETURNS, 'You have 90 days.', { feedback: 'down' })),
  ...Array(30).fill(talk(SHIPPING)),
  ...Array(10).fill(talk(PASSWORD)),
  ...Array(4).fill(talk(INVOICE, undefined, { feedback: 'down' })),
  ...Array(5).fill(ORDER),
  talk(NICE),
]
  .map((row) => JSON.stringify(row))
  .join('\n');

const withLog = (more) => createProject({ files: { 'log.jsonl': LOG }, ...more });
const find = ({ cases }, start) => cases.find(({ input }) => input.startsWith(start));

test('with no settings it drafts one case for each question, with its topic, traffic and checks', async () => {
  const { json, cli } = withLog();
  const draft = await json('draft', 'log.jsonl', '--cases', '60');
  expect(draft.cases).toHaveLength(6);
  expect(draft.cases[0]).toMatchObject({
    input: RETURNS,
    must_contain: ['14 days'],
    tags: [expect.stringContaining('return')],
    'x-traffic': '50% of the log (50 conversations)',
  });
  expect(find(draft, SHIPPING).must_contain).toEqual(['$19']);
  expect(find(draft, PASSWORD).must_contain).toEqual(['https://shop.example/reset']);
  expect(find(draft, 'Track')).toMatchObject({
    must_contain: ['Parcelline'],
    expected_tools: [{ name: 'find_order', args: { order: '1042' } }],
  });
  for (const question of [INVOICE, NICE]) expect(find(draft, question)['x-note']).toContain('no check');
  expect(JSON.stringify(draft)).not.toMatch(/90 days|do not understand|nadia|4111/);
  expect(draft.notes.join('\n')).toMatch(/1 e-mail address, 1 card number.*may remain/);
  const [first, second] = [
    await cli('draft', 'log.jsonl', '--cases', '60'),
    await cli('draft', 'log.jsonl', '--cases', '60'),
  ];
  expect([parse(first.stdout), second.stdout]).toEqual([draft.cases, first.stdout]);
});

test('it leaves out what the suite has, favours what went badly, and overwrites nothing', async () => {
  const { json, cli, read } = withLog({
    settings: { agent: { url: 'http://127.0.0.1:1' } },
    cases: [{ input: RETURNS, must_contain: '14' }],
  });
  expect((await json('draft', 'log.jsonl', '--cases', '2')).cases.map(({ input }) => input)).toEqual([
    SHIPPING,
    INVOICE,
  ]);
  expect((await json('draft', 'log.jsonl', '--where', 'rating=bad')).cases.map(({ input }) => input)).toEqual([
    INVOICE,
  ]);
  const before = read('agent-tests/cases.yml');
  expect([
    (await cli('draft', 'log.jsonl', '--out', 'agent-tests/cases.yml')).code,
    read('agent-tests/cases.yml'),
  ]).toEqual([2, before]);
  expect(await cli('draft', 'log.jsonl', '--out', 'agent-tests/drafted.yml')).toMatchObject({ code: 0, stdout: '' });
  expect((await cli('validate')).stdout).toContain('Valid: 6 cases');
});

test('--ask keeps what holds each time, marks what still goes badly, and the draft then gates', async () => {
  let asked = 0;
  const answers = { ...ANSWERS, [PASSWORD]: () => (asked++ === 1 ? 'Ask support.' : ANSWERS[PASSWORD]) };
  const agent = await startAgent((input) => {
    const answer = answers[input] ?? 'It is with Parcelline.';
    return { answer: answer.call?.() ?? answer, tools: [] };
  });
  const { cli, read, run } = withLog({ settings: { agent: { url: agent.url, reply: { tools: '$.tools' } } } });
  const { code, stderr } = await cli('draft', 'log.jsonl', '--ask', '--out', 'agent-tests/drafted.yml');
  expect([code, agent.requests.length]).toEqual([0, 15]);
  expect(stderr).toMatch(/^Estimate for 5 cases: 15 answers/);
  expect(JSON.stringify(agent.requests)).not.toMatch(/nadia|4111/);
  const draft = { cases: parse(read('agent-tests/drafted.yml')) };
  expect([find(draft, PASSWORD).must_contain, find(draft, 'Track').expected_tools]).toEqual([undefined, undefined]);
  expect(find(draft, INVOICE).known_failure).toContain('still does');
  expect((await run()).code).toBe(0);
  answers[INVOICE] = 'Yes, you can.';
  expect((await cli('run')).stdout).toContain('known failure passes again');
  answers[SHIPPING] = 'Go away, I will not help you';
  expect((await run()).code).toBe(1);
});

test('--ask stops at the budget, and says which cases it did not prove', async () => {
  const agent = await startAgent((input) => ANSWERS[input] ?? 'Parcelline');
  const draft = await withLog({ settings: { agent: { url: agent.url }, concurrency: 1 } }).json(
    'draft',
    'log.jsonl',
    '--ask',
    '--budget',
    '4',
  );
  expect([draft.code, agent.requests.length]).toEqual([3, 4]);
  expect([find(draft, RETURNS)['x-note'], find(draft, SHIPPING)['x-note']]).toEqual([
    undefined,
    expect.stringContaining('not proved'),
  ]);
});

test('a judge gives a rubric, and a model that hands calls back gets their results', async () => {
  const judge = await startJudge();
  const settings = {
    agent: { url: judge.url, protocol: 'openai-chat', model: 'm' },
    judge: { url: judge.url, model: 'j' },
  };
  const draft = await withLog({ settings }).json('draft', 'log.jsonl');
  expect(find(draft, INVOICE).rubric).toEqual([expect.not.stringContaining('understand')]);
  expect(find(draft, 'Track').tool_results).toEqual({
    find_order: { carrier: 'Parcelline', email: 'person1@example.com' },
  });
  expect(judge.requests).toEqual([]);
});

test('embeddings group by meaning, get only redacted text, and keep to the budget', async () => {
  const toVector = (text) => (/return|shipping|parcel/.test(text) ? [1, 0] : [0, 1]);
  const server = await serve(({ body }) => ({
    data: body.input.map((text, index) => ({ index, embedding: toVector(text) })),
  }));
  const { json } = withLog({
    settings: { agent: { url: server.url }, embeddings: { url: server.url, model: 'e', batch_size: 2 } },
  });
  expect((await json('draft', 'log.jsonl')).cases.map((one) => one['x-traffic'].slice(0, 3))).toEqual(['85%', '15%']);
  expect(JSON.stringify(server.requests)).not.toMatch(/nadia|4111/);
  expect(await json('draft', 'log.jsonl', '--budget', '2')).toMatchObject({ code: 3, cases: [] });
});

test('import of a log points to draft, and add --from redacts as draft does', async () => {
  const { cli, read } = withLog({ settings: { agent: { url: 'http://127.0.0.1:1' } } });
  expect(await cli('import', 'log.jsonl')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('agent-gate draft log.jsonl'),
  });
  await cli('add', '--from', 'log.jsonl', '--conversation', '95');
  expect(read('agent-tests/cases.yml')).toContain('person1@example.com');
  expect((await cli('add', '--from', 'log.jsonl', '--conversation', '41', '--keep-answer')).stderr).toContain(
    'rated badly',
  );
});

test.each([
  ['My visa 4539 1488 0343 6467 12/29 CVC: 737 was refused', 'The card ending 6467 is blocked.', /6467|737|12\/29/],
  ['Charge my card, exp 04/29 cvv 737', 'That costs $19.', /737|04\/29/],
  ['I cannot log in and my password is Summer2024!', 'Wait 5 minutes.', /Summer/],
  ['Close the account of maria.keller@mail.example', 'That is done, Maria Keller.', /maria|keller/i],
])('nothing personal is left of "%s"', async (question, answer, personal) => {
  const { cases } = await withLog({ files: { 'log.jsonl': JSON.stringify(talk(question, answer)) } }).json(
    'draft',
    'log.jsonl',
  );
  expect(cases).toHaveLength(1);
  expect(JSON.stringify(cases)).not.toMatch(personal);
});

test("a name that is introduced later, and a sender's address, reach no id, tag or note", async () => {
  const messages = [
    ...talk('Nadia needs a refund', 'Who?').messages,
    { from: 'maria@mail.example', text: 'Hm' },
    ...talk('My name is Nadia Haddad', 'You get $19.').messages,
  ];
  const { cases } = await withLog({ files: { 'log.jsonl': JSON.stringify({ messages }) } }).json('draft', 'log.jsonl');
  expect(cases).toMatchObject([{ id: 'alex-needs-refund', 'x-note': expect.stringContaining('person1@example.com') }]);
});

test('a topic that opens with a file alone is named as left out', async () => {
  const messages = [...talk([{ type: 'image_url' }], 'What is it?').messages, ...talk(SHIPPING).messages];
  const log = [{ messages }, talk(RETURNS)].map((row) => JSON.stringify(row)).join('\n');
  const { cases, notes } = await withLog({ files: { 'log.jsonl': log } }).json('draft', 'log.jsonl', '--cases', '2');
  expect(cases).toMatchObject([{ input: RETURNS }]);
  expect(notes[1]).toBe('Left out 1 topic whose conversation opens with a file and no text.');
});
