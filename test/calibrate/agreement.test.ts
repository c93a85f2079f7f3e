import { expect, test } from 'vitest';
import { computeWilsonInterval, decideCalibration } from '../../src/calibrate/agreement.js';

const STATUSES = { p: 'passed', f: 'failed', e: 'error' };

/** `[45, 'met', 'pf']` is 45 good answers that were each passed and then failed. */
const decide = (groups, options = {}) =>
  decideCalibration(
    groups.flatMap(([count, label, letters]) =>
      Array.from({ length: count }, (_, line) => ({
        ...{ file: 'labels.csv', line, check: 'rubric', label },
        ratings: [...letters].map((letter) => ({ status: STATUSES[letter], reason: letter })),
      })),
    ),
    options,
  );

const confusion = (goodPassed, goodFailed, badPassed, badFailed) => [
  [goodPassed, 'met', 'p'],
  [goodFailed, 'met', 'f'],
  [badPassed, 'not_met', 'p'],
  [badFailed, 'not_met', 'f'],
];

test.each([
  [9, 10, '59.6', '98.2'],
  [10, 10, '72.2', '100.0'],
  [18, 20, '69.9', '97.2'],
  [45, 50, '78.6', '95.7'],
  [90, 100, '82.6', '94.5'],
  [0, 10, '0.0', '27.8'],
])('%i of %i is from %s to %s per cent', (hits, total, ...ends) => {
  expect(computeWilsonInterval(hits, total).map((end) => (end * 100).toFixed(1))).toEqual(ends);
});

test('it takes 35 right out of 35 to show a rate above 90%', () => {
  expect([34, 35].map((count) => computeWilsonInterval(count, count)[0] > 0.9)).toEqual([false, true]);
});

test.each([
  [[45, 5, 10, 40], 0.9, 0.8, 0.7],
  [[450, 50, 50, 450], 0.9, 0.9, 0.8],
  [[810, 90, 10, 90], 0.9, 0.9, 0.59],
  [[855, 95, 5, 45], 0.9, 0.9, 0.43],
  [[90, 0, 10, 0], 1, 0, 0],
  [[0, 5, 5, 0], 0, 0, -1],
])('%j gives the rates %d and %d, and kappa %d', (counts, true_positive_rate, true_negative_rate, kappa) => {
  expect(decide(confusion(...counts)).checks).toMatchObject([
    { true_positive_rate, true_negative_rate, kappa: expect.closeTo(kappa, 2) },
  ]);
});

test('a figure that no row bears on is null, not 0 or 1', () => {
  expect(decide(confusion(5, 0, 0, 0)).checks).toMatchObject([
    { true_positive_rate: 1, true_negative_rate: null, true_negative_interval: null, kappa: null, flip_rate: null },
  ]);
});

test('repeats are not more rows, errors are in no rate, and partly_met is a bad answer', () => {
  const { checks, disagreements, errors, verdict } = decide([
    [1, 'met', 'ppp'],
    [1, 'met', 'fpp'],
    [1, 'met', 'eep'],
    [1, 'partly_met', 'fef'],
    [1, 'not_met', 'eee'],
  ]);
  expect(checks).toMatchObject([
    { good_answers: 3, good_answers_passed: 2, bad_answers: 1, bad_answers_caught: 1, flip_rate: 1 / 3, errors: 1 },
  ]);
  expect([disagreements.length, errors.length, verdict]).toEqual([1, 1, 'incomplete']);
});

test.each([
  [[45, 5, 10, 40], 0.8, []],
  [[45, 5, 10, 40], 0.85, ['rubric caught 40 of 50 bad answers, below the minimum of 85%.']],
  [[40, 10, 5, 45], 0.85, ['rubric passed 40 of 50 good answers, below the minimum of 85%.']],
])('%j against a minimum of %d', (counts, min, reasons) => {
  expect(decide(confusion(...counts), { min })).toMatchObject({
    verdict: reasons.length ? 'blocked' : 'passed',
    reasons,
  });
});
