import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ledger } from '../../src/budget/ledger.js';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { serve, startAgent, startJudge } from '../rig/servers.js';

async function judgedProject(credits, cases = [...'abcde'].map((id) => ({ id, input: id, rubric: 'Polite' })), rate) {
  const [agent, judge] = [await startAgent(() => 'right'), await startJudge(rate)];
  const settings = { agent: { url: agent.url }, judge: { url: judge.url, model: 'scripted' }, credits };
  return {
    ...createProject({ settings, cases }),
    agent,
    judge,
    paid: () => agent.requests.length + 2 * judge.requests.length,
  };
}

test('the estimate counts turns and ratings, reads the balance and spends nothing', async () => {
  const billing = await serve(() => ({ credits: 40 }));
  const cases = [
    { input: 'a', rubric: ['Polite', 'Short'] },
    { turns: ['b', 'c'], must_contain: 'right', ask_once: true },
  ];
  const { json, cli, paid } = await judgedProject({ balance: { url: billing.url, path: '$.credits' } }, cases);
  const estimate = { answers: 3, ratings: 2, expected: 7 };
  expect(await json('estimate', '--preview')).toMatchObject({
    code: 0,
    credits: { unit: 'credits', estimate, balance: 40 },
  });
  expect((await cli('estimate', '--preview')).stdout).toMatch(
    /^Estimate for 2 cases: 3 answers and 2 judge calls\. .*Balance: 40 credits/,
  );
  expect(paid()).toBe(0);
});

test.each([
  [{ balance: 0 }, 'The run needs 15 credits and the balance is 0 credits'],
  [{ balance: 100, budget: 2 }, 'the budget is 2 credits'],
  [{ balance: 14, budget: 100, when_short: 'refuse' }, 'the balance is 14 credits, and when_short is refuse'],
])('with %j the run does not start, and the history says why', async (credits, why) => {
  const { run, cli, paid } = await judgedProject(credits);
  expect(await run()).toMatchObject({
    code: 3,
    verdict: 'no_credits',
    reasons: [expect.stringContaining(why)],
    credits: { spent: 0 },
  });
  expect(paid()).toBe(0);
  expect((await cli('history')).stdout).toContain(why);
});

test.each([1, 2, 8])(
  'credits for three of five cases keep three whole results, at concurrency %i',
  async (concurrency) => {
    const { run, agent, judge } = await judgedProject({ balance: 11 });
    const result = await run('--concurrency', String(concurrency));
    expect(result).toMatchObject({ code: 3, score_line: 'v1: 3/5 (2 not run)', credits: { spent: 9 } });
    expect(result.warnings).toEqual([expect.stringContaining('short of the estimate')]);
    expect(result.cases.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed', 'not_run', 'not_run']);
    expect([agent.requests.length, judge.requests.length]).toEqual([3, 3]);
  },
);

test('a budget that equals the estimate is enough, at decimal prices too', async () => {
  const settings = { agent: { price: { per_call: 0.1 } }, credits: { budget: 0.3, when_short: 'refuse' } };
  const { deploy } = await scriptedProject({ ids: ['a', 'b', 'c'], settings });
  expect(await deploy()).toMatchObject({ code: 0, warnings: [], credits: { spent: 0.3 } });
});

test('a rating that was not needed pays for a later case', async () => {
  const cases = [...'abcde'].map((input) => ({ input, expected_output: 'right' }));
  const { run } = await judgedProject({ budget: 7 }, cases);
  expect(await run()).toMatchObject({ code: 0, credits: { estimate: { expected: 15 }, spent: 5 } });
});

test('asking the judge a second time stays inside the budget', async () => {
  const { run, paid } = await judgedProject({ budget: 4 }, [{ input: 'a', rubric: 'Polite' }], () => 'no rating');
  expect(await run()).toMatchObject({ code: 3, cases: [{ status: 'not_run', actual_output: 'right' }] });
  expect(paid()).toBe(3);
});

test('a balance that cannot be read is a warning', async () => {
  const billing = await serve(() => ({ other: 1 }));
  const agent = await startAgent(() => 'right');
  const credits = { balance: { url: billing.url, path: '$.credits' } };
  const { run } = createProject({ settings: { agent: { url: agent.url }, credits }, cases: casesNamed(['a']) });
  expect(await run()).toMatchObject({
    code: 0,
    credits: { balance: null },
    warnings: [expect.stringMatching(/balance/i)],
  });
});

test('at fixed prices the ledger never passes its limit, in any order of events', async () => {
  const fixed = (price) => ({ isFixed: true, expected: price, price: () => price });
  const prices = { answer: fixed(1), judge: fixed(2), simulator: fixed(2), embedding: fixed(1) };
  let runsThatPaid = 0;
  const attempt = fc.record({
    answer: fc.integer({ min: 1, max: 3 }),
    rating: fc.nat(2),
    unused: fc.nat(2),
    again: fc.nat(2),
  });
  const property = fc.asyncProperty(
    fc.scheduler(),
    fc.array(attempt),
    fc.nat(40),
    async (scheduler, attempts, limit) => {
      const ledger = new Ledger(limit);
      let paid = 0;
      const make = async ({ answer, rating, unused, again }) => {
        const reservation = await ledger.reserve({ answer, judge: rating, simulator: 0 }, prices);
        if (!reservation) return;
        const call = async (kind, times) => {
          for (let made = 0; made < times; made++) {
            await scheduler.schedule(Promise.resolve());
            const cost = reservation.meters[kind].charge({});
            paid += cost;
          }
        };
        await call('answer', answer);
        await call('judge', rating - unused);
        await (async () => reservation.meters.judge.extend(again))().then(
          () => call('judge', again),
          () => {},
        );
        reservation.release();
      };
      await scheduler.waitFor(Promise.all(attempts.map(make)));
      expect(ledger.spent).toBe(paid);
      expect(paid).toBeLessThanOrEqual(limit);
      if (paid > 0) runsThatPaid += 1;
    },
  );
  await fc.assert(property, { seed: 1 });
  expect(runsThatPaid).toBeGreaterThan(20);
});
