import { placeAmong, type Unplaced } from '../gate/placing.js';
import type { RunRecord, RunSummary } from '../gate/record.js';
import { releasesIn } from '../gate/releases.js';
import type { Reason } from '../gate/verdict.js';
import { findCaseChanges } from '../history/case-changes.js';
import type { CaseChange } from '../history/history.js';
import { InvalidInput } from '../input/problem.js';
import type { World } from './request.js';

export const isWholeRelease = ({ kind, whole_suite }: Pick<RunSummary, 'kind' | 'whole_suite'>): boolean =>
  kind === 'release' && whole_suite;

/**
 * Stores the run, and returns it with the runs that came before. When the history refuses it, the results are still
 * reported: `draft` is asked again, with the reason that makes a release incomplete.
 */
export async function record(
  draft: (...interruptions: Reason[]) => Unplaced,
  known: RunSummary[],
  world: World,
): Promise<{ run: RunRecord; others: RunSummary[] }> {
  const unplaced = draft();
  let others = known;
  try {
    const changes = await caseChangesIn(unplaced, known, world);
    const run = await world.history.append((runs) => {
      others = runs;
      return placeAmong(unplaced, runs);
    }, changes);
    return { run, others };
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    const text = `This run could not be recorded: ${error.message}`;
    const unrecorded = isWholeRelease(unplaced)
      ? draft({ cause: 'not_recorded', text })
      : { ...unplaced, warnings: [...unplaced.warnings, text] };
    return { run: { ...placeAmong(unrecorded, others), run: 0 }, others };
  }
}

/** The edits to cases that reach a release with this run. */
async function caseChangesIn(
  run: Unplaced,
  runs: RunSummary[],
  { history, cwd, env, signal }: World,
): Promise<CaseChange[]> {
  const previous = releasesIn(runs).at(-1);
  if (!isWholeRelease(run) || (previous && previous.deployed_at > run.deployed_at)) return [];
  const [before] = await history.load(previous ? [previous.run] : []);
  return findCaseChanges({ before: before?.cases ?? [], now: run.cases, cwd, env, signal });
}
