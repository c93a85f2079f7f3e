import type { SettingsFile } from '../config/settings/settings.js';
import { InvalidInput } from '../core/errors.js';
import type { CaseAcrossRuns, Run, RunSummary } from '../core/run.js';
import type { History } from '../history/history.js';
import { followRenames } from '../history/renames.js';
import { findUnknownIds, matchIds } from './selection.js';
import { loadRun } from './stored.js';

/**
 * Each case's results in these runs, in their order, under the id that it has in the last of them. `names` are ids or
 * globs, and without them every case is taken. Only the chosen cases stay in memory.
 */
export async function alignCases(
  summaries: RunSummary[],
  names: string[] | undefined,
  settingsFile: SettingsFile,
  history: History,
): Promise<CaseAcrossRuns[]> {
  const aligned = new Map<string, CaseAcrossRuns>();
  const seen = new Set<string>();
  let later: Run['cases'] = [];
  for (const [position, summary] of [...summaries.entries()].reverse()) {
    const stored = await loadRun(summary, settingsFile, history);
    const { cases } = followRenames(stored, later);
    const storedIds = stored.cases.map(({ id }) => id);
    for (const id of storedIds) seen.add(id);
    const named = new Set(names ? matchIds(names, [...seen]) : storedIds);
    for (const [index, result] of cases.entries()) {
      const { id } = result;
      if (!aligned.has(id) && !named.has(storedIds[index] as string)) continue;
      const across = aligned.get(id) ?? { id, results: summaries.map(() => undefined) };
      across.results[position] = { run: { ...stored, cases: [] }, result };
      aligned.set(id, across);
    }
    // A selection says nothing of the cases that it left out.
    later = stored.whole_suite ? cases : [...later, ...cases];
  }
  const unknown = findUnknownIds(names ?? [], [...seen], 'agent-gate show lists the cases of a run.');
  if (unknown.length > 0) throw new InvalidInput(unknown);
  return [...aligned.values()];
}
