import { expect, test } from 'vitest';
import { AGENTS } from '../bench/agents.js';
import { createSuite, GATE, gateRun, seededRandom } from '../bench/simulation.js';

// A small run of what `npm run bench:noise` measures.

const TEAMS = 200;

test('with the noise of five real agents, a break blocks, and luck no more often than false_blocks allows', () => {
  const [random, suite, draws] = [seededRandom(20260101), createSuite(20), Object.values(AGENTS.fitted)];
  const [unchanged, broken] = [[], []];
  for (let team = 0; team < TEAMS; team++) {
    const rates = suite.map(() => draws[team % draws.length](random)).with(0, 1);
    const runs = [];
    while (runs.length < 5) runs.push(gateRun(suite, runs, rates, random));
    unchanged.push(...runs.slice(1));
    broken.push(gateRun(suite, runs, rates.with(0, 0), random));
  }
  const shareBlocked = (runs) => runs.filter(({ verdict }) => verdict === 'blocked').length / runs.length;
  expect(shareBlocked(unchanged)).toBeLessThanOrEqual(GATE.false_blocks);
  expect(shareBlocked(broken)).toBe(1);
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
