import { expect, onTestFinished, test, vi } from 'vitest';
import { Fault } from '../../src/core/errors.js';
import { delayAsked } from '../../src/io/http/meaning.js';
import { RateLimiter } from '../../src/io/http/rate-limiter.js';
import { Retrier } from '../../src/io/http/retry.js';
import { clock } from '../rig/clock.js';
import { createProject } from '../rig/project.js';
import { reply, startAgent } from '../rig/servers.js';
import { askOne, manyCases } from '../targets/asking.js';
import { failure, inTurn, NOW } from '../targets/replies.js';

const fine = () => ({ answer: 'Fine.' });
const runMany = (agent, count, settings) =>
  createProject({ settings: { agent: { url: agent.url }, ...settings }, cases: manyCases(count) }).run('--preview');

test.each([
  ['out of credit', () => failure(429, { type: 'insufficient_quota' }), 3],
  ['a wrong key', () => reply(401, {}), 4],
])('%s ends a 20-case run with no retry and no further request', async (_, send, code) => {
  const agent = await startAgent(send);
  const run = await runMany(agent, 20);
  const asked = agent.requests.map(({ body }) => body.input);
  expect(run.code).toBe(code);
  expect(asked.length).toBeLessThanOrEqual(8);
  expect(new Set(asked).size).toBe(asked.length);
});

test('a case that waits to retry sends nothing once the agent is out of credit', async () => {
  const agent = await startAgent(
    inTurn(
      () => reply(503, {}, { 'retry-after': '50' }),
      () => reply(402, {}),
    ),
  );
  const run = await runMany(agent, 2);
  expect([run.code, agent.requests.length]).toEqual([3, 2]);
});

test('a dead agent ends a 2,000-case run after a few cases', async () => {
  const agent = await startAgent(() => reply(503, {}, NOW));
  const run = await runMany(agent, 2000);
  expect(run.code).toBe(4);
  expect(new Set(agent.requests.map(({ body }) => body.input)).size).toBeLessThanOrEqual(16);
  expect(run.credits.spent).toBe(0);
});

test('an agent that only ever answers 429 ends the run too', async () => {
  const agent = await startAgent(() => reply(429, {}, NOW));
  const run = await runMany(agent, 200);
  expect(run.code).toBe(4);
  expect(agent.requests.length).toBeLessThan(50);
});

test('an agent that takes two at a time answers every case, and is seldom pressed', async () => {
  let busy = 0;
  const agent = await startAgent(async () => {
    if (busy >= 2) return reply(429, {}, NOW);
    busy += 1;
    await new Promise((resolve) => setTimeout(resolve, 2));
    busy -= 1;
    return 'Fine.';
  });
  const run = await runMany(agent, 60, { concurrency: 16 });
  expect([run.score.passed, run.credits.spent]).toEqual([60, 60]);
  expect(agent.requests.length).toBeLessThan(120);
});

test('high concurrency raises no warning of a listener leak', async () => {
  const warnings = [];
  const note = (warning) => warnings.push(warning.name);
  process.on('warning', note);
  onTestFinished(() => void process.off('warning', note));
  const run = await runMany(await startAgent(fine), 100, { concurrency: 100 });
  expect([run.code, warnings]).toEqual([0, []]);
});

const threeTurns = { testCase: { turns: ['One', 'Two', 'Three'] } };

test('a turn that was turned away is asked again in the same conversation', async () => {
  const { run, requests } = await askOne(
    inTurn(fine, () => reply(429, {}, NOW), fine),
    threeTurns,
  );
  expect(requests.map(({ body }) => body.input)).toEqual(['One', 'Two', 'Two', 'Three']);
  expect(new Set(requests.map(({ body }) => body.conversation_id)).size).toBe(1);
  expect(requests[2].body).toEqual(requests[1].body);
  expect(run.credits.spent).toBe(3);
});

test('a turn that the agent may have acted on starts the conversation afresh', async () => {
  const { run, requests } = await askOne(
    inTurn(fine, () => reply(500, {}, NOW), fine),
    threeTurns,
  );
  expect(requests.map(({ body }) => body.input)).toEqual(['One', 'Two', 'One', 'Two', 'Three']);
  expect(requests[2].body.conversation_id).not.toBe(requests[0].body.conversation_id);
  expect([run.code, run.credits.spent]).toEqual([0, 4]);
});

test('a fresh start that the budget cannot pay for is not made', async () => {
  const { run, requests } = await askOne(
    inTurn(fine, () => reply(500, {}, NOW), fine),
    { ...threeTurns, credits: { budget: 3 } },
  );
  expect([run.code, requests.length, run.credits.spent]).toEqual([3, 2, 1]);
});

test('cancelling ends a wait for a rate limit', async () => {
  const agent = await startAgent(() => {
    void clock.sleep(10_000).then(project.cancel);
    return reply(429, {}, { 'retry-after': '50' });
  });
  const project = createProject({ settings: { agent: { url: agent.url } }, cases: manyCases(1) });
  expect((await project.run()).causes).toContain('cancelled');
});

function useFakeClock() {
  vi.useFakeTimers({ now: 0, toFake: ['setTimeout', 'clearTimeout', 'performance', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
}

test.each([
  [{ 'retry-after-ms': '250', 'retry-after': '9' }, '', 250],
  [{ 'retry-after': '1.5' }, '', 1500],
  [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:07 GMT' }, '', 7000],
  [{}, '{"details":[{"retryDelay":"34s"}]}', 34_000],
  [{ 'retry-after': 'soon' }, '', undefined],
])('the delay asked by %o %s', (headers, body, delay) => {
  useFakeClock();
  expect(delayAsked(body, headers)).toBe(delay);
});

test.each([
  ['says when to come back', true],
  ['does not say', false],
])('2,000 calls all get through a limit of 100 a minute that %s', async (_, says) => {
  useFakeClock();
  const limiter = new RateLimiter({
    clock: { now: Date.now, sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms, true)) },
  });
  const served = new Map();
  let refused = 0;
  async function service() {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const minute = Math.floor(Date.now() / 60_000);
    served.set(minute, (served.get(minute) ?? 0) + 1);
    if (served.get(minute) <= 100) return;
    refused += 1;
    const retryAfterMs = says ? 60_000 - (Date.now() % 60_000) : undefined;
    throw new Fault('transient', 'Limited.', { cause: 'rate_limit', mayHaveActed: false, retryAfterMs });
  }
  const { signal } = new AbortController();
  const options = { limiter, signal, meter: { charge() {}, extend() {} }, prepare() {} };
  const workers = Array.from({ length: 8 }, async () => {
    for (let index = 0; index < 250; index++) await new Retrier(options).run(service);
  });

  await Promise.all([...workers, vi.runAllTimersAsync()]);

  expect(refused).toBeLessThan(says ? 200 : 500);
});
