import * as z from 'zod/mini';
import { InvalidInput } from '../model/errors.js';
import {
  decodeRun,
  decodeSummary,
  encodeRun,
  encodeSummary,
  FORMAT,
  type RunRecord,
  type SummaryRecord,
} from '../model/record.js';
import type { Run, RunSummary } from '../model/run.js';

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

/** A run's file holds all that the index and the audit log say of it, so both can be built again. */
export interface StoredRun {
  record: Run;
  changes: CaseChange[];
}

type Bytes = Uint8Array | undefined;

/** JSON with one row a line, which people can edit and git can store as a small difference. */
function encode(head: object, key: string, rows: object[]): string {
  const lines = rows.map((row) => `\n${JSON.stringify(row)}`).join(',');
  return `${JSON.stringify({ format: FORMAT, ...head }).slice(0, -1)},"${key}":[${lines}\n]}\n`;
}

export const encodeIndex = (runs: RunSummary[]): string => encode({}, 'runs', runs.map(encodeSummary));
export const encodeAudit = (entries: AuditEntry[]): string => encode({}, 'entries', entries);

export function encodeRunFile({ record, changes }: StoredRun): string {
  const { cases, ...head } = encodeRun(record);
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
  const { runs } = decode<{ runs: SummaryRecord[] }>(bytes, indexShape, file, rebuilding('runs'));
  const misplaced = runs.find(({ run }, position) => run <= (runs[position - 1]?.run ?? 0));
  if (misplaced) throw damaged(file, `lists run ${misplaced.run} twice or out of order`, rebuilding('runs'));
  return runs.map(decodeSummary);
}

export function decodeAudit(bytes: Bytes, file: string): AuditEntry[] {
  return decode<{ entries: AuditEntry[] }>(bytes, auditShape, file, rebuilding('entries')).entries;
}

export function decodeRunFile(bytes: Bytes, file: string, run: number): StoredRun {
  type Content = RunRecord & { case_changes: CaseChange[] };
  const { case_changes: changes, ...record } = decode<Content>(bytes, runShape, file, GIVING_UP_A_RUN);
  if (record.run !== run) throw damaged(file, `holds run ${record.run}`, GIVING_UP_A_RUN);
  return { record: decodeRun(record), changes };
}

// What a reader relies on. Other keys may be there, and are kept.

const text = z.string();
const texts = z.array(text);
const count = z.number();
const amount = z.nullable(z.number());
const runNumber = z.int().check(z.positive());
const status = z.enum(['passed', 'failed', 'error', 'not_run', 'unscored']);

const summary = z.object({
  run: runNumber,
  version: text,
  kind: z.enum(['release', 'preview']),
  whole_suite: z.boolean(),
  complete: z.boolean(),
  verdict: z.enum(['passed', 'blocked', 'invalid', 'no_credits', 'incomplete', 'skipped']),
  reasons: texts,
  causes: texts,
  score: z.object({ passed: count, total: count, errors: count, not_run: count, unscored: count }),
  regressions: count,
  fixes: count,
  credits: z.object({ unit: text, estimate: z.object({ expected: amount, most: amount }), spent: amount }),
  commit: z.nullable(text),
  pull_request: amount,
  environment: z.nullable(text),
  deployment: z.nullable(text),
  deployed_at: text,
  started_at: text,
  actor: text,
  accepted: z.nullable(text),
});

const caseResult = z.object({
  id: text,
  file: text,
  line: count,
  input: text,
  actual_output: z.nullable(text),
  status,
  change: text,
  outcomes: z.array(status),
  checks: z.array(z.object({ name: text, status: text, reason: text })),
  fingerprint: text,
  track: text,
});

const indexShape = z.object({ runs: z.array(summary) });

const runShape = z.extend(summary, {
  finished_at: text,
  score_line: text,
  warnings: texts,
  removed: texts,
  removed_passing: texts,
  case_changes: z.array(z.object({ action: text, id: text, author: text, commit: z.nullable(text) })),
  cases: z.array(caseResult),
});

const auditShape = z.object({
  entries: z.array(
    z.object({ time: text, action: text, actor: text, version: text, commit: z.nullable(text), run: runNumber }),
  ),
});
