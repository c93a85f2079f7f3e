import { parseCases } from '../config/cases/read.js';
import type { Settings } from '../config/settings/settings.js';
import type { Credits } from '../core/credits.js';
import { describeError } from '../core/errors.js';
import type { GateInput, Policy } from '../core/policy.js';
import type { Rules } from '../core/rules.js';
import type { Deployment, Run, RunSummary } from '../core/run.js';
import { type DraftRun, finalizeRun } from '../gate/finalize.js';
import { findLoosenings } from '../gate/loosenings.js';
import { findCaseChanges } from '../history/case-changes.js';
import { isWholeRelease } from '../history/releases.js';
import { maskDeep } from '../text/secrets.js';
import { findOvertaking } from './attribution.js';
import type { LoadedComparison } from './comparison.js';
import type { Redaction } from './redaction.js';
import type { RunContext } from './request.js';

/** All that a run has found out. */
interface RunResults extends GateInput {
  deployment: Deployment;
  /** Absent when the history is to make a label. */
  version?: string;
  comparison: LoadedComparison;
  credits: Credits;
  /** The asking ended at the budget or the balance. */
  isAtLimit: boolean;
  enforced: Rules;
  conditions: string;
  /** When the last attempt began. Absent where the agent itself says which build it is. */
  askedUntil?: string;
  resumes?: number[];
  warnings: string[];
  runUrl?: string;
}

interface RecordingOptions {
  settings: Settings;
  policy: Policy;
  redaction: Redaction;
}

/**
 * Reaches the verdict, stores the run, and returns it with the runs that came before. When the history refuses it, the
 * results are still reported, and a release is incomplete.
 */
export async function decideAndRecord(
  results: RunResults,
  options: RecordingOptions,
  { history, cwd, env, signal }: RunContext,
): Promise<{ run: Run; others: RunSummary[] }> {
  const draft = draftRun(results, options);
  const { audited } = results.comparison;
  let others = await history.runs();
  try {
    const changes = audited
      ? await findCaseChanges({ before: audited, now: draft.cases, parseCases, cwd, env, signal })
      : [];
    const run = await history.append((runs) => {
      others = runs;
      const overtaken = findOvertaking(results.deployment, results.askedUntil ?? '', runs);
      if (overtaken.length === 0) return finalizeRun(draft, runs);
      return finalizeRun(
        draftRun({ ...results, interruptions: [...overtaken, ...results.interruptions] }, options),
        runs,
      );
    }, changes);
    return { run, others };
  } catch (error) {
    const text = `This run could not be recorded: ${describeError(error)}`;
    const unrecorded: RunResults = isWholeRelease(results.deployment)
      ? { ...results, interruptions: [...results.interruptions, { cause: 'not_recorded', text }] }
      : { ...results, warnings: [...results.warnings, text] };
    return { run: { ...finalizeRun(draftRun(unrecorded, options), others), run: 0 }, others };
  }
}

function draftRun(results: RunResults, { settings, policy, redaction: { mask } }: RecordingOptions): DraftRun {
  const { deployment, version, credits, warnings, runUrl, lateStop, isAtLimit } = results;
  const enforced = maskDeep(results.enforced, mask);
  const { cases, ...decision } = policy.decide(results);
  // An account that ran dry in the warm-up changes no verdict, but its owner has to hear of it.
  const unsaid =
    lateStop && decision.complete && !isAtLimit
      ? [`Asking again ended early, with the verdict settled. ${lateStop.text}`]
      : [];
  return {
    agent: settings.agent.name,
    ...deployment,
    version,
    run_url: runUrl ?? null,
    finished_at: new Date().toISOString(),
    ...decision,
    reasons: decision.reasons.map((reason) => ({ ...reason, text: mask(reason.text) })),
    warnings: [...warnings, ...unsaid, ...decision.warnings].map(mask),
    credits,
    enforced,
    loosened: findLoosenings(results.comparison.baseline?.enforced, enforced),
    conditions: results.conditions,
    resumes: results.resumes,
    answers_hidden: settings.hide_answers,
    cases,
  };
}
