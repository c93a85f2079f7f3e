import type { TestCase } from '../cases/test-case.js';
import { type Comparison, comparisonForPreview, comparisonForRelease } from '../gate/baseline.js';
import { followRenames, type Past } from '../gate/precedent.js';
import type { RunRecord, RunSummary } from '../gate/record.js';
import { isGood, releasesIn } from '../gate/releases.js';
import type { Redaction } from './redaction.js';
import type { World } from './request.js';

/** Each may be a request to GitHub. */
const MOST_ANCESTRY_QUESTIONS = 10;

type Subject = Pick<RunSummary, 'kind' | 'version' | 'commit' | 'deployed_at'>;

/** Loads the earlier runs that this one is measured against. */
export async function loadPast(
  subject: Subject,
  cases: TestCase[],
  runs: RunSummary[],
  world: World,
  redaction: Redaction,
): Promise<Past> {
  const { baseline, fixedSince, inheritsFrom, replaces } = await chooseComparison(subject, releasesIn(runs), world);
  const wanted = new Set([baseline, replaces, ...fixedSince, ...inheritsFrom].flatMap((one) => one?.run ?? []));
  const records = (await world.history.load([...wanted])).map((record) =>
    followRenames(redaction.earlierRecord(record), cases),
  );
  const recordsOf = (summaries: (RunSummary | undefined)[]): RunRecord[] =>
    summaries.flatMap((summary) => records.find(({ run }) => run === summary?.run) ?? []);
  return {
    baseline: recordsOf([baseline])[0],
    replaces: recordsOf([replaces])[0],
    fixedSince: recordsOf(fixedSince),
    inheritsFrom: recordsOf(inheritsFrom),
  };
}

async function chooseComparison(subject: Subject, releases: RunSummary[], world: World): Promise<Comparison> {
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
  const candidates = releases.filter((release) => isGood(release) || release.verdict === 'blocked');
  const lacking = new Set<string>();
  for (const release of candidates.toReversed()) {
    if (release.commit !== null && lacking.has(release.commit)) continue;
    const canAsk = release.commit !== null && lacking.size < MOST_ANCESTRY_QUESTIONS;
    if (!canAsk || (await world.contains(commit, release.commit ?? '')) !== false) {
      return releases.slice(0, releases.indexOf(release) + 1);
    }
    lacking.add(release.commit ?? '');
  }
  return [];
}
