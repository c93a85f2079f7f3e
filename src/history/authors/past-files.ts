import { createHash } from 'node:crypto';
import type { Environment } from '../../config/settings/settings.js';
import type { Problem } from '../../core/errors.js';
import type { ObjectReader } from '../../io/git/git.js';
import type { CaseChange } from '../format.js';

const MAX_PARSED_BYTES = 8 * 1024 * 1024;
/** A cancelled job has only seconds in which to record. */
const MAX_WHEN_CANCELLED = 256 * 1024;

export interface CaseVersion {
  id: string;
  /** Relative to `cwd`. */
  file: string;
  line: number;
  fingerprint: string;
  known_failure?: string;
}

/** A case as it is now, or as it last was if it is removed. */
export interface CaseDifference {
  action: CaseChange['action'];
  version: CaseVersion;
}

export interface Surroundings {
  /** Reads a case file as some commit had it. */
  parseCases(text: string, file: string): Promise<{ cases: CaseVersion[]; problems: Problem[] }>;
  cwd: string;
  env: Environment;
  /** Once it has fired, the search for authors is kept short. */
  signal?: AbortSignal;
}

/** A case file as some commit had it. */
export interface PastFile {
  cases: Map<string, CaseVersion>;
  /** It had errors, so a case that is not found may still have been in it. */
  isBroken: boolean;
}

/** Takes a blob's id or `COMMIT:PATH`, or undefined for no file. Rejects when git fails or too much has been parsed. */
export type ReadPast = (object: string | undefined, path: string) => Promise<PastFile>;

const NO_FILE: PastFile = { cases: new Map(), isBroken: false };

export function openPastFiles(objects: ObjectReader, { parseCases, signal }: Surroundings): ReadPast {
  const byObject = new Map<string, PastFile>();
  const byContent = new Map<string, PastFile>();
  let parsedBytes = 0;

  async function parse(bytes: Buffer, path: string): Promise<PastFile> {
    parsedBytes += bytes.length;
    if (parsedBytes > (signal?.aborted ? MAX_WHEN_CANCELLED : MAX_PARSED_BYTES))
      throw new Error('Too many versions of the case files to look through.');
    const { cases, problems } = await parseCases(new TextDecoder().decode(bytes), path);
    return { cases: new Map(cases.map((found) => [found.id, found])), isBroken: problems.length > 0 };
  }

  return async (object, path) => {
    if (object === undefined) return NO_FILE;
    const known = byObject.get(object);
    if (known) return known;
    const bytes = await objects.read(object);
    if (!bytes && !object.includes(':')) throw new Error(`This clone lacks a version of ${path}.`);
    const content = createHash('sha256')
      .update(bytes ?? '')
      .digest('hex');
    const file = bytes?.length ? (byContent.get(content) ?? (await parse(bytes, path))) : NO_FILE;
    byContent.set(content, file);
    byObject.set(object, file);
    return file;
  };
}
