import { lstatSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Command } from 'commander';
import { InvalidInput } from '../core/errors.js';
import type { Verdict } from '../core/run.js';
import { NO_ROOM, requireRoom } from '../engine/workspace.js';
import type { RenderOptions, Report } from '../report/report.js';
import { someText } from './options.js';

const RENDERERS = {
  markdown: async (report: Report, renderOptions: RenderOptions) =>
    (await import('../report/markdown/comment.js')).renderMarkdown(report, renderOptions),
  html: async (report: Report, renderOptions: RenderOptions) =>
    (await import('../report/html/page.js')).renderHtml(report, renderOptions),
  junit: async (report: Report) => (await import('../report/junit.js')).renderJunit(report.run),
};

type Kind = keyof typeof RENDERERS;
export type ReportFiles = Partial<Record<Kind, string>>;

export function declareReportFiles(command: Command): Command {
  return command
    .option('--markdown <file>', 'write the report as Markdown', someText)
    .option('--html <file>', 'write the report as one offline web page', someText)
    .option('--junit <file>', 'write the results as JUnit XML', someText);
}

export function writeReportFiles(
  cwd: string,
  files: ReportFiles,
  report: Report,
  renderOptions: RenderOptions,
): Promise<void> {
  return writeEach(cwd, files, (kind) => RENDERERS[kind](report, renderOptions));
}

/** Finds a bad path before anything is spent, and keeps an earlier green report from standing for this run. */
export function emptyReportFiles(cwd: string, files: ReportFiles): Promise<void> {
  const unfinished = ['The run was ended before it had a verdict.'];
  return writeEach(cwd, files, async (kind) => (kind === 'junit' ? renderRefusal('incomplete', unfinished) : ''));
}

/** Reports may be on another disk than the history. A name such as /dev/stdout is on none. */
export function checkRoomForReports(cwd: string, files: ReportFiles, cases: number): void {
  for (const kind of Object.keys(RENDERERS) as Kind[]) {
    const file = files[kind];
    if (file && lstatSync(resolve(cwd, file)).isFile()) requireRoom(dirname(resolve(cwd, file)), file, cases);
  }
}

/** Says why in the JUnit file of a refused `run`. It reads the arguments itself, as they may be what was refused. */
export async function reportRefusal(cwd: string, args: string[], verdict: Verdict, reasons: string[]): Promise<void> {
  const { junit } = parseArgs({ args, options: { junit: { type: 'string' } }, strict: false }).values;
  if (args[0] !== 'run' || typeof junit !== 'string' || /^(-|$)/.test(junit)) return;
  // The refusal is printed already, and may be that this file cannot be written.
  await writeEach(cwd, { junit }, () => renderRefusal(verdict, reasons)).catch(() => undefined);
}

const renderRefusal = async (verdict: Verdict, reasons: string[]): Promise<string> =>
  (await import('../report/junit.js')).renderRefusalJunit(verdict, reasons);

async function writeEach(cwd: string, files: ReportFiles, render: (kind: Kind) => Promise<string>): Promise<void> {
  for (const kind of Object.keys(RENDERERS) as Kind[]) {
    const file = files[kind];
    if (file === undefined) continue;
    const content = await render(kind);
    try {
      await mkdir(dirname(resolve(cwd, file)), { recursive: true });
      await writeFile(resolve(cwd, file), content);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      const fix = NO_ROOM.includes(code)
        ? 'The disk is full, so free some space there.'
        : 'Name a file in a folder that you may write to.';
      throw new InvalidInput(`--${kind}: cannot write ${file} (${code}). ${fix}`);
    }
  }
}
