import type { GateSettings } from '../config/settings/gate.js';
import type { CaseRun, Comparison, Policy, Question } from '../core/policy.js';
import { addTallies, countOutcomes, sizeTally, type Tally } from '../core/tally.js';
import {
  type Assessed,
  type Assessment,
  assessCase,
  countOnOldVersion,
  findPast,
  isAnswerable,
  type Standard,
} from './assessment.js';
import { assessSuite, type BroadDrop } from './broad-drop.js';
import { decide } from './decision.js';
import { learnRates, resembles } from './evidence.js';
import { listControls } from './outage.js';

/** Enough to name the worst cases of a run that is blocked. */
const WORST_CASES = 3;
/** Their share of the allowed false blocks. It is small because a case that blocks on a lucky record tends to do so again. */
const SHARE_OF_CASES = 0.25;
const MOST_CASES_ON_THE_OLD_VERSION = 10;

interface PolicyOptions {
  gate: GateSettings;
  comparison: Comparison;
  /** A whole run on a release, whose attempts enter the records. */
  isRelease: boolean;
  /** Whether `agent.baseline_url` is set. */
  hasOldVersion?: boolean;
}

export function createPolicy(cases: CaseRun[], options: PolicyOptions): Policy {
  const { gate, comparison, isRelease } = options;
  const believe = learnRates(cases.map(({ baseline }) => addTallies(baseline.record, baseline.doubt)));
  // A drop shows best in a stable case, so those get most of the allowed error.
  const weigh = (caseRun: CaseRun): number =>
    caseRun.baseline.was === 'passed' ? (findPast(caseRun).passes / (sizeTally(findPast(caseRun)) || 1)) ** 2 : 0;
  const total = cases.reduce((sum, caseRun) => sum + weigh(caseRun), 0);
  const standards = cases.map((caseRun): Standard => {
    const threshold = total / weigh(caseRun) / (SHARE_OF_CASES * gate.false_blocks);
    const past = findPast(caseRun);
    return {
      gate,
      isRelease,
      belief: believe(past),
      beliefLately: believe(addTallies(past, caseRun.baseline.doubt)),
      threshold,
    };
  });

  let known: (Assessed & { seen: number })[] = [];
  const assess = (isFinal: boolean): Assessed[] => {
    known = cases.map((caseRun, index) => {
      const seen = (caseRun.setAside.length * 1000 + caseRun.onOldVersion.length) * 1000 + caseRun.attempts.length;
      const [earlier, standard] = [known[index], standards[index] as Standard];
      if (earlier?.seen === seen && !(isFinal && earlier.unconfirmed)) return earlier;
      const now = countOutcomes(caseRun.attempts);
      const failsOnOldVersion = looksLikeNow(caseRun, now);
      return {
        caseRun,
        belief: standard.beliefLately,
        now,
        failsOnOldVersion,
        seen,
        ...assessCase(caseRun, standard, isFinal),
      };
    });
    return known;
  };
  return {
    next() {
      const assessed = assess(false);
      return chooseNext(assessed, assessSuite(assessed, comparison, gate), options);
    },
    decide(input) {
      const assessed = assess(true);
      return decide(assessed, assessSuite(assessed, comparison, gate), { ...input, comparison }, gate);
    },
  };
}

/** Whether the old version, asked live, does as badly as this one and not as its record says. */
function looksLikeNow(caseRun: CaseRun, now: Tally): boolean {
  const old = countOutcomes(caseRun.onOldVersion);
  return old.failures > 0 && resembles(old, now, findPast(caseRun));
}

const repeat = (question: Question, times: number): Question[] => Array.from({ length: times }, () => question);
const toQuestions = (some: Assessed[]): Question[] =>
  some.flatMap(({ caseRun, wants }) => repeat({ caseRun }, wants?.attempts ?? 0));

/** What can change the verdict comes first, then fixes, and last the warm-up, which so gets only spare credits. */
function chooseNext(assessed: Assessed[], drop: BroadDrop, options: PolicyOptions): Question[] {
  const { gate, isRelease, hasOldVersion } = options;
  const wanting = (purpose: NonNullable<Assessment['wants']>['to']): Assessed[] =>
    assessed.filter(({ wants }) => wants?.to === purpose);
  const isOwn = (one: Assessed): boolean => isAnswerable(one.caseRun) && (isRelease || !one.failsOnOldVersion);
  const regressed = assessed.filter((one) => one.change === 'regressed' && isOwn(one));
  const held = regressed.filter(({ unconfirmed }) => !unconfirmed);
  const isDropOwn = drop.holds && drop.inheritedFrom === undefined && (isRelease || !drop.isOnOldVersionToo);

  const inDoubt = drop.holds && isDropOwn ? drop.stumbled.slice(0, MOST_CASES_ON_THE_OLD_VERSION) : [];
  const forOldVersion = [...new Set([...held, ...regressed.filter(({ now }) => now.failures > 2), ...inDoubt])]
    .filter(({ caseRun }) => hasOldVersion && caseRun.onOldVersion.length === 0)
    .filter((one) => !blocksOnSight(one))
    .flatMap(({ caseRun }) => repeat({ caseRun, ofOldVersion: true }, countOnOldVersion(caseRun.testCase, gate)));
  if (forOldVersion.length > 0) return forOldVersion;

  const suspects = wanting('test a drop')
    .filter((one) => isRelease || !one.failsOnOldVersion)
    .sort((a, b) => b.odds - a.odds);
  const isSettled = held.length > 0 || isDropOwn || assessed.some(blocksOnSight);
  if (isSettled) {
    const retries = assessed.reduce(
      (sum, { caseRun }) => sum + Math.max(0, caseRun.attempts.length - caseRun.testCase.repeat),
      0,
    );
    if (held.length >= WORST_CASES || retries >= WORST_CASES * gate.max_attempts) return [];
    const worst = suspects.filter(({ change }) => change === 'regressed').slice(0, WORST_CASES - held.length);
    return worst.length > 0
      ? addControls(worst, assessed, gate)
      : toQuestions(wanting('confirm a fix').slice(0, WORST_CASES));
  }
  const steps = [
    () => [...addControls(suspects, assessed, gate), ...toQuestions(wanting('settle the score'))],
    () => (drop.inheritedFrom === undefined ? drop.wants.map(({ caseRun }) => ({ caseRun })) : []),
    () => toQuestions(wanting('confirm a fix')),
    () => toQuestions(wanting('warm up')),
  ];
  return steps.reduce<Question[]>((questions, step) => (questions.length > 0 ? questions : step()), []);
}

const blocksOnSight = ({ caseRun, status }: Assessed): boolean =>
  caseRun.attempts.some((attempt) => attempt.called_forbidden_tool) ||
  (caseRun.testCase.critical &&
    status === 'failed' &&
    caseRun.testCase.known_failure === undefined &&
    !caseRun.baseline.newer);

/** Attempts side by side share a bad moment. Where they may prove a drop, two cases that just passed go with them to show one. */
function addControls(suspects: Assessed[], assessed: Assessed[], gate: GateSettings): Question[] {
  if (!suspects.some(({ wants }) => wants?.mayProve)) return toQuestions(suspects);
  const controls = listControls(
    assessed.map(({ caseRun }) => caseRun),
    gate,
  ).map((caseRun) => ({ caseRun }));
  return [...controls.slice(0, 1), ...toQuestions(suspects), ...controls.slice(1, 2)];
}
