import { isDeepStrictEqual } from 'node:util';
import {
  type Attempt,
  type CaseStatus,
  type CheckResult,
  createBareAttempt,
  joinReports,
  sumLatency,
  type Turn,
} from '../core/attempt.js';
import { sumAmounts } from '../core/credits.js';
import { type CaseInRun, type CaseResult, type Cause, lacksAnswers, type Run, type RunSummary } from '../core/run.js';

// A run as `--json` prints it and the history stores it. Keys may be added, and none may change its meaning.

/** The format number of every document that `--json` prints. The history's files have their own. */
export const FORMAT = 1;

type Stored<Model> = Omit<Model, 'reasons'> & { reasons: string[]; causes: Cause[] };
export type SummaryRecord = Stored<RunSummary>;

export interface RunRecord extends Stored<Omit<Run, 'cases'>> {
  format: number;
  /** For each reason, the ids of its cases. */
  reason_cases: string[][];
  cases: CaseRecord[];
}

/** Null is not reported, not reached, or hidden by `hide_answers`. */
type TurnRecord = { [Key in keyof Turn]: Turn[Key] | (Key extends 'input' ? never : null) };

/**
 * The shown attempt lies flat on the case: `input` is its first question, `actual_output` its last answer, and the rest
 * is summed. `cost` covers every attempt.
 */
export interface CaseRecord
  extends Omit<CaseResult, 'inputs' | 'attempts' | 'shown' | 'before' | 'old_version'>,
    TurnRecord {
  /** These three say what `excuse` says. */
  inherited_from?: string;
  newer?: true;
  old_version?: CaseResult['old_version'] & { excused: boolean };
  attempts: number;
  outcomes: CaseStatus[];
  checks: CheckResult[];
  ended?: Attempt['ended'];
  /** Only for a conversation. */
  turns?: TurnRecord[];
  previous_output?: string;
  /** The baseline's answers, where there is more to them than `previous_output`. */
  previous_turns?: CaseResult['before'];
  attempt_details: AttemptRecord[];
}

/** The shown attempt leaves out what lies flat on the case, and another's turn what it shares with the shown one's. */
export type AttemptRecord = Partial<Omit<Attempt, 'turns'>> & { shown?: true; turns?: Partial<TurnRecord>[] };

const SHARED_KEYS = ['input', 'actual_output', 'tools_called', 'retrieval_context'] as const;

const NOT_ANSWERED = { actual_output: null, tools_called: null, retrieval_context: null, latency_ms: null, cost: null };

export function encodeSummary<Summary extends RunSummary>(summary: Summary): Stored<Summary> {
  const { reasons } = summary;
  return { ...summary, reasons: reasons.map(({ text }) => text), causes: reasons.map(({ cause }) => cause) };
}

export function decodeSummary({ reasons, causes, ...rest }: SummaryRecord): RunSummary {
  return { ...rest, reasons: reasons.map((text, index) => ({ cause: causes[index] as Cause, text })) };
}

export function encodeRun({ cases, ...run }: Run): RunRecord {
  return {
    format: FORMAT,
    ...encodeSummary(run),
    files: undefined,
    reason_cases: run.reasons.map((reason) => reason.cases ?? []),
    cases: cases.map((result) => encodeCase(result, lacksAnswers(run))),
  };
}

export function decodeRun(record: RunRecord, cases = record.cases.map(decodeCase)): Run {
  const { format: _, reasons, causes, reason_cases, ...rest } = record;
  const named = causes.map((cause, index) => ({ cause, text: reasons[index] ?? '', cases: reason_cases[index] }));
  return { ...rest, reasons: named, cases };
}

export function encodeCase({ inputs, attempts, shown, before, ...result }: CaseResult, isHidden: boolean): CaseRecord {
  const encodeTurn = (turn: Turn): TurnRecord => (isHidden ? { ...turn, actual_output: null } : turn);
  const answered = shown.turns.map(encodeTurn);
  const { excuse, old_version } = result;
  return {
    ...result,
    inherited_from: excuse?.kind === 'inherited' ? excuse.version : undefined,
    newer: excuse?.kind === 'rollback' || undefined,
    old_version: old_version && { ...old_version, excused: excuse?.kind === 'old_version' },
    attempts: attempts.length,
    outcomes: attempts.map(({ status }) => status),
    input: inputs[0] ?? '',
    actual_output: answered.at(-1)?.actual_output ?? null,
    tools_called: joinReports(answered.map((turn) => turn.tools_called)),
    retrieval_context: joinReports(answered.map((turn) => turn.retrieval_context)),
    latency_ms: sumLatency(shown),
    cost: sumAmounts(attempts.map(({ cost }) => cost)),
    checks: shown.checks,
    ended: shown.ended,
    turns:
      inputs.length > 1 || shown.ended
        ? inputs.map((input, index) => answered[index] ?? { input, ...NOT_ANSWERED })
        : undefined,
    previous_output: before?.at(-1)?.actual_output,
    previous_turns: before?.some((one, index) => index > 0 || one.tools_called || one.retrieval_context || one.input)
      ? before
      : undefined,
    attempt_details: attempts.map((attempt): AttemptRecord => {
      if (attempt !== shown) {
        return { ...attempt, turns: attempt.turns.map((turn, index) => omitShared(encodeTurn(turn), answered[index])) };
      }
      const turns = attempt.turns.map(({ cost, reported_cost, trace_gap }) => ({ cost, reported_cost, trace_gap }));
      return { ...attempt, shown: true, turns, checks: undefined, reason: undefined };
    }),
  };
}

function omitShared(turn: TurnRecord, shown: TurnRecord | undefined): Partial<TurnRecord> {
  const shared = SHARED_KEYS.filter((key) => isDeepStrictEqual(turn[key], shown?.[key]));
  return { ...turn, ...Object.fromEntries(shared.map((key) => [key, undefined])) };
}

function restoreShared(turn: Partial<TurnRecord>, shown: Turn | undefined): Partial<TurnRecord> {
  const { input, actual_output, tools_called, retrieval_context } = shown ?? {};
  return { input, actual_output, tools_called, retrieval_context, ...turn };
}

export function decodeCase(record: CaseRecord): CaseResult {
  const {
    input,
    actual_output,
    tools_called,
    retrieval_context,
    latency_ms,
    cost,
    ended: _ended,
    inherited_from: _inherited,
    newer: _newer,
    ...unflattened
  } = record;
  const { outcomes, checks, turns, previous_output, previous_turns, attempt_details: details, ...result } = unflattened;
  const flat = turns ?? [{ input, actual_output, tools_called, retrieval_context, latency_ms, cost }];
  const decodeTurn = (turn: Partial<TurnRecord>): Turn =>
    ({ ...turn, actual_output: turn.actual_output ?? '' }) as Turn;
  const { shown: _, ...own } = details.find((attempt) => attempt.shown) ?? {};
  const shown: Attempt = {
    ...createBareAttempt(result.status),
    ...own,
    reason: result.status === 'passed' ? undefined : result.reason,
    checks,
    turns: flat
      .filter((turn) => turn.latency_ms !== null)
      .map((turn, index) => decodeTurn({ ...turn, ...own.turns?.[index] })),
  };
  const answerBefore =
    previous_output === undefined
      ? undefined
      : [{ actual_output: previous_output, tools_called: null, retrieval_context: null }];
  return {
    ...result,
    inputs: flat.map((turn) => turn.input),
    attempts: details.map((attempt) =>
      attempt.shown
        ? shown
        : Object.assign(createBareAttempt('not_run'), attempt, {
            turns: attempt.turns?.map((turn, index) => decodeTurn(restoreShared(turn, shown.turns[index]))) ?? [],
          }),
    ),
    shown,
    before: previous_turns ?? answerBefore,
  };
}

/** A case as `encodeRun` gives it, with the run that it is from. */
export function encodeCaseInRun({ run, result }: CaseInRun): object {
  return { version: run.version, run: run.run, ...encodeRun({ ...run, cases: [result] }).cases[0] };
}
