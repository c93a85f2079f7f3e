import { catches, isFree, SPOIL_KINDS, type SpoilKind, spoil } from '../checks/spoiling.js';
import { matchesGlob } from '../checks/tools/calls.js';
import { getLastAnswer, type Turn } from '../core/attempt.js';
import { type Case, isScorable, onlyForbids } from '../core/case.js';
import type { CaseInRun } from '../core/run.js';
import { listCheckedTools } from '../engine/lint.js';
import { createSetup, type Project } from '../engine/project.js';
import { Redaction } from '../engine/redaction.js';
import { replayCase } from '../engine/replay.js';
import { listLatestRuns, loadLatestResults } from '../engine/stored.js';
import { findBaseline, hasResults } from '../gate/releases.js';
import type { History } from '../history/history.js';
import { measureLikeness } from '../text/similarity.js';

/** Another case's answer is taken from this many of the next, so that it is not one that says the same. */
const OTHER_ANSWERS = 5;
const SAME_ANSWER = 0.8;

/** One spoiled conversation. It is `not_tried` where only the judge or the team's own code could have caught it. */
export interface Trial {
  kind: SpoilKind;
  outcome: 'caught' | 'survived' | 'not_tried';
  turns: Turn[];
}

export interface CaseTrials {
  testCase: Case;
  /** The passing conversation. */
  turns: Turn[];
  trials: Trial[];
  /** Why it has none. */
  skipped?: string;
}

export const ONLY_FORBIDS = 'it only forbids something, so a bland answer rightly passes';

function explainUntestable(testCase: Case): string | undefined {
  if (!isScorable(testCase)) return 'it has no check';
  return onlyForbids(testCase) ? ONLY_FORBIDS : undefined;
}

/** By id, each case's latest passing result: from the latest runs, or else from the baseline. */
async function loadPassing(project: Project, history: History): Promise<Map<string, CaseInRun>> {
  const runs = (await history.runs()).filter(hasResults);
  if (runs.length === 0) return new Map();
  const latestRuns = listLatestRuns(runs);
  const baseline = findBaseline(runs);
  const latest = await loadLatestResults(latestRuns, project, history);
  const lacking = project.cases.filter(({ id }) => latest.get(id)?.result.status !== 'passed');
  if (lacking.length === 0 || !baseline || latestRuns.includes(baseline)) return latest;
  const earlier = await loadLatestResults([baseline], project, history);
  for (const { id } of lacking) if (earlier.has(id)) latest.set(id, earlier.get(id) as CaseInRun);
  return latest;
}

/** Of the next few conversations' answers, the one least like this one's. */
function findOtherAnswer(conversations: Turn[][], place: number): string | undefined {
  const own = getLastAnswer(conversations[place] ?? []);
  const count = Math.min(OTHER_ANSWERS, conversations.length - 1);
  const others = Array.from({ length: count }, (_, step) =>
    getLastAnswer(conversations[(place + step + 1) % conversations.length] ?? []),
  );
  const [least] = others
    .filter(Boolean)
    .map((answer) => ({ answer, likeness: measureLikeness(own, answer) }))
    .sort((a, b) => a.likeness - b.likeness);
  return least && least.likeness < SAME_ANSWER ? least.answer : undefined;
}

/** Spoils each case's stored answer in every way, and runs the checks that cost nothing. */
export async function runFreeTrials(project: Project, history: History): Promise<CaseTrials[]> {
  const { settings, settingsFile } = project;
  const setup = createSetup(settings);
  const stored = await loadPassing(project, history);
  const options = { mask: new Redaction(settingsFile).mask, unit: settings.credits.unit };
  const all: CaseTrials[] = [];
  for (const testCase of project.cases) {
    const found = stored.get(testCase.id);
    const { job, notApplied } = replayCase(testCase, found, options);
    const turns = job?.stored.turns ?? [];
    const isFailing =
      job &&
      ((found?.result.status === 'failed' && found.result.fingerprint === testCase.fingerprint) ||
        (await catches(testCase.assertions.filter(isFree), turns, setup)));
    const whyNoAnswer = isFailing ? 'no passing answer is stored' : notApplied[0]?.reason;
    all.push({ testCase, turns, trials: [], skipped: explainUntestable(testCase) ?? whyNoAnswer });
  }
  const answered = all.filter(({ turns }) => turns.length > 0);
  const conversations = answered.map(({ turns }) => turns);
  for (const [place, { testCase, turns, trials, skipped }] of answered.entries()) {
    if (skipped) continue;
    const ignored = [...settings.gate.ignore_tools, ...listCheckedTools(testCase, ['ignore_tools'])];
    const around = {
      otherAnswer: findOtherAnswer(conversations, place),
      isIgnored: (tool: string) => ignored.some((glob) => matchesGlob(tool, glob)),
    };
    const applying = testCase.assertions.filter(({ applies }) => applies);
    for (const kind of SPOIL_KINDS) {
      const spoiled = spoil(kind, turns, around);
      if (!spoiled) continue;
      const isCaught = await catches(applying.filter(isFree), spoiled, setup);
      const outcome = isCaught ? 'caught' : applying.every(isFree) ? 'survived' : 'not_tried';
      trials.push({ kind, outcome, turns: outcome === 'not_tried' ? spoiled : [] });
    }
  }
  return all;
}
