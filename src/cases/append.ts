import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { writeFile as writeAtomically } from 'atomically';
import { InvalidInput } from '../input/problem.js';
import { readTextFile } from '../input/text-file.js';
import { appendedToDocument, newlineOf } from './appending/to-document.js';
import { rowFor } from './appending/to-table.js';
import type { NewCase } from './new-case.js';
import { parseCases } from './read.js';
import type { TestCase } from './test-case.js';

type Appender = (text: string, file: string, written: NewCase) => string[];

function withLine(text: string, line: string): string {
  const newline = newlineOf(text);
  return `${text}${text === '' || text.endsWith('\n') ? '' : newline}${line}${newline}`;
}

const toYaml: Appender = (text, _, written) => appendedToDocument(text, written, false);
const toLines: Appender = (text, _, written) => [withLine(text, JSON.stringify(written))];
const toTable: Appender = (text, file, written) => [withLine(text, rowFor(text, file, written))];

const APPENDERS = new Map<string, Appender>([
  ['.yml', toYaml],
  ['.yaml', toYaml],
  ['.json', (text, _, written) => appendedToDocument(text, written, true)],
  ['.jsonl', toLines],
  ['.ndjson', toLines],
  ['.csv', toTable],
  ['.tsv', toTable],
]);

const meaningOf = ({ file: _file, line: _line, ...meaning }: TestCase): string => JSON.stringify(meaning);

/**
 * Inserts the case into the file's text, and saves it only if the real reader then finds the earlier cases as they were
 * and one more that is the same as `expected`. Returns that case, in its place.
 */
export async function appendCase(path: string, file: string, written: NewCase, expected: TestCase): Promise<TestCase> {
  const refusal = (message: string): InvalidInput => new InvalidInput([{ file, message }]);
  const appender = APPENDERS.get(extname(path).toLowerCase());
  if (!appender) throw refusal(`A case file's name ends in one of ${[...APPENDERS.keys()].join(', ')}.`);
  const { mark, text } = existsSync(path) ? readExactly(path, file) : { mark: '', text: '' };
  const before = text.trim() === '' ? { cases: [], problems: [] } : await parseCases(text, file);
  if (before.problems.length > 0) {
    throw new InvalidInput([
      ...before.problems,
      { message: `Nothing was added. Mend ${file}, or name another with --file.` },
    ]);
  }

  for (const appended of appender(text, file, written)) {
    const { cases, problems } = await parseCases(appended, file);
    const added = cases.at(-1);
    const keepsOthers = cases.slice(0, -1).map(meaningOf).join() === before.cases.map(meaningOf).join();
    if (problems.length > 0 || !keepsOthers || !added) continue;
    if (meaningOf({ ...added, id: expected.id }) !== meaningOf(expected)) continue;
    try {
      mkdirSync(dirname(path), { recursive: true });
      await writeAtomically(path, mark + appended);
    } catch (error) {
      throw refusal(`Cannot be written: ${(error as Error).message}`);
    }
    return added;
  }
  throw refusal('The case cannot be added to this file without changing what it says. Name another file with --file.');
}

/** The text, and the byte-order mark to put back before it. */
function readExactly(path: string, file: string): { mark: string; text: string } {
  const text = readTextFile(path, file);
  return { mark: readFileSync(path, 'utf8').startsWith('\uFEFF') ? '\uFEFF' : '', text };
}
