import * as z from 'zod/mini';

// What a reader relies on. Other keys may be there, and are kept.

const text = z.string();
const texts = z.array(text);
const count = z.number();
const amount = z.nullable(z.number());
const runNumber = z.int().check(z.positive());
const status = z.enum(['passed', 'failed', 'error', 'not_run', 'unscored']);

const dataFiles = z.optional(z.array(text.check(z.regex(/^data\/[\w-]+\.json$/))));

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
  files: z.optional(
    z.object({
      cases: dataFiles,
      transcripts: z.optional(z.object({ notable: dataFiles, steady: dataFiles })),
      states: dataFiles,
      suite: z.optional(z.object({ key: text, files: dataFiles })),
    }),
  ),
});

export const caseShape = z.object({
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

export const indexShape = z.object({ runs: z.array(summary) });

export const runShape = z.extend(summary, {
  finished_at: text,
  score_line: text,
  warnings: texts,
  removed: texts,
  removed_passing: texts,
  case_changes: z.array(z.object({ action: text, id: text, author: text, commit: z.nullable(text) })),
  cases: z.array(z.unknown()),
});

export const auditShape = z.object({
  entries: z.array(
    z.object({ time: text, action: text, actor: text, version: text, commit: z.nullable(text), run: runNumber }),
  ),
});

export const rowsShape = z.object({ count, rows: z.array(z.unknown()) });
