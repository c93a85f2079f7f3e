import { conclude, type Proceedings } from '../gate/conclusion.js';
import { placeAmong, type Unplaced } from '../gate/placing.js';
import { type Credits, FORMAT, type RunRecord, type RunSummary } from '../gate/record.js';
import { isWholeRelease } from '../gate/releases.js';
import { findCaseChanges } from '../history/case-changes.js';
import type { Settings } from '../settings/schema.js';
import type { LoadedPast } from './past.js';
import type { Redaction } from './redaction.js';
import type { World } from './request.js';
import type { Subject } from './subject.js';

/** All that a run has found out. */
export interface Findings extends Omit<Proceedings, 'wholeSuite'> {
  subject: Subject;
  /** Absent when the history is to make a label. */
  version?: string;
  past: LoadedPast;
  credits: Credits;
  warnings: string[];
}

/**
 * Reaches the verdict, stores the run, and returns it with the runs that came before. When the history refuses it, the
 * results are still reported, and a release is incomplete.
 */
export async function concludeAndRecord(
  findings: Findings,
  settings: Settings,
  { history, cwd, env, signal }: World,
  redaction: Redaction,
): Promise<{ run: RunRecord; others: RunSummary[] }> {
  const unplaced = draft(findings, settings, redaction);
  const { audited } = findings.past;
  let others = await history.runs();
  try {
    const changes = audited ? await findCaseChanges({ before: audited, now: unplaced.cases, cwd, env, signal }) : [];
    const run = await history.append((runs) => {
      others = runs;
      return placeAmong(unplaced, runs);
    }, changes);
    return { run, others };
  } catch (error) {
    const text = `This run could not be recorded: ${error instanceof Error ? error.message : error}`;
    const unrecorded: Findings = isWholeRelease(findings.subject)
      ? { ...findings, interruptions: [...findings.interruptions, { cause: 'not_recorded', text }] }
      : { ...findings, warnings: [...findings.warnings, text] };
    return { run: { ...placeAmong(draft(unrecorded, settings, redaction), others), run: 0 }, others };
  }
}

function draft(findings: Findings, settings: Settings, { mask }: Redaction): Unplaced {
  const { subject, version, credits, warnings } = findings;
  const { cases, ...conclusion } = conclude({ ...findings, wholeSuite: subject.whole_suite }, settings.gate);
  return {
    format: FORMAT,
    version,
    ...subject,
    finished_at: new Date().toISOString(),
    ...conclusion,
    reasons: conclusion.reasons.map(mask),
    warnings: [...warnings, ...conclusion.warnings].map(mask),
    credits,
    answers_hidden: settings.hide_answers,
    cases,
  };
}
