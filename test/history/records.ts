import { migrateCase, migrateRun } from '../../src/history/migration.js';
import { decodeCase, decodeRun } from '../../src/history/record.js';

/** A passing run of `cases` cases, as the engine hands it to the history. */
export function sampleRun(changed) {
  const record = sampleRecord(changed);
  const cases = record.cases.map((one) => decodeCase(migrateCase(one)));
  return decodeRun(migrateRun(record, cases), cases);
}

function sampleRecord({ cases = 2, ...changed } = {}) {
  const time = '2026-03-01T10:00:00.000Z';
  const results = Array.from({ length: cases }, (_, position) => ({
    id: `case-${position}`,
    file: 'agent-tests/cases.yml',
    line: 1 + position * 3,
    input: `How long may I keep order ${position}?`,
    actual_output: `You have 14 days. لديك ١٤ يومًا 🙂\n"${position}"`,
    tools_called: null,
    retrieval_context: null,
    latency_ms: 12,
    cost: 1,
    status: 'passed',
    change: 'unchanged',
    edited: false,
    attempts: 1,
    outcomes: ['passed'],
    checks: [{ name: 'must_contain', status: 'passed', reason: 'found `14 days`' }],
    fingerprint: `${position}`.padStart(16, '0'),
    track: 'p',
  }));
  const estimate = { answers: cases, ratings: 0, expected: cases, most: cases * 14 };
  return {
    format: 1,
    agent: 'support',
    version: 'v1',
    kind: 'release',
    whole_suite: true,
    complete: true,
    verdict: 'passed',
    exit_code: 0,
    reasons: [],
    causes: [],
    score: { passed: cases, total: cases, errors: 0, not_run: 0, unscored: 0 },
    score_line: `v1: ${cases}/${cases}`,
    regressions: 0,
    fixes: 0,
    credits: { unit: 'credits', estimate, balance: null, budget: null, spent: cases },
    commit: 'c'.repeat(40),
    pull_request: null,
    environment: null,
    deployment: null,
    deployed_at: time,
    started_at: time,
    finished_at: time,
    actor: 'releaser',
    accepted: null,
    run_url: null,
    baseline: null,
    baseline_run: null,
    rollback_to: null,
    rollback: null,
    warnings: [],
    removed: [],
    removed_passing: [],
    answers_hidden: false,
    cases: results,
    ...changed,
  };
}

/** Appends a run under the next `vN`. */
export const recordNext = (history, changed = {}, changes = []) =>
  history.append((runs) => ({ record: sampleRun({ version: `v${runs.length + 1}`, ...changed }), changes }));
