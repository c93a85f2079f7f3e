import { expect, test } from 'vitest';
import { AGENTS } from '../bench/agents.js';
import { createSuite, GATE, gateRun, seededRandom } from '../bench/simulation.js';

// A small run of what `npm run bench:noise` measures.

const TEAMS = 20;

test.each(Object.entries(AGENTS.fitted))('with the noise of %s, a break blocks and luck does not', (_, draw) => {
  const random = seededRandom(20260101);
  const suite = createSuite(20);
  const blocked = { unchanged: 0, broken: 0 };
  for (let team = 0; team < TEAMS; team++) {
    const rates = suite.map(() => draw(random)).with(0, 1);
    const runs = [];
    while (runs.length < 5) runs.push(gateRun(suite, runs, rates, random));
    blocked.unchanged += runs.filter(({ verdict }) => verdict === 'blocked').length;
    blocked.broken += gateRun(suite, runs, rates.with(0, 0), random).verdict === 'blocked';
  }
  expect(blocked.unchanged).toBeLessThanOrEqual(2);
  expect(blocked.broken).toBe(TEAMS);
});

function releaseSteadily(gate = GATE) {
  const [suite, random, runs] = [createSuite(20), seededRandom(1), []];
  const rates = suite.map(() => 1);
  while (runs.length < 10) runs.push(gateRun(suite, runs, rates, random, { gate }));
  return { runs, rates, deploy: (before, now, more) => gateRun(suite, before, now, random, { gate, ...more }) };
}

test('the fewer false blocks are allowed, the more answers it takes to prove that one case broke', () => {
  const [loose, strict] = [0.1, 0.0001].map((false_blocks) => {
    const { runs, rates, deploy } = releaseSteadily({ ...GATE, false_blocks });
    return deploy(runs, rates.with(0, 0));
  });
  expect([loose.verdict, strict.verdict]).toEqual(['blocked', 'blocked']);
  expect(loose.calls).toBeLessThan(strict.calls);
});

test('a broad drop that is run again stays blocked, on fewer answers than first proved it', () => {
  const { runs, rates, deploy } = releaseSteadily();
  const lower = rates.map(() => 0.8);
  const firsts = Array.from({ length: 20 }, () => deploy(runs, lower)).filter(({ verdict }) => verdict === 'blocked');
  const agains = firsts.map((first) => deploy([...runs, first], lower, { version: first.version }));
  const sumCalls = (some) => some.reduce((total, { calls }) => total + calls, 0);
  expect(agains.filter(({ verdict }) => verdict !== 'blocked')).toEqual([]);
  expect(sumCalls(agains)).toBeLessThan(sumCalls(firsts));
});
