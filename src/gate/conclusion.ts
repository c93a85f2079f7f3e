import type { GateSettings } from '../settings/schema.js';
import { counted } from '../text/count.js';
import { findBroadDrop } from './broad-drop.js';
import { resultOf } from './case-result.js';
import { lastOutcomeOf, type Past, resultsToMatch } from './precedent.js';
import { type CaseResult, isOwnRegression, type RunRecord } from './record.js';
import { scoreOf } from './score.js';
import type { Trial } from './trial.js';
import { type Decision, decide, type Reason } from './verdict.js';

export interface Proceedings {
  trials: Trial[];
  past: Past;
  wholeSuite: boolean;
  interruptions: Reason[];
  accept?: string;
}

export type Conclusion = Decision &
  Pick<
    RunRecord,
    | 'score'
    | 'regressions'
    | 'fixes'
    | 'baseline'
    | 'baseline_run'
    | 'rollback'
    | 'removed'
    | 'removed_passing'
    | 'warnings'
    | 'cases'
  >;

/** From every case's attempts to the results and the verdict. */
export function conclude(
  { trials, past, wholeSuite, interruptions, accept }: Proceedings,
  gate: GateSettings,
): Conclusion {
  const cases = trials.map(resultOf);
  const regressed = new Set(cases.filter(isOwnRegression).map(({ id }) => id));
  const passedOn = trials.flatMap(({ testCase, precedent }) => (regressed.has(testCase.id) && precedent.version) || []);
  const baseline = past.baseline?.version ?? null;
  const broadDrop = findBroadDrop(trials);
  const droppedBefore = broadDrop && past.inheritsFrom.find(({ causes }) => causes.includes('broad_drop'));
  const unguarded = cases.filter(({ status, was }) => status === 'unscored' && was === 'passed').length;
  const facts = { cases, wholeSuite, baseline, passedOn: [...new Set(passedOn)], interruptions, accept };
  return {
    ...decide({ ...facts, broadDrop: droppedBefore ? undefined : broadDrop }, gate),
    score: scoreOf(cases),
    regressions: regressed.size,
    fixes: cases.filter(({ change }) => change === 'fixed').length,
    baseline,
    baseline_run: past.baseline?.run ?? null,
    rollback: past.replaces ? { from: past.replaces.version, loses: lostFrom(past.replaces, cases, wholeSuite) } : null,
    ...(wholeSuite ? removedFrom(past, cases) : { removed: [], removed_passing: [] }),
    warnings: [
      ...(droppedBefore
        ? [`A broad drop is inherited from ${droppedBefore.version}, so it does not block this preview.`]
        : []),
      ...(unguarded > 0
        ? [
            `${counted(unguarded, 'case')} that passed before can no longer be scored, so a regression there would go unseen.`,
          ]
        : []),
      ...(areToolChecksBlind(trials)
        ? ['No reply showed a tool call, so the tool checks may be blind. Check that the agent reports its calls.']
        : []),
    ],
    cases,
  };
}

function removedFrom(past: Past, cases: CaseResult[]): Pick<RunRecord, 'removed' | 'removed_passing'> {
  const present = new Set(cases.map(({ id }) => id));
  const removed = [...resultsToMatch(past).values()].map(({ result }) => result).filter(({ id }) => !present.has(id));
  return {
    removed: removed.map(({ id }) => id),
    removed_passing: removed.filter((result) => lastOutcomeOf(result) === 'passed').map(({ id }) => id),
  };
}

function lostFrom(replaced: RunRecord, cases: CaseResult[], wholeSuite: boolean): string[] {
  const statuses = new Map(cases.map(({ id, status }) => [id, status]));
  const isLost = (id: string): boolean => statuses.get(id) === 'failed' || (wholeSuite && !statuses.has(id));
  return replaced.cases.filter(({ id, status }) => status === 'passed' && isLost(id)).map(({ id }) => id);
}

function areToolChecksBlind(trials: Trial[]): boolean {
  const answered = trials.filter(({ attempts }) => attempts.some(({ turns }) => turns.length > 0));
  return (
    answered.some(({ checks }) => checks.some(({ readsTools }) => readsTools)) &&
    !answered.some(({ attempts }) => attempts.some(({ sawToolCall }) => sawToolCall))
  );
}
