import { describeAmount } from '../credits/amount.js';
import type { CaseResult, CheckResult, Exchange, RunRecord } from '../gate/record.js';
import type { ToolCall } from '../protocols/observation.js';
import { counted } from '../text/count.js';

export const placeOf = ({ file, line }: CaseResult): string => `${file}:${line}`;

export const describeLatency = (ms: number): string =>
  ms < 999.5 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

export function describeCall({ name, args }: ToolCall): string {
  const written = JSON.stringify(args ?? {});
  return `${name}(${written === '{}' ? '' : written})`;
}

export const checkTitle = ({ name, turn }: CheckResult): string => (turn ? `${name}, turn ${turn}` : name);

export const failedOnTurn = ({ checks }: CaseResult, turn: number): boolean =>
  checks.some((check) => check.turn === turn && check.status === 'failed');

/** `failed 6 of 7 attempts`; nothing for a case that was asked once. */
export function describeAttempts({ outcomes, status, change }: CaseResult): string | undefined {
  if (outcomes.length < 2) return undefined;
  const outcome = status === 'passed' && change !== 'flaky' ? 'passed' : 'failed';
  const count = outcomes.filter((each) => each === outcome).length;
  return count === 0 ? `${outcomes.length} attempts` : `${outcome} ${count} of ${outcomes.length} attempts`;
}

/** Whether to mend the search or the prompt. */
export function diagnose({ checks }: CaseResult): string | undefined {
  const failed = (name: string): boolean => checks.some((check) => check.name === name && check.status === 'failed');
  if (failed('retrieval')) return 'never fetched the facts that it needed';
  const fetched = checks.some(({ name, status }) => name === 'retrieval' && status === 'passed');
  const answeredWrongly = ['correctness', 'faithfulness', 'must_contain'].some(failed);
  return fetched && answeredWrongly ? 'fetched the facts and still answered wrongly' : undefined;
}

/** What qualifies a case's result, in a few words each. */
export function remarksOn(result: CaseResult): string[] {
  return [
    result.called_forbidden_tool && 'called a forbidden tool',
    result.critical && 'critical',
    diagnose(result),
    describeAttempts(result),
    result.unconfirmed && 'not confirmed',
    result.edited && 'edited',
    result.newer && 'newer than this version',
    result.inherited_from && `already failing on ${result.inherited_from}`,
    result.known_failure !== undefined && `known failure: ${result.known_failure}`,
  ].filter((remark): remark is string => Boolean(remark));
}

/** Latency and cost, of a case that was asked. */
export function measuresOf({ latency_ms, cost }: Exchange, { credits }: RunRecord): string[] {
  if (latency_ms === null) return cost ? [describeAmount(cost, credits.unit)] : [];
  return [describeLatency(latency_ms), cost === null ? 'cost unknown' : describeAmount(cost, credits.unit)];
}

export function missingAnswer({ latency_ms }: Exchange, run: RunRecord): string {
  return run.answers_hidden && latency_ms !== null ? '(hidden)' : '(no answer)';
}

export interface Entry {
  label: string;
  text: string;
  side?: 'before' | 'after';
}

/** An empty list of calls or chunks is worth a line only where a check looked at it. */
export const isCheckedBy = ({ checks }: CaseResult, check: 'tools' | 'retrieval'): boolean =>
  checks.some(({ name }) => name === check);

function evidenceOf({ tools_called, retrieval_context }: Exchange, result: CaseResult): Entry[] {
  const listed = (label: string, items: string[] | null | undefined, isChecked: boolean): Entry[] =>
    (items?.length === 0 && isChecked ? ['(none)'] : (items ?? [])).map((text) => ({ label, text }));
  return [
    ...listed('Tool', tools_called?.map(describeCall), isCheckedBy(result, 'tools')),
    ...listed('Chunk', retrieval_context, isCheckedBy(result, 'retrieval')),
  ];
}

/** All that was said and done in a case, in order, with the baseline's answer before the last one. */
export function transcriptOf(result: CaseResult, run: RunRecord): Entry[] {
  const exchanges = result.turns ?? [result];
  const before = result.previous_output;
  return exchanges.flatMap((exchange, index): Entry[] => {
    const failed = failedOnTurn(result, index + 1) ? ' ✗' : '';
    const question = { label: result.turns ? `Turn ${index + 1}${failed}` : 'Question', text: exchange.input };
    const answer = exchange.actual_output === null ? missingAnswer(exchange, run) : exchange.actual_output || '(empty)';
    const isCompared = index === exchanges.length - 1 && before !== undefined && before !== exchange.actual_output;
    const answers: Entry[] = isCompared
      ? [
          { label: 'Before', text: before || '(empty)', side: 'before' },
          { label: 'Now', text: answer, side: 'after' },
        ]
      : [{ label: 'Answer', text: answer }];
    return [question, ...evidenceOf(exchange, result), ...answers];
  });
}

export const andMore = (count: number): string => `and ${counted(count, 'more case')}`;
