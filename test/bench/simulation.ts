import { estimateCost } from '../../src/budget/estimate.js';
import { gateSection } from '../../src/config/settings/gate.js';
import { comparePreview, compareRelease, findEarlierRun } from '../../src/gate/baseline.js';
import { decide } from '../../src/gate/decision.js';
import { forecast } from '../../src/gate/forecast.js';
import { prepareGate } from '../../src/gate/gate.js';
import { chooseRound } from '../../src/gate/questions.js';
import { needsAnotherRating } from '../../src/gate/ratings.js';
import { listReleases } from '../../src/gate/releases.js';

// A simulated agent and an in-memory history around the real gate.

/** A seeded linear congruential generator (Park and Miller's), so that every run prints the same table. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export const GATE = gateSection.parse({});
const CONCURRENCY = 8;
const ANSWER_MS = 1000;
const PRICES = { answer: { expected: 1 }, judge: { expected: 0 }, simulator: { expected: 0 } };

export const createSuite = (count) =>
  Array.from({ length: count }, (_, index) => ({
    ...{ id: `${index}`, fingerprint: `${index}`, inputs: [`${index}`], file: 'cases.yml', line: 1 },
    assertions: [{ id: 'check', applies: true, scores: true, judgeCalls: 0 }],
    ...{ tags: [], critical: false, ask_once: false, repeat: 1 },
  }));

/** A judge that is wrong in this share of its ratings, asked as often as the engine would ask it. */
function rate(isRight, wrong, ratesAgain, random) {
  const ratings = { passes: 0, failures: 0 };
  const rateOnce = () => (ratings[isRight === random() >= wrong ? 'passes' : 'failures'] += 1);
  rateOnce();
  if (!ratesAgain || (ratesAgain === 'failures' && ratings.passes)) return { passed: ratings.passes > 0 };
  while (needsAnotherRating(ratings)) rateOnce();
  return { passed: ratings.passes > ratings.failures, ratings };
}

function compare(deployment, runs) {
  const releases = listReleases(runs);
  const { baseline, latest, replaces, inheritsFrom } =
    deployment.kind === 'release' ? compareRelease(deployment, releases) : comparePreview(releases, releases);
  const remember = (run) => run && { run, states: run.states };
  return {
    ...{ baseline, replaces, states: latest?.states ?? {}, answers: new Map(), changed: {} },
    inheritsFrom: inheritsFrom.map(remember),
    rerunOf: remember(findEarlierRun(deployment, runs)),
  };
}

/**
 * Gates one run after `runs`, in which each case passes at its rate. Nothing is added to `runs`. Every answer takes a
 * second, and is wrong during `outage`, which is given as its start and end in milliseconds.
 */
export function gateRun(suite, runs, rates, random, options = {}) {
  const { kind = 'release', version = `v${runs.length + 1}`, gate = GATE, wrongRatings, outage, acceptances } = options;
  const deployment = {
    ...{ kind, whole_suite: true, version, commit: null, deployment: null, environment: null },
    deployed_at: `${runs.length}`.padStart(4, '0'),
  };
  const prepared = prepareGate({
    ...{ kind, whole_suite: true, version, cases: suite, acceptances, comparison: compare(deployment, runs) },
    settings: { gate, concurrency: CONCURRENCY, credits: { unit: 'credits' } },
  });
  const estimate = options.isEstimated && estimateCost(forecast(prepared, []), PRICES, {});
  const log = [];
  let [now, waited] = [0, 0];
  for (let round = chooseRound(prepared, log); round.questions.length > 0; round = chooseRound(prepared, log)) {
    const pause = round.questions[0].asked.pause_ms ?? 0;
    [now, waited] = [now + pause, waited + pause];
    let isFailing = false;
    for (const [index, { testCase, asked, ratesAgain, isReserve, isExpectedToPass }] of round.questions.entries()) {
      if (isReserve && isFailing) continue;
      const isRight = !(outage && now >= outage[0] && now < outage[1]) && random() < rates[testCase.id];
      const { passed, ratings } = wrongRatings ? rate(isRight, wrongRatings, ratesAgain, random) : { passed: isRight };
      const status = passed ? 'passed' : 'failed';
      log.push({
        id: testCase.id,
        attempt: { status, asked, turns: [], checks: [{ id: 'check', status, ratings }], cost: 1 },
      });
      if (isExpectedToPass) isFailing = !passed;
      if ((index + 1) % CONCURRENCY === 0) now += ANSWER_MS;
    }
    if (round.questions.length % CONCURRENCY) now += ANSWER_MS;
  }
  const { grounds, ...decision } = decide(prepared, log, { interruptions: [] });
  const facts = { run: runs.length + 1, credits: { unit: 'credits' }, calls: log.length, waited, estimate };
  return { ...deployment, ...decision, reasons: grounds, ...facts };
}
