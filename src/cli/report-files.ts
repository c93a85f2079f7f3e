import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Command } from 'commander';
import { InvalidInput } from '../core/errors.js';
import type { Verdict } from '../core/run.js';
import type { Project } from '../engine/project.js';
import { NO_ROOM, requireRoom } from '../history/room.js';
import type { Document } from '../report/document.js';
import type { RenderOptions, Report } from '../report/report.js';
import { renderProblems } from '../report/terminal.js';
import type { Terminal } from './command.js';
import { wantsColour } from './display.js';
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

/** By its name, or else by how it starts, an existing file is known as one that a report may replace. */
const SIGNS: Record<Kind, { name: RegExp; start: RegExp }> = {
  markdown: {
    name: /\.(md|markdown)$/i,
    start: /^### \S{1,2} (Passed|Blocked|Accepted|Incomplete|Invalid|Needs|Out of)/u,
  },
  html: { name: /\.html?$/i, start: /^<!doctype html>.{0,400}<meta name="generator" content="agent-gate">/s },
  junit: { name: /\.xml$/i, start: /^<\?xml.*\n<testsuites name="agent-gate"/ },
};

export function declareDocumentFiles(command: Command): Command {
  return command
    .option('--markdown <file>', 'write the report as Markdown', someText)
    .option('--html <file>', 'write the report as one offline web page', someText);
}

export const declareReportFiles = (command: Command): Command =>
  declareDocumentFiles(command).option('--junit <file>', 'write the results as JUnit XML', someText);

/** Writes the files that were asked for, and returns the text for the terminal. */
export async function publishDocument(terminal: Terminal, files: ReportFiles, document: Document): Promise<string> {
  const { renderDocumentHtml, renderDocumentMarkdown, renderDocumentText } = await import('../report/document.js');
  const render = async (kind: Kind) => (kind === 'html' ? renderDocumentHtml : renderDocumentMarkdown)(document);
  await writeEach(terminal.cwd, files, render).catch(printUnwritten(terminal));
  return renderDocumentText(document, { colour: wantsColour(terminal) });
}

/** A result that is paid for stands, although its file cannot be written. */
export const printUnwritten =
  ({ stderr }: Terminal) =>
  (error: unknown): void => {
    if (!(error instanceof InvalidInput)) throw error;
    stderr.write(`${renderProblems(error.problems)}\n`);
  };

export function writeReportFiles(
  cwd: string,
  files: ReportFiles,
  report: Report,
  renderOptions: RenderOptions,
): Promise<void> {
  return writeEach(cwd, files, (kind) => RENDERERS[kind](report, renderOptions));
}

/**
 * Opens the project, and empties the report files on the way. That finds a bad path before anything is spent, and keeps
 * an earlier green report from standing for this run.
 */
export async function prepareReportFiles(
  cwd: string,
  files: ReportFiles,
  open: () => Promise<Project>,
): Promise<Project> {
  const unfinished = ['The run was ended before it had a verdict.'];
  const empty = (chosen: [Kind, string][]): Promise<void> =>
    writeEach(cwd, Object.fromEntries(chosen), async (kind) =>
      kind === 'junit' ? renderRefusal('incomplete', unfinished) : '',
    );
  const all = listFiles(files);
  for (const [kind, file] of all) {
    const [first] = all.find(([, other]) => resolve(cwd, other) === resolve(cwd, file)) as [Kind, string];
    if (first !== kind && !file.startsWith('/dev/'))
      throw new InvalidInput(`--${first} and --${kind} both name ${file}. Give each a file of its own.`);
  }
  // Only the project can tell whether such a file is one of its prompts or attachments.
  const foreign = all.filter(([kind, file]) => holdsOtherText(resolve(cwd, file), kind));
  await empty(all.filter((entry) => !foreign.includes(entry)));
  const project = await open();
  for (const [kind, file] of foreign) {
    if (JSON.stringify([project.settings, project.cases]).includes(basename(file))) throw refuseToReplace(kind, file);
  }
  await empty(foreign);
  for (const [, file] of all) {
    // Reports may be on another disk than the history. A name such as /dev/stdout is on none.
    if (lstatSync(resolve(cwd, file)).isFile()) requireRoom(dirname(resolve(cwd, file)), file, project.cases.length);
  }
  return project;
}

const listFiles = (files: ReportFiles): [Kind, string][] =>
  (Object.keys(RENDERERS) as Kind[]).flatMap((kind) => (files[kind] === undefined ? [] : [[kind, files[kind]]]));

function holdsOtherText(path: string, kind: Kind): boolean {
  if (path.startsWith('/dev/') || !existsSync(path)) return false;
  const stats = statSync(path);
  return stats.isFile() && stats.size > 0 && !SIGNS[kind].start.test(readFileSync(path).toString('utf8', 0, 1000));
}

const refuseToReplace = (kind: Kind, file: string): InvalidInput =>
  new InvalidInput(`--${kind}: ${file} exists and is not a report, so it was left as it is. Name another file.`);

/** Says why in the JUnit file of a refused `run`. It reads the arguments itself, as they may be what was refused. */
export async function reportRefusal(cwd: string, args: string[], verdict: Verdict, reasons: string[]): Promise<void> {
  const { junit } = parseArgs({ args, options: { junit: { type: 'string' } }, strict: false }).values;
  if (args[0] !== 'run' || typeof junit !== 'string' || /^(-|$)/.test(junit)) return;
  if (reasons.includes(refuseToReplace('junit', junit).message)) return;
  // The refusal is printed already, and may be that this file cannot be written.
  await writeEach(cwd, { junit }, () => renderRefusal(verdict, reasons)).catch(() => undefined);
}

const renderRefusal = async (verdict: Verdict, reasons: string[]): Promise<string> =>
  (await import('../report/junit.js')).renderRefusalJunit(verdict, reasons);

async function writeEach(cwd: string, files: ReportFiles, render: (kind: Kind) => Promise<string>): Promise<void> {
  for (const [kind, file] of listFiles(files)) {
    const path = resolve(cwd, file);
    if (holdsOtherText(path, kind) && !SIGNS[kind].name.test(realpathSync(path))) throw refuseToReplace(kind, file);
    const content = await render(kind);
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      const fix = NO_ROOM.includes(code)
        ? 'The disk is full, so free some space there.'
        : 'Name a file in a folder that you may write to.';
      throw new InvalidInput(`--${kind}: cannot write ${file} (${code}). ${fix}`);
    }
  }
}
