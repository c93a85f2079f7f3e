import type { NewChecks, NewTurn } from '../new-case.js';
import { parseLiteral } from './literal.js';
import { hasContent, listOf, type Mapping, textsOf, toolOf } from './loose-values.js';

/** One of another tool's cases in our terms. Without turns it is left out, and its notes say why. */
export interface Draft {
  name?: string;
  turns: NewTurn[];
  checks: NewChecks;
  fields?: Mapping;
  tags?: string[];
  /** What did not carry over, or changed on the way. */
  notes: string[];
}

export interface Source {
  /** The items of a list, the rows of a table, or the file's one mapping. */
  records: unknown[];
  path: string;
  cwd: string;
  inputVar?: string;
}

export interface Importer {
  tool: string;
  /** Given every key that any record has, in snake case. */
  recognises(keys: Set<string>): boolean;
  /** `notes` takes what concerns no one case. */
  convert(source: Source, notes: string[]): Draft[];
}

export const leftOut = (reason: string, name?: string): Draft => ({ name, turns: [], checks: {}, notes: [reason] });

/** Notes the keys that record what some earlier run did, and keeps all others as `fields`. */
export function keepRest(rest: Mapping, filledByRun: string[], notes: string[]): Mapping {
  const keys = Object.keys(rest).filter((key) => key !== '' && hasContent(rest[key]));
  const dropped = keys.filter((key) => filledByRun.includes(key));
  const kept = keys.filter((key) => !filledByRun.includes(key));
  if (dropped.length > 0) notes.push(`dropped ${dropped.join(', ')}: each run observes that afresh`);
  if (kept.length > 0) notes.push(`kept ${kept.join(', ')} under fields, where no check reads it`);
  return Object.fromEntries(kept.map((key) => [key, rest[key]]));
}

/** Undefined when not supplied, which differs from an empty list: no calls. */
export function expectedTools(value: unknown, notes: string[], separator?: string): NewChecks['expected_tools'] {
  if (value === undefined) return undefined;
  const tools = listOf(value, separator).map(toolOf);
  const isName = (tool: unknown): boolean => typeof tool !== 'string' || !/[[{(]/.test(tool);
  if (tools.every((tool) => tool !== undefined) && tools.every(isName)) return tools;
  notes.push('dropped the expected tools: one of them has no name that can be read');
  return undefined;
}

export function contextOf(value: unknown, notes: string[], separator?: string): string[] {
  const isBrokenList = typeof value === 'string' && /^\[\s*["'“”‘’]/.test(value) && !parseLiteral(value);
  if (isBrokenList) notes.push('dropped the context: its list cannot be read. Check its quotes and brackets');
  return isBrokenList ? [] : textsOf(value, separator);
}

/** For tools that compare the whole sequence of calls. */
export function inOrder(tools: NewChecks['expected_tools']): NewChecks {
  return { expected_tools: tools, tool_match: (tools?.length ?? 0) > 1 ? 'ordered' : undefined };
}
