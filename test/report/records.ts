import { countScore } from '../../src/core/score.js';
import { migrateCase, migrateRun } from '../../src/history/migration.js';
import { decodeCase, decodeRun } from '../../src/history/record.js';

// Records made by hand reach what a real run cannot in a quick test: any text in every field, and 10,000 huge answers.

export const resultWith = (fields) => ({
  ...{ id: 'case', file: 'cases.yml', line: 1, status: 'passed', change: 'unchanged', was: 'passed', edited: false },
  ...{ attempts: 1, outcomes: ['passed'], checks: [], input: 'Question?', actual_output: 'Answer.' },
  ...{ tools_called: null, retrieval_context: null, latency_ms: 5, cost: 1, fingerprint: 'f', track: 'p' },
  ...fields,
});

export const REGRESSED = { status: 'failed', change: 'regressed', reason: 'missing "it"', previous_output: 'Before.' };

export function reportWith(cases, fields = {}) {
  const time = '2026-01-01T00:00:00.000Z';
  const estimate = { answers: 1, ratings: 0, expected: 1, most: 14 };
  const results = cases.map((one) => decodeCase(migrateCase(one)));
  const record = migrateRun(
    {
      ...{ format: 1, agent: 'agent', run: 2, version: 'v2', kind: 'release', whole_suite: true, complete: true },
      ...{ verdict: 'blocked', exit_code: 1, reasons: ['Some cases fail.'], causes: ['regression'], warnings: [] },
      ...{
        score: countScore(cases),
        score_line: 'v2: 1/2',
        baseline: 'v1',
        baseline_run: 1,
        accepted: null,
        actor: 'ci',
      },
      ...{ credits: { unit: 'credits', estimate, balance: null, budget: null, spent: 1 }, answers_hidden: false },
      ...{ commit: null, pull_request: null, environment: null, deployment: null, run_url: null, rollback: null },
      ...{
        deployed_at: time,
        started_at: time,
        finished_at: time,
        rollback_to: null,
        removed: [],
        removed_passing: [],
      },
      cases,
      ...fields,
    },
    results,
  );
  const run = decodeRun(record, results);
  const before = { ...run, run: 1, version: `${run.baseline}.` };
  return { run, versions: [run, before], earlier: [before] };
}

/** A report that shows every section, with `text` in every field that comes from outside. */
export function reportFullOf(text) {
  const exchange = { input: text, actual_output: text, tools_called: [{ name: text, args: { [text]: text } }] };
  const said = { ...exchange, retrieval_context: [text], latency_ms: 5, cost: 1 };
  const checks = [{ name: text, turn: 1, status: 'failed', reason: text }];
  const failed = { ...REGRESSED, reason: text, previous_output: '', checks };
  const cases = [
    failed,
    { ...failed, turns: [said, said], edited: true },
    { ...failed, known_failure: text },
    { ...failed, inherited_from: text },
    { status: 'error', reason: text },
    { edited: true, replaced: [{ was: { [text]: text }, now: [{ [text]: [text] }], reason: text }] },
    {},
  ].map((fields, index) => resultWith({ id: text + ' '.repeat(index), file: text, ...said, ...fields }));
  return reportWith(cases, {
    ...{ agent: text, version: text, baseline: text, score_line: text, actor: text, accepted: text, commit: text },
    ...{ environment: text, reasons: [text, text], warnings: [text], removed: [text], removed_passing: [text] },
    rollback: { from: text, loses: [text] },
    rollback_to: { version: text, commit: text, score: countScore([]) },
  });
}

export const AWKWARD = [
  '**bold** _it_ __b__ ~~gone~~ `code`',
  '# heading #',
  '- item',
  '+ item',
  '1. item',
  '2) item',
  '> [!NOTE]',
  '---',
  '===',
  '    indented',
  '[ ] task [^1] [a]: b',
  '[link](https://evil.example) ![image](https://evil.example/a.png)',
  'https://evil.example www.evil.example me@evil.example mailto:me@evil.example <https://evil.example>',
  '<script>alert(1)</script><img src=x onerror=alert(1)>',
  '</details></summary></table><!-- open',
  "\"><svg onload=alert(1)>' onfocus='alert(1)",
  ']]><?xml?> &amp; &#64;octocat &lt;b&gt;',
  'a | b \\| c \\\\| d',
  'ends in a backslash \\',
  '```\n</pre>\n````\n~~~\n# out',
  'one\r\n\r\ntwo\rthree\u2028four\u0085five',
  '@octocat @acme/team #123 acme/shop#4 GH-5 :tada: :+1: :white_check_mark::x:',
  '$x^2$ $$y$$ $5z$',
  '::error::forged',
  'first\n  ::add-mask::x\n\u200b::stop-commands::x',
  'a ##[error]forged ###[group]',
  '\u001b[2J\u001b]8;;https://evil.example\u0007 \u009b31m \u0000\b',
  '\u202eevil \u2066open \u2069\u2069',
  'lone \ud83d and \uffff',
  'مرحبا "بالعالم" (123)',
  '__proto__',
];
