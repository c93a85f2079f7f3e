import * as z from 'zod/mini';
import { InvalidInput } from '../core/errors.js';
import { writeJsonRows } from '../core/json.js';
import type { RunSummary } from '../core/run.js';
import { joinIntoBlocks } from '../text/pieces.js';
import { decodeSummary, encodeSummary, type SummaryRecord } from './record.js';
import { auditShape, indexShape, rowsShape } from './shapes.js';
import type { Lines } from './store.js';

/** The format number of the history's files. */
const FORMAT = 2;
/** GitHub warns of a file of 50 MB, and refuses one of 100 MB. */
const BYTES_A_FILE = 40 * 2 ** 20;

/** A case appears by its id alone, and a rule by its name: no question, criterion, answer or value. */
export interface AuditEntry {
  time: string;
  action: 'ran' | 'accepted' | 'added' | 'changed' | 'removed' | 'loosened';
  actor: string;
  version: string;
  commit: string | null;
  run: number;
  case?: string;
  rule?: string;
  verdict?: string;
  reason?: string;
}

export interface CaseChange {
  action: 'added' | 'changed' | 'removed';
  id: string;
  /** The author of the commit that did it, or `unknown`. */
  author: string;
  commit: string | null;
}

type Bytes = Uint8Array | undefined;

export const encodeFile = (head: object, key: string, rows: object[]): Iterable<string> =>
  joinIntoBlocks(writeJsonRows({ format: FORMAT, ...head }, key, rows));

export const encodeIndex = (runs: RunSummary[]): Iterable<string> => encodeFile({}, 'runs', runs.map(encodeSummary));
export const encodeAudit = (entries: AuditEntry[]): Iterable<string> => encodeFile({}, 'entries', entries);
export const encodeRows = (rows: object[]): Iterable<string> => encodeFile({ count: rows.length }, 'rows', rows);

/** As many lists as it takes for each to fit a file. */
export function splitRows<Row>(rows: Row[]): Row[][] {
  const parts: Row[][] = [];
  let bytes = 0;
  for (const row of rows) {
    const size = measureJson(row);
    if (parts.length === 0 || bytes + size > BYTES_A_FILE) {
      parts.push([]);
      bytes = 0;
    }
    parts.at(-1)?.push(row);
    bytes += size;
  }
  return parts;
}

/** About as many bytes as the value takes in JSON, found without writing it. */
export function measureJson(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value) + 3;
  if (typeof value !== 'object' || value === null) return value === undefined ? 0 : 8;
  let bytes = 2;
  for (const key in value) bytes += key.length + measureJson((value as Record<string, unknown>)[key]);
  return bytes;
}

const GIVING_UP_A_RUN = 'Restore it, or give up that run: delete its file under runs/, and index.json.';

export function refuseDamaged(file: string, fault: string, fix = GIVING_UP_A_RUN): InvalidInput {
  return new InvalidInput([{ file, message: `This history file ${fault}. ${fix}` }]);
}

export const refuseMissingFile = (file: string): InvalidInput => refuseDamaged(file, 'is missing');

const versioned = z.object({ format: z.int().check(z.positive()) });

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the file, and so perhaps an answer.
    return undefined;
  }
}

/** The content, or what is wrong with it. Only a newer format throws. */
function decode<Content>(bytes: Bytes, shape: z.ZodMiniType, file: string): Content | InvalidInput {
  // The decoder drops a byte order mark.
  const content = bytes && parse(new TextDecoder().decode(bytes));
  if (content === undefined) return refuseDamaged(file, 'is not valid JSON');
  const version = versioned.safeParse(content);
  if (version.success) refuseNewer(version.data.format, file);
  const issue = (version.error ?? shape.safeParse(content).error)?.issues[0];
  return issue ? refuseShape(file, issue.path) : (content as Content);
}

function refuseNewer(format: number, file: string): void {
  if (format > FORMAT)
    throw refuseDamaged(
      file,
      `has format ${format}, and this agent-gate reads format ${FORMAT}`,
      'Upgrade agent-gate.',
    );
}

export const refuseShape = (file: string, path: PropertyKey[]): InvalidInput =>
  refuseDamaged(file, `has the wrong shape at ${z.core.toDotPath(path) || 'its top'}`);

/** Empty for one that is damaged or missing, so that it is rebuilt from the run files. */
export function decodeIndex(bytes: Bytes, file: string): RunSummary[] {
  const index = decode<{ runs: SummaryRecord[] }>(bytes, indexShape, file);
  if (index instanceof InvalidInput) return [];
  const isInOrder = index.runs.every(({ run }, position) => run > (index.runs[position - 1]?.run ?? 0));
  return isInOrder ? index.runs.map(decodeSummary) : [];
}

/** Empty for one that is damaged or missing, as with the index. */
export function decodeAudit(bytes: Bytes, file: string): AuditEntry[] {
  const audit = decode<{ entries: AuditEntry[] }>(bytes, auditShape, file);
  return audit instanceof InvalidInput ? [] : audit.entries;
}

/** One of an agent's files, ready to be read. */
export interface OpenFile {
  lines: Lines | undefined;
  /** Its name as a message shows it. */
  place: string;
}

/**
 * Hands over each row from its own line as the lines arrive, and returns the head. From the first line that is not a
 * whole row, as in a file that someone has reformatted, the rest is read together with the head.
 */
export async function decodeFile<Head extends { format: number }>(
  { lines, place }: OpenFile,
  [key, shape]: [string, z.ZodMiniType],
  add: (row: unknown, format: number) => void,
): Promise<Head> {
  if (lines === undefined) throw refuseMissingFile(place);
  const rest: string[] = [];
  let format = 0;
  for await (const line of lines) {
    if (rest.length === 0 && line.endsWith(`,"${key}":[`)) format = Number(/^\{"format":(\d+),/.exec(line)?.[1] ?? 0);
    refuseNewer(format, place);
    const row = rest.length === 1 && format > 0 ? parse(line.replace(/,$/, '')) : undefined;
    if (row === undefined) rest.push(line);
    else add(row, format);
  }
  const head = decode<Head & Record<string, unknown[]>>(Buffer.from(rest.join('\n')), shape, place);
  if (head instanceof InvalidInput) throw head;
  for (const row of head[key] ?? []) add(row, head.format);
  return head;
}

/** Reads a file of `encodeRows`. */
export async function decodeRows(file: OpenFile, add: (row: unknown, format: number) => void): Promise<void> {
  let seen = 0;
  const { count } = await decodeFile<{ format: number; count: number }>(file, ['rows', rowsShape], (row, format) => {
    seen += 1;
    add(row, format);
  });
  if (seen !== count) throw refuseDamaged(file.place, `holds ${seen} of its ${count} rows`);
}
