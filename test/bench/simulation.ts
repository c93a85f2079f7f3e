import { gateSection } from '../../src/config/settings/gate.js';
import { Scheduler } from '../../src/engine/scheduler.js';
import { compareRelease, findEarlierRun, startCaseRuns } from '../../src/gate/baseline.js';
import { createPolicy } from '../../src/gate/policy.js';

// A simulated agent and an in-memory history around the real baseline, policy and scheduler.

/** A seeded linear congruential generator (Park and Miller's), so that every run prints the same table. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

const GATE = gateSection.parse({});

export const createSuite = (count) =>
  Array.from({ length: count }, (_, index) => ({
    ...{ id: `${index}`, fingerprint: `${index}`, inputs: [`${index}`], file: 'cases.yml', line: 1 },
    ...{ assertions: [{ applies: true, scores: true }], tags: [], critical: false, ask_once: false, repeat: 1 },
  }));

/** Gates one release after `runs`, in which each case passes at its rate. Nothing is added to `runs`. */
export async function gateRelease(suite, runs, rates, random, { version = `v${runs.length + 1}`, gate = GATE } = {}) {
  const deployment = { kind: 'release', whole_suite: true, version, commit: null, deployment: null };
  const comparison = { ...compareRelease(deployment, runs), rerunOf: findEarlierRun(deployment, runs) };
  const cases = startCaseRuns(suite, comparison);
  let calls = 0;
  const runner = {
    wait: async () => false,
    async ask({ caseRun: { testCase } }) {
      calls += 1;
      const status = random() < rates[testCase.id] ? 'passed' : 'failed';
      const actual_output = testCase.id.replace(/\d/g, (digit) => 'abcdefghij'[digit]);
      return { status, turns: [{ actual_output, latency_ms: 0, cost: 1 }], checks: [], cost: 1 };
    },
  };
  const policy = createPolicy(cases, { gate, comparison, isRelease: true });
  const ending = await new Scheduler(cases, { runner, policy, gate, concurrency: 8, onProgress() {} }).run();
  const decision = policy.decide({ ...ending, label: version, wholeSuite: true, isPreview: false, unit: 'credits' });
  return { ...deployment, ...decision, run: runs.length + 1, credits: { unit: 'credits' }, calls };
}

/** The rules that the gate is set beside: a case regresses when its vote passed last release and fails now. */
export function votingBlocks(votes, before, now, random) {
  const passes = (rate) => Array.from({ length: votes }, () => random() < rate).filter(Boolean).length > votes / 2;
  return before.some((rate, index) => passes(rate) && !passes(now[index]));
}
