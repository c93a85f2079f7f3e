import type * as z from 'zod/mini';
import type { Problem } from './problem.js';
import { MAX_PROBLEMS } from './problem-list.js';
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
  const issues = result.error?.issues.slice(0, MAX_PROBLEMS + 1) ?? [];
  return { data: result.data, problems: issues.map((issue) => problemOf(issue, written)) };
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
