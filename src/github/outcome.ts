import type { Credits } from '../core/credits.js';
import type { Problem } from '../core/errors.js';
import { EXIT_CODES, hasCause, type Verdict } from '../core/run.js';
import { renderHeadline } from '../report/headline.js';
import {
  renderEstimateMarkdown,
  renderMarkdown,
  renderNoticeMarkdown,
  renderProblemsMarkdown,
} from '../report/markdown/comment.js';
import { plainText } from '../report/plain.js';
import type { RenderOptions, Report } from '../report/report.js';
import { describeEstimate } from '../report/spend.js';
import { renderProblems, renderTerminal } from '../report/terminal.js';
import { counted } from '../text/words.js';
import { type Annotation, annotateCases, annotateProblems } from './annotations.js';

/** Nobody reads a megabyte of answers that passed, and the report files have them all. */
const BYTES_WHEN_PASSED = 48_000;

export type Conclusion = 'success' | 'failure' | 'neutral' | 'cancelled' | 'action_required';

/** What the commit's status and check run say. */
export interface CheckEnding {
  verdict: Verdict;
  conclusion: Conclusion;
  title: string;
}

/** However the step ends, this is what gets published. */
export interface StepOutcome {
  verdict: Verdict;
  exitCode: number;
  /** Undefined leaves the commit's status and check run alone. */
  conclusion: Conclusion | undefined;
  /** Of the status and the check run. */
  title: string;
  headline: string;
  /** What kept a run from being made, when that is more than the headline. */
  problems?: Problem[];
  /** Safe for the log as it is. */
  log: string;
  markdown(maxBytes: number): string;
  annotations: Annotation[];
  credits?: Credits;
  /** Another build answers at the address, so nothing was asked. */
  isNotLive?: boolean;
  reported?: { report: Report; renderOptions: RenderOptions };
}

function toConclusion({ run }: Report): Conclusion {
  if (run.verdict === 'passed') return 'success';
  if (hasCause(run, 'cancelled') && run.verdict === 'incomplete') return 'cancelled';
  // GitHub counts neutral as passing, which is what `fail_on: never` asks for.
  return run.verdict === 'blocked' && run.exit_code === 0 ? 'neutral' : 'failure';
}

export function toRunOutcome(report: Report, renderOptions: RenderOptions): StepOutcome {
  const { run } = report;
  const headline = renderHeadline(run);
  const room = run.verdict === 'passed' ? BYTES_WHEN_PASSED : Number.POSITIVE_INFINITY;
  return {
    verdict: run.verdict,
    exitCode: run.exit_code,
    conclusion: toConclusion(report),
    title: `${headline} · ${run.score_line}`,
    headline,
    log: renderTerminal(report, renderOptions, { colour: false, everyCase: false }),
    markdown: (maxBytes) => renderMarkdown(report, renderOptions, Math.min(maxBytes, room)),
    annotations: annotateCases(run),
    credits: run.credits,
    reported: { report, renderOptions },
  };
}

export function toInvalidOutcome(problems: Problem[], renderOptions: RenderOptions): StepOutcome {
  const title = `Not run: ${counted(problems.length, 'problem')} to fix`;
  return {
    verdict: 'invalid',
    exitCode: EXIT_CODES.invalid,
    conclusion: 'failure',
    title,
    headline: title,
    problems,
    log: renderProblems(problems),
    markdown: (maxBytes) => renderProblemsMarkdown(problems, renderOptions, maxBytes),
    annotations: annotateProblems(problems),
  };
}

/** An estimate tests nothing, so it has no status or check run: even a neutral one would satisfy a required check. */
export function toEstimateOutcome(cases: number, credits: Credits): StepOutcome {
  return {
    ...createNotice('skipped', 'Estimate only', describeEstimate(cases, credits)),
    markdown: () => renderEstimateMarkdown(cases, credits),
    credits,
  };
}

export const toNotLiveOutcome = (text: string): StepOutcome => ({
  ...createNotice('invalid', 'Not run: another version may be live', text),
  isNotLive: true,
});

export function createNotice(
  verdict: 'skipped' | 'incomplete' | 'invalid',
  title: string,
  text: string,
  conclusion?: Conclusion,
): StepOutcome {
  return {
    verdict,
    exitCode: EXIT_CODES[verdict],
    conclusion,
    title,
    headline: `${title}. ${text}`,
    log: plainText(`${title}. ${text}`),
    markdown: () => renderNoticeMarkdown(title, text),
    annotations: [],
  };
}
