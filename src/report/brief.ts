import type { CaseResult, Run } from '../core/run.js';
import { FORMAT } from '../history/record.js';
import { describeAttempts } from './case-facts.js';
import { renderHeadline } from './headline.js';
import { labelCase, sortByUrgency } from './labels.js';
import { describeStep, listNextSteps } from './next-steps.js';
import { clip } from './plain.js';
import type { RenderOptions } from './report.js';

const MOST_CASES = 20;
const LONGEST_TEXT = 500;

function describeCase(result: CaseResult): object {
  const { id, file, line, status, change, blocking, excuse, reason, inputs, shown, before } = result;
  const cut = (text: string | undefined): string | undefined => text && clip(text, LONGEST_TEXT);
  return {
    ...{ id, file, line, status, change, blocking, excuse },
    reason: cut(reason),
    evidence: describeAttempts(result),
    input: cut(inputs.at(-1)),
    actual_output: cut(shown.turns.at(-1)?.actual_output),
    previous_output: cut(before?.at(-1)?.actual_output),
  };
}

/** What a program or a coding assistant needs in order to act on a run. */
export function describeBriefly(run: Run, renderOptions: RenderOptions): object {
  const { version, verdict, exit_code, score, score_line, baseline, trade, warnings } = run;
  const notable = sortByUrgency(run.cases).filter((result) => !['passed', 'not run'].includes(labelCase(result)));
  return {
    ...{ format: FORMAT, run: run.run, version, verdict, exit_code, headline: renderHeadline(run) },
    reasons: run.reasons.map(({ text }) => text),
    ...{ score, score_line, baseline, trade, warnings, spent: run.credits.spent },
    next_steps: listNextSteps(run, renderOptions).map((step) => `${step.label} ${describeStep(step)}`),
    cases: notable.slice(0, MOST_CASES).map(describeCase),
    cases_left_out: run.cases.length - Math.min(notable.length, MOST_CASES),
  };
}
