import {
  type Answer,
  type CheckResult,
  type ConversationEnd,
  hasSplitRating,
  sumLatency,
  type ToolCall,
  type Turn,
} from '../core/attempt.js';
import { describeAmount } from '../core/credits.js';
import { type AnswerBefore, type CaseResult, type Excuse, type Run, sumCost } from '../core/run.js';
import { countOutcomes, describeTally, sizeTally } from '../core/tally.js';
import { asText } from '../text/template.js';
import { counted } from '../text/words.js';
import { clip } from './plain.js';
import { countsCalls } from './spend.js';

const LONGEST_RESULT = 300;
const LONGEST_QUESTION = 60;

/** A default id is a hash, which tells a reader nothing. */
export const nameCase = ({ id, inputs: [question] }: Pick<CaseResult, 'id' | 'inputs'>): string =>
  question && /^[\da-f]{8}(-[\da-f]+)*$/.test(id) ? clip(question.replace(/\s+/g, ' ').trim(), LONGEST_QUESTION) : id;

/** `must_contain: "14 days"`. */
export const describeExpected = (expected: object): string =>
  Object.entries(expected)
    .map(([key, value]) => `${key}: ${JSON.stringify(Array.isArray(value) && value.length === 1 ? value[0] : value)}`)
    .join(', ');

export const describePlace = ({ file, line }: CaseResult): string => `${file}:${line}`;

export const describeLatency = (ms: number): string =>
  ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

/** `refund({"order":7}) → failed: card_declined`. The JSON report has the whole of a long result. */
export function describeCallAndResult({ name, args, result, failed }: ToolCall): string {
  const written = JSON.stringify(args ?? {});
  const returned = result === undefined ? '' : clip(asText(result).replace(/\s+/g, ' '), LONGEST_RESULT);
  const outcome = [failed && 'failed', returned].filter(Boolean).join(': ');
  return `${name}(${written === '{}' ? '' : written})${outcome && ` → ${outcome}`}`;
}

export const nameCheck = ({ name, turn }: CheckResult): string => (turn ? `${name}, turn ${turn}` : name);

/** `label: reason`. A pruned run keeps no reason for a check that passed. */
export const withReason = (label: string, { reason }: CheckResult): string => (reason ? `${label}: ${reason}` : label);

const failedOnTurn = ({ shown }: CaseResult, turn: number): boolean =>
  shown.checks.some((check) => check.turn === turn && check.status === 'failed');

/** `passed 31 of 31 before, 0 of 9 now` for a case that changed, `failed 6 of 7 attempts` for another that was asked again. */
export function describeAttempts({ attempts, status, change, record_before }: CaseResult): string | undefined {
  const now = countOutcomes(attempts);
  if (record_before && sizeTally(now) > 0)
    return `passed ${describeTally(record_before)} before, ${describeTally(now)} now`;
  const outcomes = attempts.map((attempt) => attempt.status);
  if (outcomes.length < 2) return undefined;
  const outcome = status === 'passed' && change !== 'flaky' ? 'passed' : 'failed';
  const count = outcomes.filter((each) => each === outcome).length;
  return count === 0 ? `${outcomes.length} attempts` : `${outcome} ${count} of ${outcomes.length} attempts`;
}

/** Whether to fix the search or the prompt. */
function diagnose({ shown: { checks } }: CaseResult): string | undefined {
  const failed = (name: string): boolean => checks.some((check) => check.name === name && check.status === 'failed');
  if (failed('retrieval')) return 'never fetched the facts that it needed';
  const fetched = checks.some(({ name, status }) => name === 'retrieval' && status === 'passed');
  const answeredWrongly = ['correctness', 'faithfulness', 'must_contain'].some(failed);
  return fetched && answeredWrongly ? 'fetched the facts and still answered wrongly' : undefined;
}

const ENDS: Record<ConversationEnd, string> = {
  done: 'the simulated user was done',
  gave_up: 'the simulated user gave up',
  max_turns: 'the simulated user ran out of turns',
  simulator_error: 'ended by an error of the simulator',
  agent_error: 'ended by an error of the agent',
  interrupted: 'the simulated conversation was interrupted',
};

/** Whether to fix the rubric or the agent. One answer that was rated both ways shows that the judge wavers. */
function describeFlakiness(result: CaseResult): string | undefined {
  if (hasFlakyJudge(result)) return 'the judge is flaky: it rated one answer both ways';
  const isRatedAgain = result.attempts.some(({ checks }) => checks.some(({ ratings }) => ratings?.failures));
  return isRatedAgain && result.change === 'flaky'
    ? 'the agent is flaky: the judge failed its answer twice'
    : undefined;
}

function describeOldVersion({ old_version: old }: CaseResult): string | undefined {
  if (!old) return undefined;
  const asked = sizeTally(old) > 0 ? `passes ${describeTally(old)} today` : undefined;
  if (old.fails_too) return `fails on the old version too${asked ? `, which ${asked}` : ''}`;
  return `the old version ${asked ?? 'could not be asked'}`;
}

/** The others show through the case's mark and its result on the old version. */
const EXCUSES: Partial<Record<Excuse['kind'], (excuse: Excuse) => string>> = {
  accepted: () => 'accepted',
  inherited: ({ version }) => `already failing on ${version}`,
  measure: () => "the baseline's answer fails this check too",
  rollback: () => 'newer than this version',
};

/** What qualifies a case's result, in a few words each. */
export function listRemarks(result: CaseResult): string[] {
  return [
    result.called_forbidden_tool && 'called a forbidden tool',
    result.critical && 'critical',
    diagnose(result),
    result.shown.ended && ENDS[result.shown.ended],
    describeAttempts(result),
    describeFlakiness(result),
    describeOldVersion(result),
    result.unconfirmed && 'not confirmed',
    result.doubt && `less reliable since ${result.doubt.since}`,
    result.edited && 'edited',
    result.held && 'taken away by this change',
    result.lost_check && `${result.lost_check} had held`,
    result.excuse && EXCUSES[result.excuse.kind]?.(result.excuse),
    result.known_failure !== undefined && `known failure: ${result.known_failure}`,
  ].filter((remark): remark is string => Boolean(remark));
}

export const hasFlakyJudge = ({ attempts }: CaseResult): boolean => attempts.some(hasSplitRating);

export function listMeasures(latency: number | null, cost: number | null, { credits }: Run): string[] {
  if (countsCalls(credits)) return latency === null ? [] : [describeLatency(latency)];
  if (latency === null) return cost ? [describeAmount(cost, credits.unit)] : [];
  return [describeLatency(latency), cost === null ? 'cost unknown' : describeAmount(cost, credits.unit)];
}

/** The shown attempt's latency, and the cost of them all. */
export const measureCase = (result: CaseResult, run: Run): string[] =>
  listMeasures(sumLatency(result.shown), sumCost(result), run);

/** One question of the shown attempt, as every medium shows it. */
export interface ShownTurn {
  input: string;
  /** Absent when the question was not answered. */
  now?: Turn;
  /** The baseline's answer: for a turn that changed or is at fault, and the last. */
  before?: AnswerBefore;
  failed: boolean;
}

export function listShownTurns(result: CaseResult, answersBefore = result.before ?? []): ShownTurn[] {
  const { inputs, shown } = result;
  return inputs.map((input, index) => {
    const [now, failed] = [shown.turns[index], failedOnTurn(result, index + 1)];
    const old = answersBefore.at(index - inputs.length);
    const hasChanged =
      old &&
      now &&
      ((old.input ?? input) !== input || old.actual_output !== now.actual_output || haveCallsChanged(old, now));
    const before = failed || hasChanged || index === inputs.length - 1 ? old : undefined;
    return { input, now, failed, before };
  });
}

/** What was not reported then is not known to have changed. Results hold ids and times, so only a failure counts. */
export function haveCallsChanged({ tools_called: old }: Answer, now: Answer | undefined): boolean {
  const toKey = (calls: ToolCall[] | null | undefined): string =>
    JSON.stringify(
      calls?.map(({ name, args, failed }, index) => [name, args, old?.[index]?.failed === undefined || failed]),
    );
  return old !== null && toKey(old) !== toKey(now?.tools_called);
}

/** Why there is no text to show. */
export const describeNoAnswer = (answer: Answer | undefined, run: Run): string =>
  answer === undefined ? '(no answer)' : run.answers_hidden ? '(hidden)' : run.pruned ? '(pruned)' : '(empty)';

export interface TranscriptEntry {
  label: string;
  text: string;
  side?: 'before' | 'after';
}

/** An empty list of calls or chunks is worth a line only where a check looked at it. */
export const isCheckedBy = ({ shown }: CaseResult, check: 'tools' | 'retrieval'): boolean =>
  shown.checks.some(({ name }) => name === check);

function listEntries(
  label: string,
  items: string[] | null | undefined,
  showsNone: boolean,
  side?: TranscriptEntry['side'],
): TranscriptEntry[] {
  return (items?.length === 0 && showsNone ? ['(none)'] : (items ?? [])).map((text) => ({ label, text, side }));
}

/** All that was said and done in a case, in order, with what the baseline did differently. */
export function buildTranscript(result: CaseResult, run: Run): TranscriptEntry[] {
  const describe = (answer: Answer | undefined): string => answer?.actual_output || describeNoAnswer(answer, run);
  return listShownTurns(result).flatMap(({ input, now, before, failed }, index, { length }): TranscriptEntry[] => {
    const label = length > 1 ? `Turn ${index + 1}${failed ? ' ✗' : ''}` : 'Question';
    const question = { label, text: now?.simulated ? `(simulated) ${input}` : input };
    const calls = now?.tools_called?.map(describeCallAndResult);
    const tools =
      before && haveCallsChanged(before, now)
        ? [
            ...listEntries('Tool was', before.tools_called?.map(describeCallAndResult), true, 'before'),
            ...listEntries('Tool now', calls, true, 'after'),
          ]
        : listEntries('Tool', calls, isCheckedBy(result, 'tools'));
    const answers: TranscriptEntry[] =
      before && before.actual_output !== now?.actual_output
        ? [
            { label: 'Before', text: describe(before), side: 'before' },
            { label: 'Now', text: describe(now), side: 'after' },
          ]
        : [{ label: 'Answer', text: describe(now) }];
    return [
      question,
      ...tools,
      ...listEntries('Chunk', now?.retrieval_context, isCheckedBy(result, 'retrieval')),
      ...answers,
    ];
  });
}

export const describeRest = (count: number): string => `and ${counted(count, 'more case')}`;
