import { expect, test } from 'vitest';
import { compareMeasures } from '../../src/gate/measures.js';
import { gateSection } from '../../src/model/settings/gate.js';

const createAttempt = ([cost, latency_ms]) => ({ status: 'passed', turns: [{ cost, latency_ms }] });

/** Each case is its cost and latency in the baseline, and now. */
function compare(pairs, gate = {}, inheritsFrom = []) {
  const cases = pairs.map(([before, now]) => ({
    baseline: { shown: createAttempt(before) },
    attempts: [createAttempt(now)],
  }));
  const comparison = { baseline: { credits: { unit: 'usd' } }, inheritsFrom };
  const { reasons, warnings } = compareMeasures(cases, { comparison, unit: 'usd' }, gateSection.parse(gate));
  return { blocks: reasons.map(({ cause }) => cause), warnings };
}

const all = (before, now) => Array(5).fill([before, now]);
const DEARER = all([0.01, 500], [0.06, 500]);

test('a model six times dearer is remarked on, and blocks past the limit', () => {
  expect(compare(DEARER)).toEqual({ blocks: [], warnings: ['Cost rose by 500%, from $0.01 to $0.06 a case.'] });
  expect(compare(DEARER, { max_cost_increase: '100%' })).toEqual({ blocks: ['cost_increase'], warnings: [] });
  expect(compare(DEARER, { max_cost_increase: '600%' }).blocks).toEqual([]);
});

test('a preview does not answer for a rise that is live already', () => {
  const live = { reasons: [{ cause: 'cost_increase' }] };
  expect(compare(DEARER, { max_cost_increase: '100%' }, [live]).blocks).toEqual([]);
});

test.each([
  ['every case is slower', all([0, 500], [0, 1500]), ['latency_increase']],
  [
    'one case is slow',
    [
      ...all([0, 500], [0, 500]),
      [
        [0, 500],
        [0, 20_000],
      ],
    ],
    [],
  ],
  ['a few milliseconds are added', all([0, 4], [0, 30]), []],
])('max_latency_increase, when %s', (_, pairs, blocks) => {
  expect(compare(pairs, { max_latency_increase: '50%' }).blocks).toEqual(blocks);
});

test('a limit on cost says so when the cost is unknown', () => {
  expect(compare(all([null, 1], [null, 1]), { max_cost_increase: '10%' }).warnings).toEqual([
    expect.stringContaining('cannot be held'),
  ]);
});
