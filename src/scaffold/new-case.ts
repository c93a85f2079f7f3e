import { stringify } from 'yaml';
import type { ExpectedTool } from '../config/cases/schema.js';

/** Checks as they are spelled in a file, before the reader has made lists and numbers of them. */
export interface NewChecks {
  must_contain?: (string | string[])[];
  must_not_contain?: string[];
  must_match?: string[];
  must_not_match?: string[];
  json_schema?: Record<string, unknown>;
  passes_if?: string[];
  rubric?: string[];
  retrieval_rubric?: string[];
  expected_output?: string;
  match?: 'exact';
  context?: string[];
  expected_tools?: (string | ExpectedTool)[];
  tool_match?: 'ordered' | 'includes';
  ignore_tools?: string[];
  forbidden_tools?: string[];
  agent_role?: string;
  max_latency?: string;
  max_cost?: string;
  skip?: string[];
}

export interface NewTurn extends NewChecks {
  input: string;
}

export interface NewCase extends NewChecks {
  id?: string;
  prior_messages?: { role: string; content: string }[];
  simulated_user?: { goal: string; persona?: string; max_turns?: number };
  input?: string;
  turns?: (string | NewTurn)[];
  attachments?: string[];
  tool_results?: Record<string, unknown>;
  fields?: Record<string, unknown>;
  tags?: string[];
  critical?: boolean;
  known_failure?: string;
  ask_once?: boolean;
}

/** Leaves out what was not supplied. An empty `expected_tools` stays: it means that no tool may be called. */
export function omitEmpty<T extends object>(written: T): T {
  const isEmpty = (value: unknown): boolean => typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  const entries = Object.entries(written).filter(
    ([key, value]) => value !== undefined && (key === 'expected_tools' || !isEmpty(value)),
  );
  return Object.fromEntries(entries) as T;
}

/** The shortest way to write these turns: one turn is a plain `input`, and a turn without checks is its text. */
export function writeTurns(turns: NewTurn[]): NewCase {
  const written = turns.map(omitEmpty);
  if (written.length === 1) return { ...written[0] };
  return { turns: written.map((turn) => (Object.keys(turn).length === 1 ? turn.input : turn)) };
}

/** A block cannot hold these, or holds them only where the next line of the file could change them. */
const UNFIT_FOR_A_BLOCK = /^\s|[^\S ]\s$|[^\S\n]\n?$|[\r\u0085\u2028\u2029\uFEFF]/;

function needsQuotes(value: unknown): boolean {
  if (typeof value === 'string') return UNFIT_FOR_A_BLOCK.test(value);
  return typeof value === 'object' && Object.values(value ?? {}).some(needsQuotes);
}

/** One item of a YAML list, which any YAML reader takes as the same text. */
export function writeCaseYaml(written: NewCase): string {
  return stringify([written], {
    lineWidth: 0,
    compat: 'yaml-1.1',
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
    ...(needsQuotes(written) && { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' }),
  });
}

export const writeCasesYaml = (cases: NewCase[]): string => cases.map(writeCaseYaml).join('\n');
