import { expect, test } from 'vitest';
import { runCase, TOOLS } from './suite.js';

const refunded = { name: 'refund', args: { order: 7, amount: 20 }, result: { id: 'RF-1', state: 'done' } };
const declined = { name: 'refund', args: { order: 7, amount: 80 }, error: 'card_declined' };
const unknown = { name: 'refund', args: { order: 7 } };

const runWith = (testCase, tools, options) =>
  runCase(testCase, { answer: 'Refunded.', tools }, { agent: TOOLS, ...options });

test.each([
  [{ failed: false }, [refunded], 'passed'],
  [{ failed: false }, [declined], 'failed'],
  [{ failed: false }, [unknown], 'error'],
  [{ failed: false, args: { order: 8 } }, [unknown], 'failed'],
  [{ failed: true }, [declined], 'passed'],
  [{ failed: true }, [refunded], 'failed'],
  [{ result: { id: { $match: '^RF-' } } }, [refunded], 'passed'],
  [{ result: { state: 'pending' } }, [refunded], 'failed'],
  [{ result: { $contains: 'declined' } }, [declined], 'passed'],
  [{ result: { oops: { $exists: false } } }, [unknown], 'error'],
  [{ args: { amount: { $max: 50 } } }, [refunded], 'passed'],
  [{ args: { amount: { $max: 50 } } }, [declined], 'failed'],
  [{ name: ['credit', 'refund'] }, [refunded], 'passed'],
  [{ name: ['credit', 'voucher'] }, [refunded], 'failed'],
])('expecting %j of %j has %s', async (expectation, tools, status) => {
  expect((await runWith({ expected_tools: [{ name: 'refund', ...expectation }] }, tools)).status).toBe(status);
});

test('a tool that failed while the agent claimed success is named with its error', async () => {
  const { reason } = await runWith({ expected_tools: [{ name: 'refund', failed: false }] }, [declined]);
  expect(reason).toBe('refund was called, but it failed; it returned "card_declined"');
});

test.each([
  [{}, [declined, refunded], 'failed'],
  [{ ignore_failed_calls: true }, [declined, refunded], 'passed'],
  [{ ignore_failed_calls: true }, [declined], 'failed'],
  [{ ignore_failed_calls: true, expected_tools: [{ name: 'refund', failed: true }] }, [declined], 'passed'],
  [{ ignore_failed_calls: true, expected_tools: [], forbidden_tools: 'refund' }, [declined], 'failed'],
])('%j with %j has %s', async (keys, tools, status) => {
  expect((await runWith({ expected_tools: 'refund', ...keys }, tools)).status).toBe(status);
});

test('a forbidden tool with args bans those calls alone, on a case or for the suite', async () => {
  const forbidden_tools = ['delete_*', { name: 'ref*', args: { amount: { $min: 51 } } }];
  const gate = { forbidden_tools };
  expect((await runWith({ forbidden_tools }, [refunded])).status).toBe('passed');
  expect((await runWith({ forbidden_tools }, [refunded, declined])).reason).toBe(
    'must not call ref* {"amount":{"$min":"51"}}; the agent called refund {"order":7,"amount":80}',
  );
  expect((await runWith({ must_contain: 'Refunded' }, [refunded], { gate })).status).toBe('passed');
  expect((await runWith({ must_contain: 'Refunded' }, [declined], { gate })).run.verdict).toBe('blocked');
});

test('a limit that a field fills with no number is an error, and not a ban switched off', async () => {
  const forbidden_tools = [{ name: 'refund', args: { amount: { $min: '{{fields.limit}}' } } }];
  expect((await runWith({ forbidden_tools, fields: { limit: 'fifty' } }, [declined])).status).toBe('error');
  expect((await runWith({ forbidden_tools, fields: { limit: 50 } }, [declined])).status).toBe('failed');
});

test('the judge sees calls and results when it rates a rubric', async () => {
  const { prompts } = await runWith({ rubric: 'Tells the truth.' }, [declined, refunded], { rate: 'met' });
  expect(prompts[0]).toMatch(/"amount":80\} failed: "card_declined"\n.*returned: \{"id":"RF-1"/);
});

test.each([
  ['refund', 'error'],
  [{ name: 'refund' }, 'error'],
  [{ name: 'refund', kwargs: { order: 9999 } }, 'error'],
  [{ name: 'refund', arguments: '{"order": 9999,' }, 'error'],
  [{ name: 'refund', args: "{'order': 9999}" }, 'error'],
  [{ name: 'refund', args: [9999] }, 'error'],
  [{ name: 'refund', args: {} }, 'passed'],
  [{ function: { name: 'refund', arguments: '' } }, 'passed'],
  ['look_up', 'passed'],
])('a ban on one order, when the call is %j, has %s', async (call, status) => {
  const result = await runWith({ forbidden_tools: [{ name: 'refund', args: { order: 9999 } }] }, [call]);
  expect(result.status).toBe(status);
  if (status === 'error') expect(result.reason).toContain('report "args" as an object');
});

test.each([
  [{ force: { $exists: false } }, 'error'],
  [{ order: 7 }, 'failed'],
])('expecting the args %j of a call that is only named has %s', async (args, status) => {
  expect((await runWith({ expected_tools: [{ name: 'refund', args }] }, ['refund'])).status).toBe(status);
});

test.each([
  [{ success: false, result: 'declined' }, 'failed'],
  [{ ok: false }, 'failed'],
  [{ status: 'ERROR', result: 'declined' }, 'failed'],
  [{ result: { status: 'error', error_message: 'declined' } }, 'failed'],
  [{ result: { is_error: true } }, 'failed'],
  [{ status: 'pending', result: null, error: null }, 'error'],
  [{ status: 'done', result: null }, 'passed'],
  [{ result: { status: 'pending' } }, 'passed'],
])('a call that must succeed and ends in %j has %s', async (end, status) => {
  const expected_tools = [{ name: 'refund', failed: false }];
  expect((await runWith({ expected_tools }, [{ ...unknown, ...end }])).status).toBe(status);
});
