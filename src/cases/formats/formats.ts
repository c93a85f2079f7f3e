import { extname } from 'node:path';
import type { Problem } from '../../input/problem.js';
import type { Tree } from '../../input/tree.js';
import { readJsonLines, readWholeFile } from './documents.js';

/** One tree a case, not yet validated. */
export interface CaseTrees {
  trees: Tree[];
  problems: Problem[];
}

/** A format may stop reading once it has `enough` cases, which is more than the suite may hold. */
export type Format = (text: string, file: string, enough: number) => CaseTrees | Promise<CaseTrees>;

const readRows: Format = async (...source) => (await import('./rows.js')).readRows(...source);

const FORMATS: Record<`.${string}`, Format> = {
  '.yml': readWholeFile('YAML'),
  '.yaml': readWholeFile('YAML'),
  '.json': readWholeFile('JSON'),
  '.jsonl': readJsonLines,
  '.ndjson': readJsonLines,
  '.csv': readRows,
  '.tsv': readRows,
};

export function formatOf(file: string): Format | undefined {
  return FORMATS[extname(file).toLowerCase() as `.${string}`];
}

export function unsupportedFile(file: string): Problem {
  const fix = /\.(xls[xmb]?|ods|numbers)$/i.test(file)
    ? 'Save the sheet as "CSV UTF-8" under the same name.'
    : `Case files end in ${Object.keys(FORMATS).join(', ')}. Rename it, or move it out of the cases.`;
  return { file, message: `Cases cannot be read from this kind of file. ${fix}` };
}
