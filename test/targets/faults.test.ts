import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { serve } from '../rig/servers.js';
import { AGENT_FAULTS } from './faults/agents.js';
import { PROVIDER_FAULTS } from './faults/providers.js';
import { BALANCE_FAULTS, JUDGE_FAULTS, STREAM_FAULTS } from './faults/streams-judges-balances.js';
import { saying, verdict } from './replies.js';

/**
 * Columns: the fault, who sends what, exit code, the message, the requests that meet the fault's side, and how many
 * of those are paid for. `set` holds that side's settings.
 */
const ROWS = [...PROVIDER_FAULTS, ...AGENT_FAULTS, ...STREAM_FAULTS, ...JUDGE_FAULTS, ...BALANCE_FAULTS];

const STATUS_BY_CODE = { 0: 'passed', 1: 'failed', 3: 'not_run', 4: 'error' };

// Each run finishes one case and then meets the fault in a second, which an empty or partial answer could pass.
test.each(ROWS)('%s', async (_, { set = {}, answer = 'Fine.', ...sends }, code, message, requests, paid) => {
  const [[side, send]] = Object.entries(sends);
  let met = 0;
  const start = (role, text) =>
    serve((request, raw) => {
      if (role === side && (role === 'balance' || JSON.stringify(request.body).includes('Second?'))) {
        met += 1;
        return send(request, raw);
      }
      return saying[(role === side && set.protocol) || (role === 'agent' ? 'http' : 'openai-chat')](text);
    });
  const [agent, judge, balance] = await Promise.all([
    start('agent', answer),
    start('judge', verdict('met', 'Rated.')),
    start('balance'),
  ]);
  const check = side === 'judge' ? { rubric: 'Is polite.' } : { must_not_contain: 'guarantee' };
  const project = createProject({
    settings: {
      concurrency: 1,
      agent: { url: agent.url, ...(side === 'agent' && { ...(set.protocol && { model: 'a-model' }), ...set }) },
      ...(side === 'judge' && { judge: { url: judge.url, model: 'a-model', price: { per_call: 100 }, ...set } }),
      ...(side === 'balance' && { credits: { balance: { url: balance.url, path: '$.credits' } } }),
      // One attempt a case and no wait for an outage, so that the counts are those of the retries alone.
      gate: { fail_on: 'any', max_attempts: 1, patience: '0s' },
    },
    cases: [
      { id: 'first', input: 'First?', ...check },
      { id: 'second', input: 'Second?', ...check },
    ],
  });

  const run = await project.run('--preview');

  const [first, second] = run.cases;
  const neverStarted = side === 'balance' && code === 3;
  expect(run.code).toBe(code);
  expect([...run.reasons, ...run.warnings, second.reason ?? ''].join('\n')).toMatch(message ?? /^$/);
  expect(met).toBe(requests);
  expect(run.credits.spent).toBe({ agent: 1 + paid, judge: 102 + 100 * paid, balance: neverStarted ? 0 : 2 }[side]);
  expect([first.status, second.status]).toEqual([neverStarted ? 'not_run' : 'passed', STATUS_BY_CODE[code]]);
  if (neverStarted) expect(agent.requests).toEqual([]);
});
