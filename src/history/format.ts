import * as z from 'zod/mini';
import { InvalidInput } from '../core/errors.js';
import { writeJsonRows } from '../core/json.js';
import type { CaseResult, Run, RunSummary } from '../core/run.js';
import { createTextPool, joinIntoBlocks } from '../text/pieces.js';
import {
  type CaseRecord,
  decodeCase,
  decodeRun,
  decodeSummary,
  encodeRun,
  encodeSummary,
  FORMAT,
  type RunRecord,
  type SummaryRecord,
} from './record.js';
import type { Lines } from './store.js';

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

/** Makes a case smaller as soon as it is read, so that what is not wanted of a run is never all in memory. */
export type Trim = (result: CaseResult) => CaseResult;

const encode = (key: string, rows: object[]): string => [...writeJsonRows({ format: FORMAT }, key, rows)].join('');

export const encodeIndex = (runs: RunSummary[]): string => encode('runs', runs.map(encodeSummary));
export const encodeAudit = (entries: AuditEntry[]): string => encode('entries', entries);

export function encodeRunFile({ record, changes }: StoredRun): Iterable<string> {
  const { cases, ...head } = encodeRun(record);
  return joinIntoBlocks(writeJsonRows({ ...head, case_changes: changes }, 'cases', cases));
}

const rebuilding = (key: string): string =>
  `Restore it, or write {"format":${FORMAT},"${key}":[]} in it to have it rebuilt from the run files.`;
const GIVING_UP_A_RUN = 'Restore it, or give up that run: delete the file, and its line in index.json.';

function damaged(file: string, fault: string, fix: string): InvalidInput {
  return new InvalidInput([{ file, message: `This history file ${fault}. ${fix}` }]);
}

export const missingRun = (file: string): InvalidInput => damaged(file, 'is missing', GIVING_UP_A_RUN);

const versioned = z.object({ format: z.int().check(z.positive()) });

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the file, and so perhaps an answer.
    return undefined;
  }
}

function decode<Content>(text: string | undefined, shape: z.ZodMiniType, file: string, fix: string): Content {
  if (text === undefined) throw damaged(file, 'is missing', fix);
  const content = parse(text);
  if (content === undefined) throw damaged(file, 'is not valid JSON', fix);
  const version = versioned.safeParse(content);
  if (version.success && version.data.format > FORMAT) {
    const fault = `has format ${version.data.format}, and this agent-gate reads format ${FORMAT}`;
    throw damaged(file, fault, 'Upgrade agent-gate.');
  }
  const issue = (version.error ?? shape.safeParse(content).error)?.issues[0];
  if (issue === undefined) return content as Content;
  throw misshapen(file, issue.path, fix);
}

const misshapen = (file: string, path: PropertyKey[], fix: string): InvalidInput =>
  damaged(file, `has the wrong shape at ${z.core.toDotPath(path) || 'its top'}`, fix);

const toText = (bytes: Bytes): string | undefined => bytes && new TextDecoder().decode(bytes);

export function decodeIndex(bytes: Bytes, file: string): RunSummary[] {
  const { runs } = decode<{ runs: SummaryRecord[] }>(toText(bytes), indexShape, file, rebuilding('runs'));
  const misplaced = runs.find(({ run }, position) => run <= (runs[position - 1]?.run ?? 0));
  if (misplaced) throw damaged(file, `lists run ${misplaced.run} twice or out of order`, rebuilding('runs'));
  return runs.map(decodeSummary);
}

export function decodeAudit(bytes: Bytes, file: string): AuditEntry[] {
  return decode<{ entries: AuditEntry[] }>(toText(bytes), auditShape, file, rebuilding('entries')).entries;
}

type RunFile = RunRecord & { case_changes: CaseChange[] };

/**
 * Takes each case from its own line as the lines arrive. From the first line that is not a whole case, as in a file
 * that someone has reformatted, the rest is read together with the head.
 */
export async function decodeRunFile(
  lines: Lines | undefined,
  file: string,
  run: number,
  trim?: Trim,
): Promise<StoredRun> {
  if (lines === undefined) throw missingRun(file);
  const share = createTextPool();
  const cases: CaseResult[] = [];
  const add = (row: unknown): void => {
    const issue = caseResult.safeParse(row).error?.issues[0];
    if (issue) throw misshapen(file, ['cases', cases.length, ...issue.path], GIVING_UP_A_RUN);
    const result = decodeCase(row as CaseRecord);
    for (const turn of result.shown.turns) turn.retrieval_context &&= turn.retrieval_context.map(share);
    cases.push(trim ? trim(result) : result);
  };

  const rest: string[] = [];
  for await (const line of lines) {
    const isAtCase = rest.length === 1 && rest[0]?.startsWith(`{"format":${FORMAT},`) && rest[0].endsWith(',"cases":[');
    const row = isAtCase ? parse(line.replace(/,$/, '')) : undefined;
    if (row === undefined) rest.push(line);
    else add(row);
  }
  // By way of bytes, which drops a byte order mark.
  const text = toText(Buffer.from(rest.join('\n')));
  const { case_changes: changes, ...record } = decode<RunFile>(text, runShape, file, GIVING_UP_A_RUN);
  if (record.run !== run) throw damaged(file, `holds run ${record.run}`, GIVING_UP_A_RUN);
  for (const row of record.cases) add(row);
  return { record: decodeRun(record, cases), changes };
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
  kind: z.enum(['release', 'preview', 'monitor']),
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
  cases: z.array(z.unknown()),
});

const auditShape = z.object({
  entries: z.array(
    z.object({ time: text, action: text, actor: text, version: text, commit: z.nullable(text), run: runNumber }),
  ),
});
