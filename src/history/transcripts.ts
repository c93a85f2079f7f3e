import { type Attempt, WITHHELD_ANSWER } from '../core/attempt.js';
import { type CaseResult, mapAttempts } from '../core/run.js';

// The ways in which a stored case gives up text.

const ERASED = '(erased)';

/** Keeps all that a verdict can rest on, so that any run can still be a baseline, and why a case did not pass. */
export function dropTranscripts(result: CaseResult): CaseResult {
  const strip = (attempt: Attempt): Attempt => ({
    ...attempt,
    unrated: undefined,
    turns: attempt.turns.map((turn) => ({ ...turn, ...WITHHELD_ANSWER, other_text: undefined })),
    checks: attempt.checks.map((check) => (check.status === 'passed' ? { ...check, reason: '' } : check)),
  });
  return { ...mapAttempts(result, strip), before: undefined };
}

/** Keeps the status, for the case's cell in a report's grid. */
export const dropAttempts = (result: CaseResult): CaseResult => ({
  ...result,
  attempts: [],
  shown: { ...result.shown, turns: [], checks: [] },
});

/** Keeps the id, the outcomes and the measures. */
export function eraseText(result: CaseResult): CaseResult {
  const strip = (attempt: Attempt): Attempt => ({
    ...attempt,
    reason: attempt.reason && ERASED,
    error: attempt.error && ERASED,
    unrated: undefined,
    replaced_checks: undefined,
    turns: attempt.turns.map((turn) => ({
      ...turn,
      ...WITHHELD_ANSWER,
      other_text: undefined,
      attachments: undefined,
      input: ERASED,
    })),
    checks: attempt.checks.map((check) => ({ ...check, reason: ERASED })),
  });
  return {
    ...mapAttempts(result, strip),
    inputs: result.inputs.map(() => ERASED),
    reason: result.reason && ERASED,
    known_failure: result.known_failure && ERASED,
    ...{ tags: undefined, before: undefined, replaced: undefined },
  };
}
