import { groupBy } from '../core/lists.js';
import { normalizeText } from '../text/words.js';
import type { LogEntry } from './entry.js';
import type { LoggedCall, LoggedMessage } from './messages.js';

/** A question, and all that was done before the next one. */
export interface LoggedTurn {
  input: string;
  hasMedia: boolean;
  /** The agent's last words. Absent when it said none. */
  answer?: string;
  calls: LoggedCall[];
  /** A person answered, so what follows is not the agent's doing. */
  isTakenOver?: boolean;
}

/** Messages that a user sends in a row, with no reply between them, are one question. */
export function splitTurns(messages: LoggedMessage[]): LoggedTurn[] {
  const turns: LoggedTurn[] = [];
  for (const { role, text, calls, results, hasMedia } of messages) {
    const turn = turns.at(-1);
    if (role === 'user' && turn && !isAnswered(turn)) {
      turn.input = [turn.input, text].filter(Boolean).join('\n');
      turn.hasMedia ||= hasMedia;
    } else if (role === 'user') turns.push({ input: text ?? '', hasMedia, calls: [] });
    if (!turn || role === 'user') continue;
    if (role === 'staff') turn.isTakenOver = true;
    if (role === 'assistant') turn.answer = text ?? turn.answer;
    turn.calls.push(...calls.map((call) => ({ ...call })));
    for (const { id, result } of results) {
      const waiting = turn.calls.filter((call) => !('result' in call));
      const call = waiting.find((one) => one.id === id) ?? waiting[0];
      if (call) call.result = result;
    }
  }
  return turns;
}

export const isAnswered = ({ answer, calls, isTakenOver }: LoggedTurn): boolean =>
  answer !== undefined || calls.length > 0 || isTakenOver === true;

/** A turn this short says nothing of the topic, so the next question is taken with it. */
export const isGreeting = (turn: LoggedTurn | undefined): boolean => (turn?.input.length ?? 0) < 16;

/** One request: its own input and output where it has them, and else those of its last call to a model. */
function readTrace(entries: LogEntry[]): LoggedTurn[] {
  const read = (kind: LogEntry['kind']): LoggedTurn[] =>
    splitTurns(
      entries.findLast((one) => one.kind === kind && one.messages?.some(({ role }) => role === 'user'))?.messages ?? [],
    );
  const [own, ofModel] = [read('request'), read('model')];
  const turns = own.length > 0 ? own : ofModel;
  const [last, lastOfModel] = [turns.at(-1), ofModel.at(-1)];
  if (!last) return [];
  last.answer ??= lastOfModel?.answer;
  last.calls =
    [entries.flatMap(({ calls = [] }) => calls), last.calls, lastOfModel?.calls].find((calls) => calls?.length) ?? [];
  return turns;
}

/** Undefined where a time is missing, or the order depends on whether dates have their day or their month first. */
function sortByTime(entries: LogEntry[]): LogEntry[] | undefined {
  const [one, other] = (['time', 'dayFirstTime'] as const)
    .filter((key) => entries.every((entry) => entry[key] !== undefined || entry.kind === 'detail'))
    .map((key) => entries.toSorted((a, b) => (a[key] ?? 0) - (b[key] ?? 0)));
  return other?.some((entry, place) => entry !== one?.[place]) ? undefined : one;
}

/** The turns of one conversation. A request that repeats the conversation so far adds only what is new. */
export function joinEntries(unsorted: LogEntry[]): LoggedTurn[] {
  const sorted = sortByTime(unsorted);
  const entries = sorted ?? unsorted;
  const turns = splitTurns(entries.flatMap(({ kind, messages = [] }) => (kind === 'message' ? messages : [])));
  const traces = groupBy(
    entries.filter(({ kind }) => kind !== 'message'),
    (entry) => entry.trace ?? entry,
  );
  const places = new Map(sorted?.map((entry, place) => [entry, place]));
  const getStart = (trace: LogEntry[]): number =>
    places.get(trace.find(({ time, dayFirstTime }) => time ?? dayFirstTime) as LogEntry) ?? 0;
  for (const trace of [...traces.values()].sort((a, b) => getStart(a) - getStart(b))) {
    const read = readTrace(trace);
    const previous = read.length > 1 ? turns.at(-1) : undefined;
    const repeated = previous
      ? read.findLastIndex(({ input }) => normalizeText(input) === normalizeText(previous.input))
      : -1;
    turns.push(...read.slice(Math.min(repeated + 1, read.length - 1)));
  }
  return turns;
}
