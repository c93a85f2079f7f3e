import type { Expectations } from '../cases/schema.js';
import type { TestCase } from '../cases/test-case.js';
import type { Check, Field, Setup, Supplying } from './check.js';
import type { Evidence, Finding, PlannedCheck, RatingNeeded } from './plan.js';
import type { Scene } from './scene.js';
import { CHECKS } from './table.js';

/** One check that a case, one of its turns or the team asks for. */
export interface Demand {
  check: Check;
  name: string;
  expected: Expectations;
  /** From 1, when it is written on a turn. */
  turn?: number;
  /** It comes from `gate` alone, and says nothing about the answer. */
  isSuiteWide?: boolean;
}

/** The checks that these expectations turn on. */
export function checksFor(expected: Expectations): Check[] {
  return CHECKS.filter(({ field, takesEmptyList }) => {
    const value = expected[field];
    return Array.isArray(value) ? value.length > 0 || takesEmptyList : value !== undefined;
  });
}

export function bind(demand: Demand, testCase: TestCase, setup: Setup): PlannedCheck[] {
  const { check, name, expected, turn, isSuiteWide } = demand;
  const whyIdle = check.whyIdle?.(setup);
  const applies = whyIdle === undefined;
  const isConversation = testCase.turns.length > 1;
  return partsOf(check, expected).map((part) => ({
    name,
    turn: isConversation ? turn : undefined,
    ratings: (applies && check.ratings?.(part, setup)) || 0,
    applies,
    scores: applies && !isSuiteWide,
    readsTools: check.readsTools === true,
    blocksOnSight: check.blocksOnSight === true,
    evaluate(evidence): Finding | RatingNeeded {
      const scene = applies ? sceneFor(demand, testCase, evidence) : undefined;
      if (!scene) return { status: 'not_applicable', reason: whyIdle ?? 'the conversation did not get this far' };
      return finish(check.evaluate(part, scene, setup), scene, isConversation);
    },
  }));
}

/** The table cannot say in types that `checksFor` has seen the check's own field, hence the casts. */
function partsOf({ field, oneForEachItem }: Check, expected: Expectations): Supplying<Field>[] {
  const parts = oneForEachItem
    ? [expected[field]].flat().map((item) => ({ ...expected, [field]: [item] }))
    : [expected];
  return parts as Supplying<Field>[];
}

function sceneFor({ check, turn }: Demand, testCase: TestCase, { turns, mask }: Evidence): Scene | undefined {
  const seen = turns.map((one, index) => ({ ...one, number: index + 1, input: testCase.turns[index]?.input ?? '' }));
  const only = turn ?? (check.scope === 'last_answer' ? testCase.turns.length : undefined);
  const inScope = only === undefined ? seen : seen.slice(only - 1, only);
  const last = inScope.at(-1);
  return last && { turns: inScope, last, earlier: seen.slice(0, (only ?? 1) - 1), mask };
}

/** What holds for every check: no secret leaves it, and a failure in a conversation names its turn. */
function finish(result: Finding | RatingNeeded, scene: Scene, isConversation: boolean): Finding | RatingNeeded {
  const placed = (finding: Finding): Finding => {
    const isAtFault = isConversation && (finding.status === 'failed' || finding.status === 'error');
    const turn = finding.turn ?? (scene.turns.length === 1 ? scene.last.number : undefined);
    return { ...finding, reason: scene.mask(finding.reason), turn: isAtFault ? turn : undefined };
  };
  if ('status' in result) return placed(result);
  const evidence = result.request.evidence.map((item) => ({ ...item, text: scene.mask(item.text) }));
  return { request: { ...result.request, evidence }, conclude: (verdict) => placed(result.conclude(verdict)) };
}
