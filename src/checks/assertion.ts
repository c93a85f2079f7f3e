import type { Turn } from '../core/attempt.js';
import { type Assertion, createIdGiver } from '../core/case.js';
import type { Fault } from '../core/errors.js';
import type { Keys } from '../schema/collections.js';
import type { Check, CheckContext, CheckServices, Finding, Need, Setup } from './check.js';
import { CHECKS } from './registry.js';

/** One check that a case, one of its turns or the team asks for, before it is resolved against the settings. */
export interface WrittenAssertion {
  check: Check;
  name: string;
  expected: Keys;
  /** From 1, when it is written on a turn. */
  turn?: number;
  /** It comes from `gate` alone, and says nothing about the answer. */
  isSuiteWide?: boolean;
}

type Expected = Parameters<Check['run']>[0];

/** Without a setup, as when the settings cannot be read, no need is met. */
export const findUnmetNeeds = (check: Check, expected: object, setup: Setup | undefined): Need[] =>
  check.needs?.(expected as Expected).filter((need) => !setup || !need.isMet(setup)) ?? [];

/** With a simulated user there is no `turnCount`. */
export function resolveAssertions(all: WrittenAssertion[], turnCount: number | undefined, setup: Setup): Assertion[] {
  const giveId = createIdGiver();
  return all.flatMap(({ check, name, expected: written, turn, isSuiteWide }) => {
    const expected = pickKeys(written, check);
    const idle = findUnmetNeeds(check, expected, setup).find((need) => need.idle)?.idle;
    const applies = idle === undefined;
    const isInConversation = turnCount !== 1;
    const parts = check.oneForEachItem
      ? [expected[check.field]].flat().map((item) => ({ ...expected, [check.field]: [item] }))
      : [expected];
    return (parts as Expected[]).map((part) => ({
      id: giveId(name),
      name,
      check: check.name,
      expected: part,
      turn: isInConversation ? turn : undefined,
      looksAt: turn ?? (check.scope === 'last_answer' ? turnCount : undefined),
      isInConversation,
      idle,
      judgeCalls: (applies && check.judgeCalls?.(part, setup)) || 0,
      applies,
      scores: applies && !isSuiteWide,
      readsTools: check.readsTools === true,
      readsTime: check.readsTime === true,
      calls: check.calls?.(part),
      blocksOnSight: check.blocksOnSight === true,
      readsResponse: check.readsResponse,
      onlyForbids: check.onlyForbids?.(part),
    }));
  });
}

function pickKeys(written: Keys, { keys }: Check): Keys {
  const picked: Keys = {};
  for (const key in keys) if (written[key] !== undefined) picked[key] = written[key];
  return picked;
}

const BY_NAME = new Map(CHECKS.map((check) => [check.name, check]));

export const getCheck = ({ check }: Assertion): Check => BY_NAME.get(check) as Check;

/** Whether this fault is to be checked as the answer of that turn, from 1. */
export function expectsFault(assertion: Assertion, fault: Fault, turn: number): boolean {
  const { looksAt = turn, expected } = assertion;
  return looksAt === turn && getCheck(assertion).expectsFault?.(expected as Expected, fault) === true;
}

/** Give it unmasked turns where there are any, so that a leaked key still fails `must_not_contain`. */
export async function runAssertion(
  assertion: Assertion,
  turns: Turn[],
  setup: Setup,
  services: CheckServices,
): Promise<Finding> {
  const { applies, idle, looksAt, expected, isInConversation } = assertion;
  const check = getCheck(assertion);
  const context = applies && createContext(turns, looksAt, services, setup);
  if (!context) return { status: 'not_applicable', reason: idle ?? 'the conversation did not get this far' };
  // A simulated conversation's last answer is often a goodbye, and nobody knows which turn holds the real one.
  const joinsAnswers = check.scope === 'last_answer' && looksAt === undefined;
  const finding = await check.run(expected as Expected, joinsAnswers ? joinAnswers(context) : context);
  const isAtFault = isInConversation && (finding.status === 'failed' || finding.status === 'error');
  const at = finding.turn ?? (context.turns.length === 1 ? context.last.number : undefined);
  return { ...finding, turn: isAtFault ? at : undefined };
}

function joinAnswers(context: CheckContext): CheckContext {
  const actual_output = context.turns.map((turn) => turn.actual_output).join('\n\n');
  return { ...context, last: { ...context.last, actual_output } };
}

/** `only` is the one turn to look at; without it, a check sees them all. */
function createContext(
  all: Turn[],
  only: number | undefined,
  services: CheckServices,
  setup: Setup,
): CheckContext | undefined {
  const numbered = all.map((turn, index) => ({ ...turn, number: index + 1 }));
  const turns = only === undefined ? numbered : numbered.slice(only - 1, only);
  const last = turns.at(-1);
  return last && { ...services, ...setup, turns, last, earlier: numbered.slice(0, (only ?? 1) - 1) };
}
