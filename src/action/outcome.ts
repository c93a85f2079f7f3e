import { describeAmount } from '../credits/amount.js';
import type { Credits, Verdict } from '../gate/record.js';
import type { Problem } from '../input/problem.js';
import { headlineOf } from '../report/headline.js';
import {
  renderEstimateMarkdown,
  renderMarkdown,
  renderNoticeMarkdown,
  renderProblemsMarkdown,
} from '../report/markdown.js';
import { plainText } from '../report/plain.js';
import type { Report, Venue } from '../report/report.js';
import { renderProblems, renderTerminal } from '../report/terminal.js';
import { counted } from '../text/count.js';
import { type Annotation, annotateCases, annotateProblems } from './annotations.js';

export type Conclusion = 'success' | 'failure' | 'neutral' | 'cancelled' | 'action_required';

/** However the step ends, this is what gets published. */
export interface Outcome {
  verdict: Verdict;
  exitCode: number;
  /** Undefined leaves the check run alone. */
  conclusion: Conclusion | undefined;
  /** The check run's. */
  title: string;
  headline: string;
  /** Safe for the log as it is. */
  log: string;
  markdown(maxBytes: number): string;
  annotations: Annotation[];
  credits?: Credits;
  reported?: { report: Report; venue: Venue };
}

function conclusionOf({ run }: Report): Conclusion {
  if (run.verdict === 'passed') return 'success';
  if (run.causes.includes('cancelled') && run.verdict === 'incomplete') return 'cancelled';
  // GitHub counts neutral as passing, which is what `fail_on: never` asks for.
  return run.verdict === 'blocked' && run.exit_code === 0 ? 'neutral' : 'failure';
}

export function ranOutcome(report: Report, venue: Venue): Outcome {
  const { run } = report;
  return {
    verdict: run.verdict,
    exitCode: run.exit_code,
    conclusion: conclusionOf(report),
    title: run.score_line,
    headline: headlineOf(run),
    log: renderTerminal(report, venue, { colour: false, everyCase: false }),
    markdown: (maxBytes) => renderMarkdown(report, venue, maxBytes),
    annotations: annotateCases(run),
    credits: run.credits,
    reported: { report, venue },
  };
}

export function invalidOutcome(problems: Problem[], venue: Venue): Outcome {
  const title = `Not run: ${counted(problems.length, 'problem')} to fix`;
  return {
    verdict: 'invalid',
    exitCode: 2,
    conclusion: 'failure',
    title,
    headline: title,
    log: renderProblems(problems),
    markdown: (maxBytes) => renderProblemsMarkdown(problems, venue, maxBytes),
    annotations: annotateProblems(problems),
  };
}

/** An estimate tests nothing, so it has no check run: even a neutral one would satisfy a required check. */
export function estimateOutcome(cases: number, credits: Credits): Outcome {
  const [expected, most] = [credits.estimate.expected, credits.estimate.most].map((amount) =>
    describeAmount(amount, credits.unit),
  );
  return {
    ...notice('skipped', 'Estimate only', `${counted(cases, 'case')} would cost ${expected}, at most ${most}.`),
    markdown: () => renderEstimateMarkdown(cases, credits),
    credits,
  };
}

export function notice(
  verdict: 'skipped' | 'incomplete',
  title: string,
  text: string,
  conclusion?: Conclusion,
): Outcome {
  return {
    verdict,
    exitCode: verdict === 'skipped' ? 0 : 4,
    conclusion,
    title,
    headline: `${title}. ${text}`,
    log: plainText(`${title}. ${text}`),
    markdown: () => renderNoticeMarkdown(title, text),
    annotations: [],
  };
}
