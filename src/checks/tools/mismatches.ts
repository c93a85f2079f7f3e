import type { CheckContext } from '../../model/check.js';
import { counted } from '../../model/text/words.js';
import { listed } from '../phrasing.js';
import { type Difference, differences } from './arguments.js';
import { describeCall, describeValue, type ExpectedTool, type SeenCall } from './calls.js';

/** One way in which the calls depart from what was expected. Only `quote` holds anything from the agent. */
export interface Mismatch {
  reason: string;
  quote?: string;
  turn?: number;
}

type Mode = 'exact' | 'ordered' | 'includes';

const argumentsOff = (tool: ExpectedTool, call: SeenCall): Difference[] => differences(tool.args ?? {}, call.args);
const fits = (tool: ExpectedTool, call: SeenCall): boolean =>
  tool.name === call.name && argumentsOff(tool, call).length === 0;

export function findMismatches(
  expected: ExpectedTool[],
  calls: SeenCall[],
  mode: Mode,
  context: CheckContext,
): Mismatch[] {
  const pairs = pairUp(expected, calls, fits);
  const paired = new Set(pairs.values());
  const spare = new Set(calls.filter((_, index) => !pairs.has(index)));
  const mismatches: Mismatch[] = [];
  for (const tool of expected.filter((_, index) => !paired.has(index))) {
    const nearest = nearestCall(tool, spare);
    if (nearest) spare.delete(nearest);
    mismatches.push(nearest ? wrongArguments(tool, nearest, context) : missing(tool, calls, context));
  }
  const allowsOthers = mode === 'includes' && expected.length > 0;
  if (spare.size > 0 && !allowsOthers) mismatches.push(unexpected([...spare], expected, context));
  return mismatches.length === 0 && mode === 'ordered' ? outOfOrder(expected, calls, context) : mismatches;
}

function nearestCall(tool: ExpectedTool, calls: Set<SeenCall>): SeenCall | undefined {
  return [...calls]
    .filter((call) => call.name === tool.name)
    .map((call) => ({ call, off: argumentsOff(tool, call).length }))
    .sort((a, b) => a.off - b.off)[0]?.call;
}

function wrongArguments(tool: ExpectedTool, call: SeenCall, context: CheckContext): Mismatch {
  const off = argumentsOff(tool, call);
  const show = (path: string, value: unknown): string =>
    value === undefined ? `no ${path}` : `${path} ${describeValue(value, context)}`;
  return {
    reason: `${tool.name} was called, but not with ${listed(off, ({ path, expected }) => show(path, expected))}`,
    quote: `the call had ${listed(off, ({ path, actual }) => show(path, actual))}`,
    turn: call.turn,
  };
}

function missing(tool: ExpectedTool, calls: SeenCall[], context: CheckContext): Mismatch {
  const which = calls.some((call) => call.name === tool.name) ? 'another' : 'a';
  return { reason: `missing ${which} call to ${describeCall(tool, context)}` };
}

function unexpected(calls: SeenCall[], expected: ExpectedTool[], context: CheckContext): Mismatch {
  const count = counted(calls.length, 'unexpected call');
  return {
    reason: expected.length === 0 ? `${count} where none was expected` : count,
    quote: `the agent called ${listed(calls, (call) => describeCall(call, context))}`,
    turn: calls[0]?.turn,
  };
}

/** For lists that already pair one to one. */
function outOfOrder(expected: ExpectedTool[], calls: SeenCall[], context: CheckContext): Mismatch[] {
  for (const [index, tool] of expected.entries()) {
    const call = calls[index];
    if (!call || fits(tool, call)) continue;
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
