import { describe, expect, test } from 'vitest';
import { matches } from '../../src/checks/matchers.js';
import { caseMessages } from '../config/reading.js';
import { reply } from '../rig/servers.js';
import { runCase, suiteOf } from './suite.js';

describe('patterns', () => {
  test.each([
    ['RF-\\d{6}\\b', 'Your refund is RF-123456.', 'passed'],
    ['RF-\\d{6}\\b', 'Your refund is RF-1234567.', 'failed'],
    ['refund', 'REFUND', 'failed'],
    ['/refund/i', 'REFUND', 'passed'],
    ['(?i)refund', 'REFUND', 'passed'],
    ['/^b$/gm', 'a\nb', 'passed'],
    ['/api/orders', 'See /api/orders', 'passed'],
    ['a full', 'a **full** refund', 'failed'],
    ['^\\p{Script=Arabic}+$', 'مرحبا', 'passed'],
    ['\\d\\-\\d', '1-2', 'passed'],
    ['.*', '', 'failed'],
  ])('must_match %s on %j has %s', async (must_match, answer, status) => {
    expect((await runCase({ must_match }, answer)).status).toBe(status);
  });

  test('must_not_match looks at every answer, and names the turn', async () => {
    const said = { one: 'Your card is 4111 1111 1111 1111.', two: 'Bye.' };
    const result = await runCase({ turns: ['one', 'two'], must_not_match: '(\\d[ -]?){16}' }, (input) => said[input]);
    expect(result.reason).toMatch(/^Turn 1: must not match .*Your card is \*\*\*/);
    expect((await runCase({ must_not_match: '\\d' }, '')).status).toBe('failed');
    expect((await runCase({ must_not_match: '\\d' }, 'None.')).status).toBe('passed');
  });

  test('a field inside a pattern is plain text', async () => {
    const testCase = { must_match: '^{{fields.price}}$', fields: { price: '$9.50 (net)' } };
    expect((await runCase(testCase, '$9.50 (net)')).status).toBe('passed');
    expect((await runCase(testCase, '$9x50 (net)')).status).toBe('failed');
  });

  test.each([{ must_not_match: '^(a+)+$' }, { json_schema: { type: 'string', pattern: '^(a+)+$' } }])(
    'a runaway pattern is an error: %j',
    async (check) => {
      const answer = `${'a'.repeat(50)}!`;
      const result = await runCase({ ...check, ask_once: true }, check.json_schema ? `"${answer}"` : answer);
      expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('ran too long') });
    },
  );

  test.each([
    ["must_match: '(a'", 'unterminated group'],
    ['must_not_match: "\\bword"', 'backspace'],
    ["must_not_match: '\\Ahello'", 'Use ^ and $'],
    ["must_not_match: '[[:digit:]]'", 'POSIX'],
    ['expected_json: { n: { $max: fifty } }', 'expected_json.n.$max must be a plain number'],
    ['expected_json: { n: { $any_of: a } }', 'must be a list'],
    ['expected_json: {}', 'must be keys and values'],
    ['expected_reply: yes', 'must be keys and values'],
    ["forbidden_tools: { name: a, args: { b: { $match: '(' } } }", 'not a JavaScript regular expression'],
    ['expected_status: forbidden', 'must be an HTTP status'],
  ])('%s is refused at its line', async (line, message) => {
    const messages = await caseMessages(`input: Hi\n${line}\n`);
    expect(messages).toEqual([expect.stringContaining(message)]);
    expect(messages[0]).toMatch(/^2\b/);
  });

  test('a phrase that looks like a pattern gets a warning, and so does a misspelt matcher', async () => {
    const cases = [
      { input: 'a', must_not_contain: ['\\d{16}', 'C:\\windows', '$9.50 (net)', '[citation needed]', 'and/or', '**'] },
      { input: 'b', must_contain: '/refund/i', expected_json: { n: { $maxx: 1 } } },
    ];
    const { warnings } = await (await suiteOf(cases, '')).json('validate');
    expect(warnings).toEqual([
      expect.stringMatching(/d\{16\}.*must_not_match/),
      expect.stringMatching(/refund.*must_match/),
      expect.stringMatching(/\$maxx.*plain key/),
    ]);
  });
});

test.each([
  [{ $max: '50' }, [50, '49.5', -1], [50.01, null, undefined, '', 'cheap', [1], true]],
  [{ $min: '1', $max: '3' }, [1, 3], [0, 4]],
  [{ $contains: 'full refund' }, ['A FULL refund', ['full refund'], { note: 'full refund' }], ['refund', null]],
  [{ $contains: { id: '2' } }, [[{ id: 1 }, { id: 2, more: 1 }]], [[{ id: 1 }], 'id 2']],
  [{ $contains: ['a', 'b'] }, [['b', 'c', 'a']], [['a']]],
  [{ $match: '^\\d{4}$' }, ['1042', 1042], ['10420', undefined]],
  [{ $any_of: ['open', { $min: '5' }] }, ['open', 6], ['closed', 4]],
  [{ $exists: 'true' }, [0, false, ''], [undefined, null]],
  [{ a: { $exists: 'false' } }, [{}, { a: null }], [{ a: 0 }, 'text']],
  [{ $exists: 'false' }, [{ $exists: false }], [{ $exists: true }]],
  [{ $match: { status: 'A' } }, [{ $match: { status: 'A' } }], ['status']],
])('the matcher %j', (matcher, good, bad) => {
  expect(good.filter((value) => !matches(matcher, value))).toEqual([]);
  expect(bad.filter((value) => matches(matcher, value))).toEqual([]);
});

describe('JSON', () => {
  const expected_json = { intent: 'refund', amount: { $max: 50 } };

  test.each([
    ['{"amount": 20, "intent": "refund", "more": 1}', 'passed'],
    ['```json\n{"amount": 20, "intent": "refund"}\n```', 'passed'],
    ['Here:\r\n```\r\n{"amount": 20, "intent": "refund"}\r\n```\r\nDone.', 'passed'],
    [{ answer: { amount: 20, intent: 'refund' } }, 'passed'],
    ['```\n{"amount": 20, "intent": "refund"}\n```\nor\n```\n{"amount": 90}\n```', 'failed'],
    ['I will refund 20.', 'failed'],
    [{ answer: {} }, 'error'],
    [{ answer: { role: 'assistant', content: 'Hi' } }, 'error'],
  ])('expected_json on %j has %s', async (answer, status) => {
    expect((await runCase({ expected_json }, answer)).status).toBe(status);
  });

  test('a failure says what was expected and what came', async () => {
    const { reason } = await runCase({ expected_json }, '{"amount": 80}');
    expect(reason).toBe('expected the answer to have intent "refund", amount {"$max":50}; it has no intent, amount 80');
  });

  test.each([
    ['{"a": 1, "b": [1, 2]}', '{"b":[1,2],\n"a":1.0}', 'passed'],
    ['{"a": 1, "b": [1, 2]}', '{"b":[2,1],"a":1}', 'failed'],
    ['{"a": 1}', '{"a":1,"b":2}', 'failed'],
    ['{"id": 12345678901234567890}', '{"id":12345678901234567891}', 'failed'],
  ])('expected_output %s on %j has %s', async (expected_output, answer, status) => {
    expect((await runCase({ expected_output }, answer)).status).toBe(status);
  });

  test('an inline schema has JSON types, on a case, a turn and in the settings', async () => {
    const json_schema = {
      type: 'object',
      additionalProperties: false,
      properties: { n: { enum: [1, '2'] }, price: { multipleOf: 0.01 }, day: { format: 'date' } },
    };
    const good = '{"n": 1, "price": 19.99, "day": "2026-02-28"}';
    const checks = [{ name: 'shape', json_schema }];
    const everywhere = await runCase({ turns: [{ input: 'a', json_schema }], json_schema }, good, { checks });
    expect(everywhere.checks.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed']);
    const { reason } = await runCase({ json_schema }, '{"n": 2, "day": "2026-02-30", "extra": 1}');
    expect(reason).toMatch(/breaks 3 rules.*"extra".*\/n must be.*\/day must match format/);
  });

  test('a schema file is relative to the settings, and an edit to it edits its cases', async () => {
    const suite = await suiteOf([{ input: 'a', json_schema: 'shapes/order.json' }], '{"id": 1}');
    const $schema = 'http://json-schema.org/draft-07/schema#';
    suite.write({ 'shapes/order.json': `\uFEFF${JSON.stringify({ $schema, required: ['id'] })}` });
    const [before] = (await suite.run()).cases;
    suite.write({ 'shapes/order.json': JSON.stringify({ $schema, required: ['id', 'total'] }) });
    const [after] = (await suite.run()).cases;
    expect([before.status, after.status]).toEqual(['passed', 'failed']);
    expect(after.fingerprint).not.toBe(before.fingerprint);
  });

  test.each([
    ['missing.json', 'no such file'],
    [{ type: 'object', requierd: ['id'] }, 'Did you mean required?'],
    [{ type: 'text' }, 'type must be equal to one of'],
    [{ $ref: 'other.json' }, "can't resolve reference"],
    [{ id: 'string', total: 'number' }, 'json_schema'],
  ])('the schema %j is refused before anything is asked', async (json_schema, message) => {
    const suite = await suiteOf([{ input: 'a', json_schema }], '{}');
    expect(await suite.cli('run')).toMatchObject({ code: 2, output: expect.stringContaining(message) });
    expect(suite.agent.requests).toEqual([]);
  });
});

describe('the whole reply', () => {
  test('expected_reply sees beside the answer, and no record holds what it saw', async () => {
    const check = { expected_reply: { handoff: true } };
    const result = await runCase(check, { answer: '', handoff: true, debug: 'internal-note' });
    expect(result.status).toBe('passed');
    expect(JSON.stringify(result.run)).not.toContain('internal-note');
    expect((await runCase(check, { answer: 'Hi', handoff: false })).reason).toContain('it has handoff false');
    expect((await runCase({ expected_reply: { oops: { $exists: false } } }, { answer: '' })).status).toBe('failed');
  });

  test.each([
    [403, 403, 'passed'],
    [400, 400, 'passed'],
    [429, 429, 'passed'],
    [[401, 403], 401, 'passed'],
    [{ $min: 400, $max: 499 }, 422, 'passed'],
    [403, 200, 'failed'],
    [403, 404, 'failed'],
    [200, 400, 'failed'],
  ])('expected_status %j on HTTP %i has %s, and the run goes on', async (expected_status, sent, status) => {
    const result = await runCase({ expected_status }, () => reply(sent, sent === 200 ? { answer: 'Here.' } : ''));
    expect(result.status).toBe(status);
    expect(result.run.cases.find(({ id }) => id === 'anchor').status).toBe('passed');
  });

  test('the body of an expected refusal is checked, in the turn that expects it', async () => {
    const refusal = {
      input: 'theirs',
      expected_status: 403,
      expected_reply: { error: 'tenant' },
      must_contain: 'tenant',
    };
    const answer = (input) => (input === 'theirs' ? reply(403, { error: 'tenant' }) : 'Yours.');
    expect((await runCase({ turns: [refusal, 'mine'], must_contain: 'Yours' }, answer)).status).toBe('passed');
    expect((await runCase({ turns: ['theirs', 'mine'], expected_status: 403 }, answer)).status).toBe('error');
  });

  test('a refused key that the case does not expect still stops the run', async () => {
    expect((await runCase({ expected_status: 403 }, () => reply(401, {}))).run.causes).toContain('stopped');
  });
});
