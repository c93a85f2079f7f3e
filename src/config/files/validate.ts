import type * as z from 'zod/mini';
import { MAX_PROBLEMS, type Problem } from '../../core/errors.js';
import type { Reader } from '../../schema/values.js';
import { quoteInput } from '../../text/words.js';
import { describePath, locate, plainValue, type Tree, type TreePath } from './tree.js';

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
  return { data: result.data, problems: issues.map((issue) => toProblem(issue, written)) };
}

function toProblem(issue: z.core.$ZodIssue, { file, tree, subject }: Written): Problem {
  const { line, value, path } = locate(tree, issue.path as TreePath);
  if (issue.code === 'unrecognized_keys') return { file, line, message: issue.message };

  const message = `${describePath(path) || subject} ${issue.message}`;
  // In a table the key is in the header, above the row.
  const valueLine = line < tree.line ? value.line : line;
  if (issue.code !== 'custom' || !issue.params?.quotable) return { file, line: valueLine, message };
  // The tree holds ${NAME} as written, so this shows no variable's value.
  const found = value.kind === 'scalar' ? `; found ${quoteInput(String(value.text))}` : '';
  return { file, line: valueLine, message: `${message}${found}.` };
}

const TOO_MANY = 'This file has more than 1,000 problems. Fix those above, or check that it is the right file.';

/** One file's problems. A faulty header or anchor is met many times and listed once. */
export class ProblemList {
  private readonly distinct = new Map<string, Problem>();

  constructor(problems: Problem[] = []) {
    this.add(problems);
  }

  get isFull(): boolean {
    return this.distinct.size > MAX_PROBLEMS;
  }

  add(problems: Problem[]): void {
    for (const problem of problems) if (!this.isFull) this.distinct.set(`${problem.line} ${problem.message}`, problem);
  }

  inLineOrder(): Problem[] {
    const getLine = ({ line = Number.MAX_SAFE_INTEGER }: Problem): number => line;
    const sorted = [...this.distinct.values()].sort((a, b) => getLine(a) - getLine(b));
    return sorted.map((problem, index) => (index < MAX_PROBLEMS ? problem : { file: problem.file, message: TOO_MANY }));
  }
}

/** A row's number alone does not say where it is in a workbook of several sheets. */
export const inSheet = (problems: Problem[], sheet: string | undefined): Problem[] =>
  problems.map((problem) =>
    sheet === undefined ? problem : { ...problem, message: `In the sheet ${quoteInput(sheet)}: ${problem.message}` },
  );
