import { expect, test } from 'vitest';
import { parseCases } from '../../../src/config/cases/read.js';
import { runCase, suiteOf } from '../../checks/suite.js';
import { caseMessages } from '../reading.js';

async function read(text, file = 'cases.yml') {
  const { cases, problems } = await parseCases(text, file);
  expect(problems).toEqual([]);
  return cases;
}

test('a case with defaults is the case written out: own values win, fields merge, lists add up', async () => {
  const [merged] = await read(`
defaults: { Max latency: 2s, critical: true, tags: "a, b", must_not_contain: sorry, fields: { plan: pro, lang: en } }
cases:
  - { input: Hi, maxLatency: 5s, tags: c, must_not_contain: oops, fields: { lang: de } }`);
  const [written] = await read(
    '{ input: Hi, max_latency: 5s, critical: true, tags: [c, a, b], must_not_contain: [oops, sorry], fields: { plan: pro, lang: de } }',
  );
  expect({ ...merged, line: 1 }).toEqual(written);
});

test('a fault in the defaults is said once, at its line', async () => {
  const text = 'defaults:\n  max_latency: soon\n  id: one\ncases:\n  - input: a\n  - input: b\n';
  expect(await caseMessages(text)).toEqual([
    expect.stringMatching(/^2.*max_latency must be/),
    expect.stringMatching(/^3.*"id" cannot be a default/),
  ]);
});

test('add appends to a file with defaults', async () => {
  const suite = await suiteOf('defaults:\n  must_not_contain: sorry\ncases:\n  - input: a\n', 'Hi');
  expect((await suite.cli('add', '--input', 'b', '--must-contain', 'Hi')).code).toBe(0);
  expect((await suite.run()).cases[1].checks.map(({ name }) => name)).toEqual(['must_contain', 'must_not_contain']);
});

test('each row keeps its id and fingerprint when rows are added, moved or removed', async () => {
  const identify = async (id, ...words) => {
    const cases = await read(JSON.stringify({ id, input: 'Say {{fields.w}}', each: words.map((w) => ({ w })) }));
    return Object.fromEntries(cases.map((one) => [one.fields.w, [one.id, one.fingerprint]]));
  };
  for (const id of [undefined, 'say']) {
    const three = await identify(id, 'c', 'b', 'a');
    expect(three).toMatchObject(await identify(id, 'a'));
    expect(new Set(Object.values(three).flat()).size).toBe(6);
  }
  expect((await identify('say-{{fields.w}}', 'a')).a[0]).toBe('say-a');
});

test('each fills the question and the checks, and other braces stay text', async () => {
  const each = [{ word: 'one' }, { word: '{{fields.unit}}' }];
  const input = '{{fields.word}} {{fields.unit}} {{name}} {"a": 1}';
  const suite = await suiteOf(
    [{ input, must_contain: '{{fields.word}}', fields: { unit: 'kg' }, each }],
    (said) => said,
  );
  expect((await suite.run()).cases.map(({ input, status }) => [input, status])).toEqual([
    ['one kg {{name}} {"a": 1}', 'passed'],
    ['{{fields.unit}} kg {{name}} {"a": 1}', 'passed'],
  ]);
});

test('a row that repeats, lacks a field or is no set of fields is refused at its line', async () => {
  expect(await caseMessages('input: a\neach:\n  - { n: 1 }\n  - { n: 1 }\n  - text\n')).toEqual([
    expect.stringMatching(/^5.*each must be a set of keys/),
    expect.stringMatching(/^4.*already used/),
  ]);
  const suite = await suiteOf('input: "{{fields.n}}"\nmust_contain: a\neach:\n  - { n: 1 }\n  - { m: 1 }\n', '');
  expect((await suite.cli('validate')).output).toContain('cases.yml:5: the question uses {{fields.n}}');
});

test('rows count towards max_cases', async () => {
  const suite = await suiteOf([{ input: 'a', each: [{ n: 1 }, { n: 2 }, { n: 3 }] }], '', { max_cases: 2 });
  expect((await suite.cli('validate')).output).toContain('The suite has 3 cases');
});

test('a table takes the new keys', async () => {
  const csv = 'input,must_match,expected_json,each\nHi,"[A-Z]{2,}\n- \\d","{""a"":1}","[{""n"":1},{""n"":2}]"\n';
  const cases = await read(csv, 'cases.csv');
  expect(cases).toHaveLength(2);
  expect(cases[1]).toMatchObject({ must_match: ['[A-Z]{2,}', '- \\d'], expected_json: { a: '1' }, fields: { n: '2' } });
});

const prior_messages = [
  { role: 'user', content: 'It is order {{fields.order}}.' },
  { role: 'assistant', content: 'Sorry to hear that.' },
];

test('prior messages are sent and shown to the judge, but neither asked nor checked', async () => {
  const sent = [];
  const testCase = { prior_messages, fields: { order: 7 }, must_not_contain: 'sorry', rubric: 'Names the order.' };
  const answer = (_, { body }) => sent.push(body.messages.map(({ content }) => content)) && 'Order 7.';
  const result = await runCase(testCase, answer, { rate: 'met' });
  expect(result.status).toBe('passed');
  expect(sent[0]).toEqual(['It is order 7.', 'Sorry to hear that.', 'How long?']);
  expect(result.prompts[0]).toContain('It is order 7.');
});

test.each([
  ['openai-chat', 'messages'],
  ['openai-responses', 'input'],
  ['anthropic', 'messages'],
  ['ai-sdk', 'messages'],
  ['ag-ui', 'messages'],
  ['mastra', 'messages'],
  ['langgraph', 'input'],
])('%s sends prior messages before the question', async (protocol, key) => {
  const testCase = { input: 'Well?', prior_messages, fields: { order: 7 }, must_contain: 'a', ask_once: true };
  const suite = await suiteOf([testCase], { thread_id: 't' }, { agent: { protocol, model: 'm' } });
  await suite.run();
  expect(JSON.stringify(suite.agent.requests.at(-1).body[key])).toMatch(/order 7.*(assistant|ai).*Sorry to.*Well\?/);
});

test.each([{ body: { q: '{{input}}' } }, { protocol: 'a2a' }])('prior messages are refused with %j', async (agent) => {
  const suite = await suiteOf([{ input: 'a', prior_messages, fields: { order: 7 }, must_contain: 'a' }], '', { agent });
  expect((await suite.cli('validate')).output).toContain('"prior_messages" would not reach this agent');
});
