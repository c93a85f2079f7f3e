import { describeError } from '../core/errors.js';
import { closeLeftChecks } from './commit-checks.js';
import { recordLeftRun } from './gate.js';
import { takeOver } from './handover.js';
import { readJob } from './job.js';
import type { Runner } from './runner.js';

/** Finishes what a killed main step has left. That step has failed already, so this one never does. */
export async function post(runner: Runner): Promise<number> {
  const job = readJob(runner);
  const file = job.env.STATE_handover;
  try {
    const { checks, run } = file ? await takeOver(file) : {};
    if (checks) await closeLeftChecks(checks, job);
    if (run) await recordLeftRun(run, job);
  } catch (error) {
    job.log.warn(`Could not finish what the stopped run has left: ${describeError(error)}`);
  }
  return 0;
}
