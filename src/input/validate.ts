import type * as z from 'zod/mini';
import type { Problem } from './problem.js';
import { quoted } from './spelling.js';
import { describePath, locate, plainValue, type Tree, type TreePath } from './tree.js';
import type { Reader } from './values.js';

interface Written {
  file: string;
  tree: Tree;
  /** What to call the whole tree in a message. */
  subject: string;
}

/** Reads a tree by a schema, and places each fault at its line. */
export function validate<T>(
  schema: Reader<T>,
  written: Written,
  value: unknown = plainValue(written.tree),
): { data: T | undefined; problems: Problem[] } {
  const result = schema.safeParse(value);
  return { data: result.data, problems: result.error?.issues.map((issue) => problemOf(issue, written)) ?? [] };
}

function problemOf(issue: z.core.$ZodIssue, { file, tree, subject }: Written): Problem {
  const { line, value, path } = locate(tree, issue.path as TreePath);
  if (issue.code === 'unrecognized_keys') return { file, line, message: issue.message };

  const message = `${describePath(path) || subject} ${issue.message}`;
  // In a table the key is in the header, above the row.
  const valueLine = line < tree.line ? value.line : line;
  if (issue.code !== 'custom' || !issue.params?.quotable) return { file, line: valueLine, message };
  // The tree holds ${NAME} as written, so this shows no variable's value.
  const found = value.kind === 'scalar' ? `; found ${quoted(String(value.text))}` : '';
  return { file, line: valueLine, message: `${message}${found}.` };
}

/** One file's problems from top to bottom. A faulty header or anchor is met many times and listed once. */
export function inLineOrder(problems: Problem[]): Problem[] {
  const distinct = new Map(problems.map((problem) => [`${problem.line} ${problem.message}`, problem]));
  return [...distinct.values()].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}
