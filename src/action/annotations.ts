import { type CaseResult, isOwnRegression, type RunRecord } from '../gate/record.js';
import type { Problem } from '../input/problem.js';
import { clip, plainText } from '../report/plain.js';
import { isCulprit, standingOf } from '../report/standing.js';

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

function annotation(path: string, line: number, blocks: boolean, title: string, message: string): Annotation {
  return {
    path,
    start_line: line,
    end_line: line,
    annotation_level: blocks ? 'failure' : 'warning',
    title: clip(plainText(title), TITLE_LENGTH),
    message: clip(plainText(message), MESSAGE_LENGTH),
  };
}

function stateOf(result: CaseResult): string {
  if (result.status === 'error') return 'could not be checked';
  if (standingOf(result) === 'known failure') return 'is a known failure';
  if (result.inherited_from) return `already fails on ${result.inherited_from}`;
  return isOwnRegression(result) ? 'regressed' : 'failed';
}

/** The cases that block come first, so that the cap drops the others. */
export function annotateCases(run: RunRecord): Annotation[] {
  const blocks = (result: CaseResult): boolean =>
    run.verdict === 'blocked' && result.status === 'failed' && isCulprit(result, run);
  return run.cases
    .filter(({ status }) => status === 'failed' || status === 'error')
    .sort((a, b) => Number(blocks(b)) - Number(blocks(a)))
    .slice(0, MOST)
    .map((result) => {
      const title = `${result.id} ${stateOf(result)}`;
      return annotation(result.file, result.line, blocks(result), title, result.reason || title);
    });
}

export function annotateProblems(problems: Problem[]): Annotation[] {
  return problems
    .slice(0, MOST)
    .flatMap(({ file, line = 1, message }) => (file ? annotation(file, line, true, 'agent-gate', message) : []));
}
