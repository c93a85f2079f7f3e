import { resolve } from 'node:path';
import { CRITERION_KEYS, type LabelledAnswer, labelledSchema } from '../checks/labelled-answer.js';
import { InvalidInput, type Problem } from '../core/errors.js';
import { nearestWord, shownPath } from '../text/words.js';
import { readFileTrees } from './cases/read.js';
import { findEntry, type Tree } from './files/tree.js';
import { ProblemList, validate } from './files/validate.js';
import type { SettingsFile } from './settings/settings.js';

const MAX_ROWS = 10_000;
/** Each is paid for again in every call of its check. */
const MAX_EXAMPLES = 20;

interface LabelledFile {
  file: string;
  rows: (LabelledAnswer & { line: number })[];
  /** How many rows are still waiting for a label. */
  unlabelled: number;
  problems: Problem[];
}

/** Labelled answers, in any format that cases come in. */
export async function readLabelledFile(path: string, cwd: string): Promise<LabelledFile> {
  const file = shownPath(path, cwd);
  const content = await readFileTrees(path, file, MAX_ROWS + 1);
  if (content.trees.length > MAX_ROWS) {
    throw new InvalidInput([{ file, message: 'This file is past the limit of 10,000 rows. Split it into several.' }]);
  }
  const labelled = content.trees.filter((tree) => !awaitsLabel(tree));
  const problems = new ProblemList(content.problems);
  const rows = labelled.flatMap((tree) => {
    if (problems.isFull) return [];
    const read = validate(labelledSchema, { file, tree, subject: 'A row' });
    problems.add(read.problems);
    return read.data ? { ...read.data, line: tree.line } : [];
  });
  if (labelled.length === 0 && content.problems.length === 0) {
    problems.add([{ file, message: 'No row has a label. Give each answer one under "label": met or not_met.' }]);
  }
  return { file, rows, unlabelled: content.trees.length - labelled.length, problems: problems.inLineOrder() };
}

/** A label under a misspelt key is a fault to report, and not a blank to pass over. */
function awaitsLabel(tree: Tree): boolean {
  if (tree.kind !== 'mapping') return false;
  const label = findEntry(tree, 'label')?.value;
  if (label) return label.kind === 'scalar' && /^\s*(null|~|nan|<na>)?\s*$/i.test(label.text ?? '');
  return ![...tree.entries.keys()].some((key) => nearestWord(key, ['label']));
}

/** The rows of `judge.examples`, whether they are written there or in files. */
export async function readExamples(
  { settings, folder, unset, problemAt }: SettingsFile,
  cwd: string,
): Promise<{ examples: LabelledAnswer[]; problems: Problem[] }> {
  const examples: LabelledAnswer[] = [];
  const problems: Problem[] = [];
  const isUndecided = unset.some(({ path }) => path[0] === 'judge' && path[1] === 'examples');
  for (const item of isUndecided ? [] : (settings?.judge?.examples ?? [])) {
    if (typeof item !== 'string') {
      examples.push(item);
      continue;
    }
    const read = await readLabelledFile(resolve(folder, item), cwd);
    examples.push(...read.rows.map(({ line: _, ...row }) => row));
    problems.push(...read.problems);
  }
  for (const key of CRITERION_KEYS) {
    const count = examples.filter((row) => key in row).length;
    const message = `judge.examples has ${count} rows with ${key}, and the limit is ${MAX_EXAMPLES}, since each is sent with every such judge call. Keep the most telling.`;
    if (count > MAX_EXAMPLES) problems.push(problemAt(['judge', 'examples'], message));
  }
  return { examples, problems };
}
