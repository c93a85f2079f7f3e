import type { ExpectedTool } from '../../cases/schema.js';
import { counted } from '../../text/count.js';
import { listed, type Scene } from '../scene.js';
import { type Difference, differences } from './arguments.js';
import { describeCall, describeValue, type SeenCall } from './calls.js';
import { pairUp } from './pairing.js';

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

export function mismatchesOf(expected: ExpectedTool[], calls: SeenCall[], mode: Mode, scene: Scene): Mismatch[] {
  const pairs = pairUp(expected, calls, fits);
  const paired = new Set(pairs.values());
  const spare = new Set(calls.filter((_, index) => !pairs.has(index)));
  const mismatches: Mismatch[] = [];
  for (const tool of expected.filter((_, index) => !paired.has(index))) {
    const nearest = nearestCall(tool, spare);
    if (nearest) spare.delete(nearest);
    mismatches.push(nearest ? wrongArguments(tool, nearest, scene) : missing(tool, calls, scene));
  }
  const allowsOthers = mode === 'includes' && expected.length > 0;
  if (spare.size > 0 && !allowsOthers) mismatches.push(unexpected([...spare], expected, scene));
  return mismatches.length === 0 && mode === 'ordered' ? outOfOrder(expected, calls, scene) : mismatches;
}

function nearestCall(tool: ExpectedTool, calls: Set<SeenCall>): SeenCall | undefined {
  return [...calls]
    .filter((call) => call.name === tool.name)
    .map((call) => ({ call, off: argumentsOff(tool, call).length }))
    .sort((a, b) => a.off - b.off)[0]?.call;
}

function wrongArguments(tool: ExpectedTool, call: SeenCall, scene: Scene): Mismatch {
  const off = argumentsOff(tool, call);
  const show = (path: string, value: unknown): string =>
    value === undefined ? `no ${path}` : `${path} ${describeValue(value, scene)}`;
  return {
    reason: `${tool.name} was called, but not with ${listed(off, ({ path, expected }) => show(path, expected))}`,
    quote: `the call had ${listed(off, ({ path, actual }) => show(path, actual))}`,
    turn: call.turn,
  };
}

function missing(tool: ExpectedTool, calls: SeenCall[], scene: Scene): Mismatch {
  const which = calls.some((call) => call.name === tool.name) ? 'another' : 'a';
  return { reason: `missing ${which} call to ${describeCall(tool, scene)}` };
}

function unexpected(calls: SeenCall[], expected: ExpectedTool[], scene: Scene): Mismatch {
  const count = counted(calls.length, 'unexpected call');
  return {
    reason: expected.length === 0 ? `${count} where none was expected` : count,
    quote: `the agent called ${listed(calls, (call) => describeCall(call, scene))}`,
    turn: calls[0]?.turn,
  };
}

/** For lists that already pair one to one. */
function outOfOrder(expected: ExpectedTool[], calls: SeenCall[], scene: Scene): Mismatch[] {
  for (const [index, tool] of expected.entries()) {
    const call = calls[index];
    if (!call || fits(tool, call)) continue;
    const reason = `wrong order: expected call ${index + 1} to be ${describeCall(tool, scene)}`;
    return [{ reason, quote: `it was ${describeCall(call, scene)}`, turn: call.turn }];
  }
  return [];
}
