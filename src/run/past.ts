import { type Comparison, comparisonForPreview, comparisonForRelease } from '../gate/baseline.js';
import { followRenames, type Past } from '../gate/precedent.js';
import type { RunRecord, RunSummary } from '../gate/record.js';
import { isGood, isWholeRelease, releasesIn } from '../gate/releases.js';
import type { Project } from './project.js';
import type { Redaction } from './redaction.js';
import type { World } from './request.js';
import type { Subject } from './subject.js';

/** Each may be a request to GitHub. */
const MOST_ANCESTRY_QUESTIONS = 10;

type Labelled = Subject & Pick<RunSummary, 'version'>;

export interface LoadedPast extends Past {
  /** The cases that the audit log last saw. Absent unless this run is the newest release. */
  audited?: RunRecord['cases'];
}

/** Loads every earlier run that this one needs, so that an unreadable one is found before anything is spent. */
export async function loadPast(
  subject: Labelled,
  { planned }: Project,
  world: World,
  redaction: Redaction,
): Promise<LoadedPast> {
  const releases = releasesIn(await world.history.runs());
  const { baseline, fixedSince, inheritsFrom, replaces } = await chooseComparison(subject, releases, world);
  const isNewest = isWholeRelease(subject) && releases.every(({ deployed_at }) => deployed_at <= subject.deployed_at);
  const previous = isNewest ? releases.at(-1) : undefined;
  const wanted = [baseline, replaces, previous, ...fixedSince, ...inheritsFrom].flatMap((one) => one?.run ?? []);
  const records = await world.history.load([...new Set(wanted)]);

  const cases = planned.map(({ testCase }) => testCase);
  const stored = (summary?: RunSummary): RunRecord[] => records.filter(({ run }) => run === summary?.run);
  const comparable = (summary?: RunSummary): RunRecord[] =>
    stored(summary).map((record) => followRenames(redaction.earlierRecord(record), cases));
  return {
    baseline: comparable(baseline)[0],
    replaces: comparable(replaces)[0],
    fixedSince: fixedSince.flatMap(comparable),
    inheritsFrom: inheritsFrom.flatMap(comparable),
    audited: isNewest ? stored(previous).flatMap((record) => record.cases) : undefined,
  };
}

async function chooseComparison(subject: Labelled, releases: RunSummary[], world: World): Promise<Comparison> {
  if (subject.kind === 'preview')
    return comparisonForPreview(releases, await containedIn(subject.commit, releases, world));
  return comparisonForRelease(
    subject,
    releases.filter(({ deployed_at }) => deployed_at <= subject.deployed_at),
  );
}

/** The releases up to the newest that the commit contains. One about which nothing can be found out counts as contained. */
async function containedIn(commit: string | null, releases: RunSummary[], world: World): Promise<RunSummary[]> {
  if (commit === null) return releases;
  const candidates = releases.filter(
    (release) => isGood(release) || release.verdict === 'blocked' || release.fixes > 0,
  );
  const lacking = new Set<string>();
  for (const release of candidates.toReversed()) {
    const upToHere = releases.slice(0, releases.indexOf(release) + 1);
    if (release.commit === null) return upToHere;
    if (lacking.has(release.commit)) continue;
    if (lacking.size >= MOST_ANCESTRY_QUESTIONS || (await world.contains(commit, release.commit)) !== false) {
      return upToHere;
    }
    lacking.add(release.commit);
  }
  return [];
}
