import { expect, test } from 'vitest';
import { compareByChains } from '../../src/logs/chains.js';
import { compareByWords, IDENTICAL } from '../../src/logs/likeness.js';

test('two texts that share nothing are alike when a third joins them', () => {
  const direct = compareByWords(['card', 'lost', 'card lost', 'wifi', '']);
  const [itself, joined, , apart, empty] = compareByChains(direct).values;
  expect(direct.values[1]).toBe(0);
  expect(joined).toBeGreaterThan(direct.near);
  expect([itself, apart, empty]).toEqual([IDENTICAL, 0, 0]);
});
