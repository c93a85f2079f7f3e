import { counted } from '../../text/words.js';
import type { CheckContext } from '../check.js';
import { type Difference, findDifferences, listDifferences } from '../matchers.js';
import { describeValue, formatList } from '../phrasing.js';
import {
  describeCall,
  type ExpectedTool,
  findArgumentsOff,
  listNames,
  needsHiddenArguments,
  type SeenCall,
} from './calls.js';

/** One way in which the calls depart from what was expected. Only `quote` holds anything from the agent. */
interface Mismatch {
  reason: string;
  quote?: string;
  turn?: number;
}

type Mode = 'exact' | 'ordered' | 'includes';

const isNamed = (tool: ExpectedTool, call: SeenCall): boolean => listNames(tool).includes(call.name);

/** A call whose end was not reported differs in nothing here. The check makes an error of that, never a pass. */
function findOutcomeOff({ result, failed }: ExpectedTool, call: SeenCall): Difference[] {
  if (call.failed === undefined) return [];
  return [
    ...(failed === undefined || failed === call.failed
      ? []
      : [{ path: 'failed', expected: failed, actual: call.failed }]),
    ...(result === undefined || call.result === undefined
      ? []
      : findDifferences(result, call.result, 'required', 'result')),
  ];
}

const needsUnknownOutcome = ({ result, failed }: ExpectedTool, call: SeenCall): boolean =>
  (result !== undefined && call.result === undefined) || (failed !== undefined && call.failed === undefined);

const countOff = (tool: ExpectedTool, call: SeenCall): number =>
  findArgumentsOff(tool, call).length + findOutcomeOff(tool, call).length;
const mayFit = (tool: ExpectedTool, call: SeenCall): boolean => isNamed(tool, call) && countOff(tool, call) === 0;
const fits = (tool: ExpectedTool, call: SeenCall): boolean =>
  mayFit(tool, call) && !needsHiddenArguments(tool, call) && !needsUnknownOutcome(tool, call);

/** Whether every expectation has a call of its own that is known to fit it. */
export const isProven = (expected: ExpectedTool[], calls: SeenCall[], mode: Mode): boolean =>
  mode === 'ordered'
    ? expected.every((tool, index) => fits(tool, calls[index] as SeenCall))
    : pairUp(expected, calls, fits).size === expected.length;

export function findMismatches(
  expected: ExpectedTool[],
  calls: SeenCall[],
  mode: Mode,
  context: CheckContext,
): Mismatch[] {
  const pairs = pairUp(expected, calls, mayFit);
  const paired = new Set(pairs.values());
  const spare = new Set(calls.filter((_, index) => !pairs.has(index)));
  const mismatches: Mismatch[] = [];
  for (const tool of expected.filter((_, index) => !paired.has(index))) {
    const nearest = findNearestCall(tool, spare);
    if (nearest) spare.delete(nearest);
    mismatches.push(nearest ? describeWrongCall(tool, nearest, context) : describeMissing(tool, calls, context));
  }
  const allowsOthers = mode === 'includes' && expected.length > 0;
  if (spare.size > 0 && !allowsOthers) mismatches.push(describeUnexpected([...spare], expected, context));
  return mismatches.length === 0 && mode === 'ordered' ? describeOutOfOrder(expected, calls, context) : mismatches;
}

function findNearestCall(tool: ExpectedTool, calls: Set<SeenCall>): SeenCall | undefined {
  return [...calls]
    .filter((call) => isNamed(tool, call))
    .map((call) => ({ call, off: countOff(tool, call) }))
    .sort((a, b) => a.off - b.off)[0]?.call;
}

function describeWrongCall(tool: ExpectedTool, call: SeenCall, context: CheckContext): Mismatch {
  const { name, turn, failed, result } = call;
  const argumentsOff = findArgumentsOff(tool, call);
  if (argumentsOff.length === 0 && tool.failed === !failed) {
    const reason = `${name} was called, but it ${failed ? 'failed' : 'succeeded where it had to fail'}`;
    return { reason, quote: result === undefined ? undefined : `it returned ${describeValue(result, context)}`, turn };
  }
  const off = [...argumentsOff, ...findOutcomeOff(tool, call)];
  return {
    reason: `${name} was called, but not with ${listDifferences(off, 'expected', context)}`,
    quote: `the call had ${listDifferences(off, 'actual', context)}`,
    turn,
  };
}

function describeMissing(tool: ExpectedTool, calls: SeenCall[], context: CheckContext): Mismatch {
  const which = calls.some((call) => isNamed(tool, call)) ? 'another' : 'a';
  return { reason: `missing ${which} call to ${describeCall(tool, context)}` };
}

function describeUnexpected(calls: SeenCall[], expected: ExpectedTool[], context: CheckContext): Mismatch {
  const count = counted(calls.length, 'unexpected call');
  return {
    reason: expected.length === 0 ? `${count} where none was expected` : count,
    quote: `the agent called ${formatList(calls, (call) => describeCall(call, context))}`,
    turn: calls[0]?.turn,
  };
}

/** For lists that already pair one to one. */
function describeOutOfOrder(expected: ExpectedTool[], calls: SeenCall[], context: CheckContext): Mismatch[] {
  for (const [index, tool] of expected.entries()) {
    const call = calls[index];
    if (!call || mayFit(tool, call)) continue;
    const reason = `wrong order: expected call ${index + 1} to be ${describeCall(tool, context)}`;
    return [{ reason, quote: `it was ${describeCall(call, context)}`, turn: call.turn }];
  }
  return [];
}

/**
 * A largest one-to-one pairing, found by augmenting paths. First fit would let a loose expectation take the only call
 * that a strict one can use. Returns the index of each paired call's expectation, keyed by the call's index.
 */
function pairUp<Expected, Call>(
  expected: Expected[],
  calls: Call[],
  fits: (expectation: Expected, call: Call) => boolean,
): Map<number, number> {
  const candidates = expected.map((one) => calls.flatMap((call, index) => (fits(one, call) ? [index] : [])));
  const owners = new Map<number, number>();

  function place(expectation: number, tried: Set<number>): boolean {
    const options = candidates[expectation] ?? [];
    const call = options.find((option) => !owners.has(option)) ?? options.find((option) => vacate(option, tried));
    if (call !== undefined) owners.set(call, expectation);
    return call !== undefined;
  }

  function vacate(call: number, tried: Set<number>): boolean {
    const owner = owners.get(call);
    return owner !== undefined && !tried.has(call) && place(owner, tried.add(call));
  }

  for (const expectation of expected.keys()) place(expectation, new Set());
  return owners;
}
