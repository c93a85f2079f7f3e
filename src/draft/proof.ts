import { resolveAssertions } from '../checks/assertion.js';
import type { Setup } from '../checks/check.js';
import { findChecks } from '../checks/registry.js';
import { catches, isFree, type SpoilKind, spoil } from '../checks/spoiling.js';
import type { Settings } from '../config/settings/settings.js';
import type { Attempt, Turn } from '../core/attempt.js';
import type { Assertion, Case } from '../core/case.js';
import type { Connection, Session } from '../engine/session.js';
import type { LoggedTurn } from '../logs/conversation.js';
import type { Proposal } from './proposals.js';

/** How often `--ask` asks a case. */
export const countAsks = ({ ask_once }: Case): number => (ask_once ? 1 : 3);
/** A phrase is particular to its answer when at most this share of the other answers has it. */
const MOST_SHARED = 0.2;
const OTHERS_TRIED = 20;

/** One assertion for each proposal, in their order. */
export function toAssertions(proposals: Proposal[], turnCount: number, setup: Setup<Settings>): Assertion[] {
  const written = proposals.flatMap(({ key, item }) => {
    const expected = { [key]: [item], tool_match: 'includes' };
    return findChecks(expected).map((check) => ({ check, name: check.name, expected }));
  });
  return resolveAssertions(written, turnCount, setup);
}

const toTurn = ({ input, answer = '', calls }: LoggedTurn): Turn => ({
  input,
  actual_output: answer,
  retrieval_context: null,
  latency_ms: 0,
  cost: null,
  tools_called: calls.map(({ name, args }) => ({ name, args, failed: false })),
});

/** Keeps the proposals that pass the logged conversation and fail a spoiled one. Those for the judge are not tried. */
export async function keepCatching(
  proposals: Proposal[],
  logged: LoggedTurn[],
  others: string[],
  setup: Setup<Settings>,
): Promise<Proposal[]> {
  const turns = logged.map(toTurn);
  const own = turns.at(-1)?.actual_output;
  const swaps = others.filter((answer) => answer !== own).slice(0, OTHERS_TRIED);
  const kept: Proposal[] = [];
  for (const [index, assertion] of toAssertions(proposals, turns.length, setup).entries()) {
    const proposal = proposals[index] as Proposal;
    const fails = async (kind: SpoilKind, otherAnswer?: string): Promise<boolean> =>
      catches([assertion], spoil(kind, turns, { otherAnswer, isIgnored: () => false }) ?? turns, setup);
    if (!isFree(assertion)) kept.push(proposal);
    else if (await catches([assertion], turns, setup)) continue;
    else if (assertion.readsTools) {
      if (await fails('tool_dropped')) kept.push(proposal);
    } else if ((await fails('refusal')) && (await fails('echo'))) {
      const caught = await Promise.all(swaps.map((answer) => fails('other_answer', answer)));
      if (caught.filter((isCaught) => !isCaught).length <= MOST_SHARED * swaps.length) kept.push(proposal);
    }
  }
  return kept;
}

/** The live agent's attempts at each case. A case has fewer than `countAsks` where the session stopped. */
export async function askLive(
  cases: Case[],
  target: Connection,
  session: Session,
  report: (done: number) => void,
): Promise<Attempt[][]> {
  const attempts = cases.map((): Attempt[] => []);
  const questions = cases.flatMap((testCase, place) =>
    Array.from({ length: countAsks(testCase) }, (_, index) => ({ testCase, place, attempt: index + 1 })),
  );
  let done = 0;
  await session.loop.forEach(questions, async ({ testCase, place, attempt }) => {
    const made = await session.ask(testCase, target, { version: 'draft', attempt, wasAnswered: false });
    if (made) attempts[place]?.push(made);
    report(++done);
  });
  return attempts;
}
