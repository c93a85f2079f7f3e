import { isObject, type JsonObject } from '../core/json.js';
import type { NewCase, NewChecks, NewTurn } from '../scaffold/new-case.js';
import { foldText } from '../text/matching.js';
import type { Mapped } from './dataset/columns.js';
import { hasContent, readList, readTool } from './loose-values.js';

/** One of another tool's cases in our terms. Without turns or a simulated user it is left out, and its notes say why. */
export interface Draft {
  name?: string;
  /** The tool that it came from, where one reader serves several. */
  tool?: string;
  prior?: NewCase['prior_messages'];
  turns: NewTurn[];
  /** Paths from the imported file. */
  attachments?: string[];
  simulated?: NewCase['simulated_user'];
  /** The answer that a list of messages ends with. */
  reply?: string;
  checks: NewChecks;
  fields?: JsonObject;
  tags?: string[];
  /** What did not carry over, or changed on the way. */
  notes: string[];
  /** A check of the source was dropped. */
  hasLosses?: boolean;
  /** The columns that no check reads, as `--map` takes them. */
  unread?: string[];
}

export interface Source {
  /** The items of a list, the rows of a table, or the file's one mapping. */
  records: unknown[];
  path: string;
  cwd: string;
  /** What `FILE:FUNCTION` is relative to. */
  settingsFolder: string;
  /** A CSV file or a workbook, where every value is text. */
  isTable: boolean;
  /** A table or JSON Lines. */
  isRows: boolean;
  inputVar?: string;
  maps: Mapped[];
  /** The file for code, as the user named it. */
  code?: string;
}

export interface Importer {
  tool: string;
  /** Given every key that any record has, in snake case. */
  recognises(keys: Set<string>): boolean;
  /** `notes` takes what concerns no one case. */
  convert(source: Source, notes: string[]): Draft[] | Promise<Draft[]>;
}

export const leaveOut = (reason: string, name?: string): Draft => ({ name, turns: [], checks: {}, notes: [reason] });

/** Undefined when not supplied, which differs from an empty list: no calls. */
export function readExpectedTools(value: unknown, notes: string[]): NewChecks['expected_tools'] {
  if (value === undefined) return undefined;
  if (typeof value === 'string' && /^(none|n\/a|-)$/i.test(value.trim())) {
    return /^none$/i.test(value.trim()) ? [] : undefined;
  }
  // A tool's name holds none of these marks.
  const items = readList(value, /[,;|\n]|->|→/);
  if (items.some((item) => isObject(item) && hasContent(item.output))) {
    notes.push("dropped the expected tools' output: only names and arguments are checked");
  }
  const tools = items.map(readTool);
  const isName = (tool: unknown): boolean => typeof tool !== 'string' || !/[[{(]/.test(tool);
  if (tools.every((tool) => tool !== undefined) && tools.every(isName)) return tools;
  notes.push('dropped the expected tools: one of them has no name that can be read');
  return undefined;
}

/** For tools that compare the whole sequence of calls. */
export function inOrder(tools: NewChecks['expected_tools']): NewChecks {
  return { expected_tools: tools, tool_match: (tools?.length ?? 0) > 1 ? 'ordered' : undefined };
}

const MAX_LENGTH = 60;

/** A name as an id that is easy to type after `--case`. */
export function toSlug(name: string): string {
  if (/^\w[\w.-]*$/.test(name) && name.length <= MAX_LENGTH) return name;
  const lastPart = /^\S+$/.test(name) ? (name.split('/').at(-1) ?? name) : name;
  const words = lastPart.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
  return [...words.join('-')].slice(0, MAX_LENGTH).join('').replace(/-$/, '');
}

/** Hands out each id once. `taken` maps the suite's ids to their questions, so a case imported again keeps its id. */
export function createIdGenerator(taken: Map<string, string>): (wanted: string, question: string) => string {
  const given = new Set<string>();
  const lastSuffix = new Map<string, number>();
  return (wanted, question) => {
    let id = wanted;
    while (given.has(id) || (taken.get(id) ?? question) !== question) {
      const suffix = (lastSuffix.get(wanted) ?? 1) + 1;
      lastSuffix.set(wanted, suffix);
      id = `${wanted}-${suffix}`;
    }
    given.add(id);
    return id;
  };
}

/** Drops each phrase that normalized text would fold to nothing: it would be found in every answer. */
export function withoutBlanks<Checks extends NewChecks>(checks: Checks, notes: string[]): Checks {
  const keeps = (phrase: string): boolean => {
    const isBlank = foldText(phrase).trim() === '';
    if (isBlank) notes.push(`dropped the check for ${JSON.stringify(phrase)}: matching ignores all of it`);
    return !isBlank;
  };
  return {
    ...checks,
    ...(checks.must_contain && {
      must_contain: checks.must_contain.filter((options) => [options].flat().every(keeps)),
    }),
    ...(checks.must_not_contain && { must_not_contain: checks.must_not_contain.filter(keeps) }),
    ...(checks.context && { context: checks.context.filter(keeps) }),
    ...(checks.expected_output && !keeps(checks.expected_output) && { expected_output: undefined, match: undefined }),
  };
}
