import picomatch from 'picomatch';
import type * as z from 'zod/mini';
import type { ToolCall } from '../../core/attempt.js';
import { asObject, isContainer, isObject } from '../../core/json.js';
import { adviseOn, optional, section } from '../../schema/collections.js';
import { expectedValue, MISNAMED_ARGS, toolKeys } from '../../schema/expected.js';
import { flag } from '../../schema/values.js';
import { opening } from '../../text/excerpt.js';
import type { Purpose } from '../../text/matching.js';
import type { CheckContext, Finding, Need } from '../check.js';
import { type Difference, findDifferences } from '../matchers.js';
import { describeValue } from '../phrasing.js';

export const expectedTool = section(
  {
    ...toolKeys,
    result: optional(expectedValue, 'What the tool must return: a value, a subset or matchers.'),
    failed: optional(flag, 'false: the call must succeed. true: the tool must refuse it.'),
  },
  { shorthand: 'name', refused: { ...MISNAMED_ARGS, ...adviseOn(['output', 'returns'], 'is not a key. Use result.') } },
);

export type ExpectedTool = z.output<typeof expectedTool>;

export interface SeenCall extends ToolCall {
  turn: number;
}

/** A tool's name is no path: `*` crosses `/` and `.`, and `!` is a letter like any other. */
const GLOB_OPTIONS = { bash: true, dot: true, flags: 'is', nonegate: true, windows: false };
const matchers = new Map<string, (name: string) => boolean>();

export function matchesGlob(name: string, glob: string): boolean {
  const matcher = matchers.get(glob) ?? picomatch(glob, GLOB_OPTIONS);
  matchers.set(glob, matcher);
  return matcher(name);
}

export function listSeenCalls({ turns }: CheckContext): SeenCall[] {
  return turns.flatMap(({ tools_called, number }) => (tools_called ?? []).map((call) => ({ ...call, turn: number })));
}

export const TOOL_CALLS: Need = {
  isMet: ({ abilities }) => abilities.tools,
  refusal:
    'needs the tool calls, which this agent does not report: set "agent.reply.tools" to where they are in its reply, or "agent.traces: true"',
  advice:
    'a tool check needs an agent that reports its calls. Set agent.reply.tools, or validate and run will refuse the suite.',
};

/** A reply that is silent about tools does not prove that none was called. */
export function checkToolsReported({ turns }: CheckContext): Finding | undefined {
  const blind = turns.find((turn) => turn.tools_called === null || turn.trace_gap);
  if (!blind) return undefined;
  if (blind.trace_gap)
    return {
      status: 'error',
      reason: `the tool calls are not all known, since ${blind.trace_gap}`,
      turn: blind.number,
    };
  const fix = 'check "agent.reply.tools", or set "agent.omits_empty_tools: true" if the agent leaves out an empty list';
  return { status: 'error', reason: `the reply does not say which tools were called: ${fix}`, turn: blind.number };
}

export const listNames = ({ name }: Pick<ExpectedTool, 'name'>): string[] => [name].flat();

/** Arguments that a trace hides differ in nothing. `needsHiddenArguments` keeps that from deciding a check. */
export const findArgumentsOff = (
  { args = {} }: Pick<ExpectedTool, 'args'>,
  call: ToolCall,
  purpose?: Purpose,
): Difference[] => (call.args_hidden && call.args === null ? [] : findDifferences(args, asObject(call.args), purpose));

/** Arguments without names, such as broken JSON or a list, tell as little as none. */
export const needsHiddenArguments = ({ args = {} }: Pick<ExpectedTool, 'args'>, call: ToolCall): boolean =>
  (call.args_hidden === true || !isObject(call.args)) && Object.keys(args).length > 0;

export const reportHiddenArguments = ({ args }: ToolCall): Finding => ({
  status: 'error',
  reason:
    args === null
      ? `the trace hides the call's arguments: have the agent's tracing capture content, or remove "args" here`
      : `the reply does not give the call's arguments by name: have the agent report "args" as an object, or remove "args" here`,
});

/** Such as `start_return {"order":"1042"}`. */
export function describeCall(call: Pick<ExpectedTool, 'name'> & { args?: unknown }, context: CheckContext): string {
  const { args } = call;
  const shownName = opening(context.mask(listNames(call).join(' or ')));
  const hasArgs = isContainer(args) ? Object.keys(args).length > 0 : (args ?? '') !== '';
  return hasArgs ? `${shownName} ${describeValue(args, context)}` : shownName;
}
