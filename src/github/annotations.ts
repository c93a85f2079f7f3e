import type { Problem } from '../core/errors.js';
import { type CaseResult, isOwnRegression, type Run } from '../core/run.js';
import { labelCase } from '../report/labels.js';
import { clip, plainText } from '../report/plain.js';

const MOST = 200;
const TITLE_LENGTH = 255;
const MESSAGE_LENGTH = 2000;

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: 'failure' | 'warning';
  title: string;
  message: string;
}

function createAnnotation(path: string, line: number, blocks: boolean, title: string, message: string): Annotation {
  return {
    path,
    start_line: line,
    end_line: line,
    annotation_level: blocks ? 'failure' : 'warning',
    title: clip(plainText(title), TITLE_LENGTH),
    message: clip(plainText(message), MESSAGE_LENGTH),
  };
}

function describeState(result: CaseResult): string {
  if (result.status === 'error') return 'could not be checked';
  if (result.status === 'passed') return 'failed an attempt';
  if (labelCase(result) === 'known failure') return 'is a known failure';
  if (result.excuse?.kind === 'inherited') return `already fails on ${result.excuse.version}`;
  return isOwnRegression(result) ? 'regressed' : 'failed';
}

/** The cases that block come first, so that the cap drops the others. */
export function annotateCases(run: Run): Annotation[] {
  return run.cases
    .filter(({ status, blocking }) => blocking || status === 'failed' || status === 'error')
    .sort((a, b) => Number(b.blocking) - Number(a.blocking))
    .slice(0, MOST)
    .map((result) => {
      const title = `${result.id} ${describeState(result)}`;
      return createAnnotation(result.file, result.line, result.blocking, title, result.reason || title);
    });
}

export function annotateProblems(problems: Problem[]): Annotation[] {
  return problems
    .slice(0, MOST)
    .flatMap(({ file, line = 1, message }) => (file ? createAnnotation(file, line, true, 'agent-gate', message) : []));
}
