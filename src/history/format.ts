import * as z from 'zod/mini';
import { FORMAT, type RunRecord, type RunSummary } from '../gate/record.js';
import { InvalidInput } from '../input/problem.js';
import type { AuditEntry, CaseChange } from './history.js';
import { auditShape, indexShape, runShape } from './shapes.js';

/** A run's file holds all that the index and the audit log say of it, so both can be built again. */
export interface StoredRun {
  record: RunRecord;
  changes: CaseChange[];
}

type Bytes = Uint8Array | undefined;

/** JSON with one row a line, which people can edit and git can store as a small difference. */
function encode(head: object, key: string, rows: object[]): string {
  const lines = rows.map((row) => `\n${JSON.stringify(row)}`).join(',');
  return `${JSON.stringify({ format: FORMAT, ...head }).slice(0, -1)},"${key}":[${lines}\n]}\n`;
}

export const encodeIndex = (runs: RunSummary[]): string => encode({}, 'runs', runs);
export const encodeAudit = (entries: AuditEntry[]): string => encode({}, 'entries', entries);

export function encodeRun({ record: { cases, ...head }, changes }: StoredRun): string {
  return encode({ ...head, case_changes: changes }, 'cases', cases);
}

const rebuilding = (key: string): string =>
  `Restore it, or write {"format":${FORMAT},"${key}":[]} in it to have it rebuilt from the run files.`;
const GIVING_UP_A_RUN = 'Restore it, or give up that run: delete the file, and its line in index.json.';

function damaged(file: string, fault: string, fix: string): InvalidInput {
  return new InvalidInput([{ file, message: `This history file ${fault}. ${fix}` }]);
}

export const missingRun = (file: string): InvalidInput => damaged(file, 'is missing', GIVING_UP_A_RUN);

const versioned = z.object({ format: z.int().check(z.positive()) });

function decode<Content>(bytes: Bytes, shape: z.ZodMiniType, file: string, fix: string): Content {
  if (bytes === undefined) throw damaged(file, 'is missing', fix);
  let content: unknown;
  try {
    content = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message would quote the file, and so perhaps an answer.
    throw damaged(file, 'is not valid JSON', fix);
  }
  const version = versioned.safeParse(content);
  if (version.success && version.data.format > FORMAT) {
    const fault = `has format ${version.data.format}, and this agent-gate reads format ${FORMAT}`;
    throw damaged(file, fault, 'Upgrade agent-gate.');
  }
  const issue = (version.error ?? shape.safeParse(content).error)?.issues[0];
  if (issue === undefined) return content as Content;
  throw damaged(file, `has the wrong shape at ${z.core.toDotPath(issue.path) || 'its top'}`, fix);
}

export function decodeIndex(bytes: Bytes, file: string): RunSummary[] {
  const { runs } = decode<{ runs: RunSummary[] }>(bytes, indexShape, file, rebuilding('runs'));
  const misplaced = runs.find(({ run }, position) => run <= (runs[position - 1]?.run ?? 0));
  if (misplaced) throw damaged(file, `lists run ${misplaced.run} twice or out of order`, rebuilding('runs'));
  return runs;
}

export function decodeAudit(bytes: Bytes, file: string): AuditEntry[] {
  return decode<{ entries: AuditEntry[] }>(bytes, auditShape, file, rebuilding('entries')).entries;
}

export function decodeRun(bytes: Bytes, file: string, run: number): StoredRun {
  type Content = RunRecord & { case_changes: CaseChange[] };
  const { case_changes: changes, ...record } = decode<Content>(bytes, runShape, file, GIVING_UP_A_RUN);
  if (record.run !== run) throw damaged(file, `holds run ${record.run}`, GIVING_UP_A_RUN);
  return { record, changes };
}
