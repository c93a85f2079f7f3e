import { sumOf } from '../credits/amount.js';
import { isOutcome } from './precedent.js';
import type { CaseResult, Exchange } from './record.js';
import { extendTrack } from './track.js';
import { settle, type Trial, trackOfTrial } from './trial.js';

const NOT_ANSWERED = { actual_output: null, tools_called: null, retrieval_context: null, latency_ms: null, cost: null };

export function resultOf(trial: Trial): CaseResult {
  const { testCase, precedent, attempts } = trial;
  const { status, change, unconfirmed } = settle(trial);
  const forbidden = attempts.find((attempt) => attempt.calledForbiddenTool);
  const shown = forbidden ?? attempts.find((attempt) => attempt.status === status);
  const turns = testCase.turns.map(({ input }, index): Exchange => shown?.turns[index] ?? { input, ...NOT_ANSWERED });
  const changed = change === 'regressed' || change === 'fixed' || change === 'flaky';
  return {
    id: testCase.id,
    file: testCase.file,
    line: testCase.line,
    status,
    change,
    edited: precedent.edited,
    attempts: attempts.length,
    outcomes: attempts.map((attempt) => attempt.status),
    reason: shown?.reason ?? (change === 'flaky' ? attempts.find((one) => one.status === 'failed')?.reason : undefined),
    input: turns[0]?.input ?? '',
    ...summed(shown?.turns ?? []),
    cost: sumOf(attempts.map(({ cost }) => cost)),
    checks: shown?.checks ?? [],
    turns: turns.length > 1 ? turns : undefined,
    was: precedent.was,
    was_on: precedent.was && !isOutcome(status) ? precedent.version : undefined,
    previous_output: changed ? precedent.output : undefined,
    critical: testCase.critical || undefined,
    known_failure: testCase.known_failure,
    called_forbidden_tool: forbidden && true,
    inherited_from: change === 'regressed' ? precedent.inheritedFrom : undefined,
    newer: precedent.newer || undefined,
    unconfirmed: unconfirmed || undefined,
    fingerprint: testCase.fingerprint,
    track: extendTrack(precedent.track, trackOfTrial(trial), change === 'fixed'),
  };
}

function summed(answered: Exchange[]): Omit<Exchange, 'input' | 'cost'> {
  return {
    actual_output: answered.at(-1)?.actual_output ?? null,
    tools_called: joined(answered.map((turn) => turn.tools_called)),
    retrieval_context: joined(answered.map((turn) => turn.retrieval_context)),
    latency_ms: answered.length > 0 ? sumOf(answered.map((turn) => turn.latency_ms)) : null,
  };
}

const joined = <Item>(lists: (Item[] | null)[]): Item[] | null =>
  lists.every((list) => list === null) ? null : lists.flatMap((list) => list ?? []);
