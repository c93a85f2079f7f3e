import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeProblem } from '../core/errors.js';
import { writeJsonRows } from '../core/json.js';
import { encodeRun } from '../history/record.js';
import { writeHtml } from '../report/html/page.js';
import { renderRefusalJunit, writeJunit } from '../report/junit.js';
import { joinIntoBlocks } from '../text/pieces.js';
import type { StepOutcome } from './outcome.js';
import type { Runner } from './runner.js';

/** Every output is set on every run; one that does not apply is empty. */
export function setOutputs(
  { verdict, headline, credits, reported }: StepOutcome,
  { toolkit }: Runner,
  reportUrl?: string,
): void {
  const run = reported?.report.run;
  const outputs = {
    verdict,
    headline,
    version: run?.version,
    passed: run?.score.passed,
    total: run?.score.total,
    'score-line': run?.score_line,
    regressions: run?.regressions,
    baseline: run?.baseline,
    'rollback-to': run?.rollback_to?.version,
    'rollback-commit': run?.rollback_to?.commit,
    estimate: credits?.estimate.expected,
    spent: run ? run.credits.spent : verdict === 'incomplete' ? '' : 0,
    'report-url': reportUrl,
  };
  for (const [name, value] of Object.entries(outputs)) toolkit.setOutput(name, value);
}

/** In a folder of its own, so that two steps of one job never share a file. Returns the path of the HTML report. */
export function writeReportOutputs(
  { verdict, headline, problems, reported }: StepOutcome,
  { env, toolkit }: Runner,
): string | undefined {
  if (verdict === 'skipped') return undefined;
  const folder = mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), 'agent-gate-'));
  const agent = reported?.report.run.agent ?? 'refused';
  const stem = `agent-gate-${agent.replace(/[^\p{L}\p{N}_-]+/gu, '-').slice(0, 50)}`;
  const write = (output: string, ending: string, pieces: Iterable<string>): string => {
    const file = join(folder, stem + ending);
    for (const block of joinIntoBlocks(pieces)) appendFileSync(file, block);
    toolkit.setOutput(output, file);
    return file;
  };
  if (!reported) {
    write('junit-report', '.xml', [renderRefusalJunit(verdict, problems?.map(describeProblem) ?? [headline])]);
    return undefined;
  }
  const { report, renderOptions } = reported;
  const { cases, ...head } = encodeRun(report.run);
  write('json-report', '.json', writeJsonRows(head, 'cases', cases));
  write('junit-report', '.xml', writeJunit(report.run));
  // Its name becomes the artifact's, which no other step or attempt of the workflow run may have.
  return write('html-report', `-${randomUUID().slice(0, 8)}.html`, writeHtml(report, renderOptions));
}
