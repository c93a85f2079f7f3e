import type { ExpectedTool } from '../../config/cases/schema.js';
import { isObject } from '../../core/json.js';
import type { NewChecks } from '../../scaffold/new-case.js';
import { hasContent, readList, readMapping, readText } from '../loose-values.js';
import { append, type Carry } from './carry.js';

const PATTERN = 'only a tool named in full can be expected';

const getToolName = (tool: string | ExpectedTool): string => (typeof tool === 'string' ? tool : String(tool.name));

function readToolNames(steps: unknown): string[] | undefined {
  const names = readList(steps).map((step) => readText(isObject(step) ? step.name : step));
  return names.length > 0 && names.every((name) => name !== undefined) ? names : undefined;
}

/** Takes the first call of that name out of the list. */
function claim(tools: (string | ExpectedTool)[], name: string): string | ExpectedTool | undefined {
  const index = tools.findIndex((tool) => getToolName(tool) === name);
  return index < 0 ? undefined : tools.splice(index, 1)[0];
}

/** Several assertions may describe the same call, which must not be expected twice. */
function include(checks: NewChecks, names: string[]): string | undefined {
  const unclaimed = [...(checks.expected_tools ?? [])];
  const added = names.filter((name) => claim(unclaimed, name) === undefined);
  if (checks.tool_match === 'ordered' && added.length > 0) return 'it is outside the exact sequence of tools';
  checks.expected_tools = [...(checks.expected_tools ?? []), ...added];
  checks.tool_match ??= 'includes';
  return undefined;
}

export const TOOL_ASSERTIONS: Record<string, Carry> = {
  'trajectory:tool-used'({ value }, { checks }) {
    const { min = 1, max, name, pattern } = readMapping(value);
    if (Number(max) === 0) return append(checks, 'forbidden_tools', [String(name ?? pattern)]);
    if (max !== undefined || Number(min) !== 1) return 'calls are not counted here';
    const names = readToolNames(value);
    return names ? include(checks, names) : PATTERN;
  },
  'not-trajectory:tool-used'({ value }, { checks }) {
    const { min = 1, max, pattern } = readMapping(value);
    const names = readToolNames(pattern ?? value);
    if (!names || max !== undefined || Number(min) !== 1) return 'calls are not counted here';
    return append(checks, 'forbidden_tools', names);
  },
  'trajectory:tool-sequence'({ value }, { checks, notes }) {
    const { steps = value, mode } = readMapping(value);
    const names = readToolNames(steps);
    if (!names) return PATTERN;
    if (mode === 'exact' && checks.tool_match !== 'ordered') {
      const earlier = checks.expected_tools ?? [];
      checks.expected_tools = names.map((name) => claim(earlier, name) ?? name);
      checks.tool_match = 'ordered';
      if (earlier.length > 0)
        notes.push(`dropped the call of ${earlier.map(getToolName).join(', ')}: it is outside the exact sequence`);
      return undefined;
    }
    if (names.length > 1) notes.push('trajectory:tool-sequence still expects each tool, but not their order');
    return include(checks, names);
  },
  'trajectory:tool-args-match'({ value }, { checks, notes }) {
    const { name, mode, ...rest } = readMapping(value);
    const args = readMapping(rest.args ?? rest.arguments);
    if (typeof name !== 'string' || !hasContent(args)) return 'it needs a name and a mapping of arguments';
    const described = (checks.expected_tools ?? []).filter((tool) => isObject(tool) && tool.name === name);
    const refusal = include(checks, [name, ...described.map(getToolName)]);
    if (refusal) return refusal;
    checks.expected_tools?.splice(checks.expected_tools.indexOf(name), 1, { name, args });
    if (mode === 'exact') notes.push(`${name} may now be called with more arguments than those listed`);
    return undefined;
  },
};
