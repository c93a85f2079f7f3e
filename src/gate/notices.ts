import { type Attempt, isOutcome, sumLatency } from '../core/attempt.js';
import type { Notice } from '../core/reasons.js';
import { hasCause, type Reason } from '../core/run.js';
import { type Assessment, DECISIVE_ODDS } from './assessment.js';
import type { Gate } from './gate.js';
import { isOverLimit } from './measures.js';
import { listRemeasured } from './questions.js';
import { measureDrop, type RunAssessment } from './suite.js';
import { listIds } from './verdict.js';

/** A repeat that takes under this share of the first attempt's time, with the same words, was probably not computed. */
const CACHED = { share: 0.25, leastFirstMs: 40, repeats: 2 };

const when = (applies: unknown, notice: Notice): Notice[] => (applies ? [notice] : []);

/** What a reviewer should know besides the verdict. `lateStop` ended the asking when the verdict was already settled. */
export function listNotices(gate: Gate, run: RunAssessment, lateStop: Reason | undefined): Notice[] {
  const { cases, drop, outages, coldStart } = run;
  const { spoilt, open, waitedMs } = outages;
  const live = gate.comparison.inheritsFrom.find(({ run }) => hasCause(run, 'broad_drop'))?.run;
  const unguarded = cases.filter(({ status, subject }) => status === 'unscored' && subject.was === 'passed').length;
  const cached = countCached(cases);
  return [
    ...when(spoilt.size, { kind: 'outage', setAside: spoilt.size, waitedMs }),
    ...when(open?.isOngoing && open.isProbed && waitedMs > 0, { kind: 'lasting_outage', waitedMs }),
    ...when(coldStart.length > 0 && isWarmNow(gate, run), { kind: 'cold_start', setAside: coldStart.length }),
    ...(['judge', 'matching'] as const).flatMap((measure) => noteChangedMeasure(gate, cases, measure)),
    ...when(lateStop, { kind: 'ended_early', stop: lateStop as Reason }),
    ...when(drop.isOnOldVersionToo, { kind: 'drop_on_old_version' }),
    ...when(live && !drop.isProved && drop.stumbled.length > 0, {
      kind: 'inherited_drop',
      version: live?.version ?? '',
    }),
    ...when(!drop.isProved && drop.odds ** 2 >= DECISIVE_ODDS, { kind: 'possible_drop', drop: measureDrop(drop) }),
    ...when(cached, { kind: 'cached', count: cached }),
    ...when(unguarded, { kind: 'unguarded', count: unguarded }),
    ...when(areToolChecksBlind(cases), { kind: 'blind_tools' }),
  ];
}

function isWarmNow(gate: Gate, { cases, coldStart }: RunAssessment): boolean {
  const slow = new Set(coldStart.map(({ subject }) => subject));
  const hasRecovered = cases.some(({ subject, status }) => slow.has(subject) && status === 'passed');
  return hasRecovered && !isOverLimit('latency_increase', gate, cases);
}

function noteChangedMeasure(gate: Gate, all: Assessment[], measure: 'judge' | 'matching'): Notice[] {
  const listResults = (one: Assessment) =>
    listRemeasured(gate, one)
      .filter(({ judgeCalls }) => judgeCalls > 0 === (measure === 'judge'))
      .map(({ id }) => one.onStoredAnswer.find(({ checks }) => checks[0]?.id === id)?.status);
  const cases = listIds(all.filter((one) => listResults(one).includes('failed')));
  const unsure = listIds(all.filter((one) => one.status === 'failed' && !listResults(one).every(isOutcome)));
  return when(cases.length + unsure.length, { kind: 'changed_measure', measure, cases, unsure });
}

function countCached(cases: Assessment[]): number {
  const repeated = cases.filter(({ attempts }) => attempts.length > CACHED.repeats);
  const cached = repeated.filter(({ attempts: [first, ...repeats] }) => {
    const time = (first && sumLatency(first)) ?? 0;
    const isCopy = (one: Attempt): boolean =>
      one.turns.at(-1)?.actual_output === first?.turns.at(-1)?.actual_output &&
      (sumLatency(one) ?? time) < time * CACHED.share;
    return time >= CACHED.leastFirstMs && repeats.every(isCopy);
  });
  // The first replies of any run are slow, so a few quick repeats among many are no sign.
  return cached.length * 2 < repeated.length ? 0 : cached.length;
}

function areToolChecksBlind(cases: Assessment[]): boolean {
  const answered = cases.filter(({ attempts }) => attempts.some(({ turns }) => turns.length > 0));
  return (
    answered.some(({ subject }) => subject.testCase.assertions.some(({ readsTools }) => readsTools)) &&
    !answered.some(({ attempts }) => attempts.some(({ saw_tool_call }) => saw_tool_call))
  );
}
