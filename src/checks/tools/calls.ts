import picomatch from 'picomatch';
import type { ToolCall } from '../../protocols/observation.js';
import { opening } from '../../text/excerpt.js';
import { isContainer } from '../../text/template.js';
import type { Setup } from '../check.js';
import type { Finding } from '../plan.js';
import type { Scene } from '../scene.js';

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

export function callsIn({ turns }: Scene): SeenCall[] {
  return turns.flatMap(({ tools_called, number }) => (tools_called ?? []).map((call) => ({ ...call, turn: number })));
}

export function refuseWithoutTools({ abilities }: Setup): string | undefined {
  return abilities.tools
    ? undefined
    : 'needs the tool calls, which this agent does not report: set "agent.reply.tools" to where they are in its reply';
}

/** A reply that is silent about tools does not prove that none was called. */
export function unreportedTools({ turns }: Scene): Finding | undefined {
  const blind = turns.find((turn) => turn.tools_called === null);
  if (!blind) return undefined;
  const fix = 'check "agent.reply.tools", or set "agent.omits_empty_tools: true" if the agent leaves out an empty list';
  return { status: 'error', reason: `the reply does not say which tools were called: ${fix}`, turn: blind.number };
}

/** Such as `start_return {"order":"1042"}`. */
export function describeCall({ name, args }: { name: string; args?: unknown }, scene: Scene): string {
  const shownName = opening(scene.mask(name));
  const hasArgs = isContainer(args) ? Object.keys(args).length > 0 : (args ?? '') !== '';
  return hasArgs ? `${shownName} ${describeValue(args, scene)}` : shownName;
}

export function describeValue(value: unknown, { mask }: Scene): string {
  return opening(mask(JSON.stringify(value)));
}
