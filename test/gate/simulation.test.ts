import { expect, test } from 'vitest';
import { AGENTS } from '../bench/agents.js';
import { createSuite, gateRun, seededRandom } from '../bench/simulation.js';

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
