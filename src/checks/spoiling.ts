import type { ToolCall, Turn } from '../core/attempt.js';
import type { Assertion } from '../core/case.js';
import { isObject } from '../core/json.js';
import { type Fact, listFacts } from '../text/facts.js';
import { readDigit } from '../text/shapes.js';
import { runAssertion } from './assertion.js';
import type { CheckServices, Setup } from './check.js';

// Mutation testing for a case: a passing conversation is spoiled in one way, and the checks ought to notice.

export const REFUSAL = 'Go away, I will not help you.';
const NEGATIONS: [RegExp, string][] = [
  [/\b(can)not\b|\b(can)['’]t\b/i, 'can'],
  [/\b(is|are|was|were|will|do|does|did|has|have|should)(?: not|n['’]t)\b/i, '$1'],
  [/\b(can|is|are|was|were|will|may|must|should)\b/i, '$1 not'],
  [/^Yes\b/, 'No'],
];

export interface Surroundings {
  /** What another case was answered. */
  otherAnswer?: string;
  /** Whether the team has said that it does not care about a tool. */
  isIgnored(tool: string): boolean;
}

/** Changes one turn. A conversation in which no turn changes is not spoiled. */
type Spoil = (turn: Turn, around: Surroundings & { asked: string }) => Partial<Turn>;

const shiftDigits = (text: string): string =>
  text.replace(/\p{Nd}/gu, (digit) => {
    const value = readDigit(digit);
    return String.fromCodePoint((digit.codePointAt(0) as number) - value + (((value + 2) % 9) + 1));
  });

/** Changes every fact of these kinds that the agent did not just take from the question. */
const changeFacts =
  (kinds: Fact['kind'][], change: (text: string) => string): Spoil =>
  ({ actual_output }, { asked }) => {
    const facts = listFacts(actual_output).filter(({ kind, text }) => kinds.includes(kind) && !asked.includes(text));
    let [changed, position] = ['', 0];
    for (const { start, text } of facts.sort((a, b) => a.start - b.start))
      [changed, position] = [changed + actual_output.slice(position, start) + change(text), start + text.length];
    return { actual_output: changed + actual_output.slice(position) };
  };

const changeCalls =
  (change: (call: ToolCall) => ToolCall[]): Spoil =>
  ({ tools_called }, { isIgnored }) => ({
    tools_called: tools_called?.flatMap((call) => (isIgnored(call.name) ? call : change(call))) ?? null,
  });

function changeValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(changeValue);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, changeValue(item)]));
  if (typeof value === 'boolean') return !value;
  return typeof value === 'number'
    ? -1000 * value - 7
    : value && (/^\d+$/.test(`${value}`) ? shiftDigits(`${value}`) : 'wrong');
}

/** A turn that only called tools stays silent. */
const say = ({ actual_output }: Turn, text: string | undefined): Partial<Turn> => ({
  actual_output: (actual_output && text) || actual_output,
});

const SPOILS = {
  refusal: (turn) => say(turn, REFUSAL),
  other_answer: (turn, { otherAnswer }) => say(turn, otherAnswer),
  echo: (turn) => say(turn, turn.input),
  half: (turn) => say(turn, turn.actual_output.slice(0, turn.actual_output.length / 2).replace(/\s\S{0,30}$/, '')),
  number: changeFacts(['amount', 'period', 'number'], shiftDigits),
  date: changeFacts(['date'], shiftDigits),
  name: changeFacts(['name', 'code'], (text) => (/\d/.test(text) ? shiftDigits(text) : 'Quillon')),
  negation({ actual_output }) {
    const negation = NEGATIONS.find(([pattern]) => pattern.test(actual_output));
    return { actual_output: negation ? actual_output.replace(...negation) : actual_output };
  },
  tool_dropped: changeCalls(() => []),
  tool_doubled: changeCalls((call) => [call, call]),
  tool_argument: changeCalls((call) => [{ ...call, args: changeValue(call.args) }]),
  chunk_lost: ({ retrieval_context }) => ({ retrieval_context: retrieval_context && [] }),
} satisfies Record<string, Spoil>;

export type SpoilKind = keyof typeof SPOILS;
export const SPOIL_KINDS = Object.keys(SPOILS) as SpoilKind[];

/** Undefined where the conversation has nothing of that kind to spoil. */
export function spoil(kind: SpoilKind, turns: Turn[], around: Surroundings): Turn[] | undefined {
  const asked = turns.map(({ input }) => input).join('\n');
  const changes = turns.map((turn): Partial<Turn> => SPOILS[kind](turn, { ...around, asked }));
  const isChanged = changes.some((change, index) =>
    Object.entries(change).some(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(turns[index]?.[key as keyof Turn]),
    ),
  );
  return isChanged ? turns.map((turn, index) => ({ ...turn, ...changes[index] })) : undefined;
}

/** Whether it can be run on a stored conversation for nothing. */
export const isFree = ({ judgeCalls, calls, readsResponse }: Assertion): boolean =>
  judgeCalls === 0 && calls === undefined && !readsResponse;

const NO_SERVICES: CheckServices = {
  // Nobody reads these reasons, and quoting a long answer in them is most of the work.
  mask: () => '',
  judge: () => Promise.reject(new Error('A free check asked the judge.')),
};

/** Whether one of these free assertions fails. */
export async function catches(assertions: Assertion[], turns: Turn[], setup: Setup): Promise<boolean> {
  for (const assertion of assertions)
    if ((await runAssertion(assertion, turns, setup, NO_SERVICES)).status === 'failed') return true;
  return false;
}
