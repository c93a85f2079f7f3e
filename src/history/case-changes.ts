import type { CaseDifference, CaseVersion, Surroundings } from './authors/past-files.js';
import type { CaseChange } from './format.js';

interface Suites extends Surroundings {
  /** Empty on a first release. */
  before: CaseVersion[];
  now: CaseVersion[];
}

function listDifferences(before: CaseVersion[], now: CaseVersion[]): CaseDifference[] {
  const unmatched = new Map(before.map((version) => [version.id, version]));
  const differences: CaseDifference[] = [];
  for (const version of now) {
    const old = unmatched.get(version.id);
    unmatched.delete(version.id);
    if (!old) differences.push({ action: 'added', version });
    else if (old.fingerprint !== version.fingerprint || old.known_failure !== version.known_failure) {
      differences.push({ action: 'changed', version });
    }
  }
  for (const version of unmatched.values()) differences.push({ action: 'removed', version });
  return differences;
}

/** Each added, changed and removed case, with the commit that did it where the checkout proves which that was. */
export async function findCaseChanges({ before, now, ...surroundings }: Suites): Promise<CaseChange[]> {
  const differences = listDifferences(before, now);
  if (differences.length === 0) return [];
  const { findCommits } = await import('./authors/find.js');
  const files = [...new Set([...before, ...now].map(({ file }) => file))];
  const commits = await findCommits(differences, files, surroundings);
  return differences.map(({ action, version: { id } }) => {
    const commit = commits.get(id);
    return { action, id, author: commit?.author || 'unknown', commit: commit?.id ?? null };
  });
}
