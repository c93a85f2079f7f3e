import { createHash } from 'node:crypto';
import type { WrittenAssertion } from '../checks/assertion.js';
import { LABELLED_CHECKS } from '../checks/labelled.js';
import { identifyAnswer, type UnlabelledAnswer } from '../checks/labelled-answer.js';
import { listOwnAssertions, listTeamAssertions } from '../config/cases/assertions.js';
import { readSuiteLeniently } from '../config/cases/read.js';
import { readExamples } from '../config/labelled.js';
import type { Settings, SettingsFile } from '../config/settings/settings.js';
import type { Attempt, Outcome } from '../core/attempt.js';
import { InvalidInput } from '../core/errors.js';
import type { RunContext } from '../engine/request.js';
import { foldText, isBlank } from '../text/matching.js';
import { createMask, maskDeep } from '../text/secrets.js';

const RECENT_RUNS = 30;

interface Candidate {
  row: UnlabelledAnswer;
  check: string;
  outcome: Outcome;
}

/** Distinct stored answers for a person to label. Neither a row nor its place gives the judge's rating away. */
export async function sampleAnswers(
  settingsFile: SettingsFile,
  size: number,
  { cwd, history }: Pick<RunContext, 'cwd' | 'history'>,
): Promise<UnlabelledAnswer[]> {
  const settings = settingsFile.settings as Settings;
  if (settings.hide_answers) {
    throw new InvalidInput([
      settingsFile.problemAt(
        ['hide_answers'],
        'hide_answers keeps answers out of every file, so there are none to sample.',
      ),
    ]);
  }
  const { examples, problems } = await readExamples(settingsFile, cwd);
  if (problems.length > 0) throw new InvalidInput(problems);
  // A run stores no criteria, so they come from the cases that have not been edited since.
  const assertions = new Map(
    (await readSuiteLeniently(settingsFile, cwd)).map((definition) => [
      definition.fingerprint,
      [...listOwnAssertions(definition).written, ...listTeamAssertions(definition, settings).written],
    ]),
  );
  const runs = await history.load((await history.runs()).slice(-RECENT_RUNS).map(({ run }) => run));
  const mask = createMask(settingsFile.secrets);
  const candidates = new Map<string, Candidate>();
  for (const { id, fingerprint, attempts } of runs.flatMap(({ cases }) => cases)) {
    for (const found of attempts.flatMap((attempt) => listCandidates(attempt, assertions.get(fingerprint) ?? []))) {
      const row = maskDeep({ id, ...found.row }, mask);
      candidates.set(identifyAnswer(row), { ...found, row });
    }
  }
  for (const example of examples) candidates.delete(identifyAnswer(example));
  if (candidates.size === 0) {
    throw new InvalidInput(
      "No recent run holds a judged answer to a case as it is written now. Give cases a rubric, expected_output or context and start with agent-gate run, or add --history git for the Action's history.",
    );
  }
  const chosen = drawEvenly(shuffle([...candidates.values()], 'draw'), size);
  return shuffle(chosen, 'order').map(({ row }) => row);
}

function listCandidates({ turns, checks }: Attempt, assertions: WrittenAssertion[]): Candidate[] {
  // Results are stored in the order of the assertions.
  const results = [...checks];
  return assertions.flatMap(({ check, name, expected, turn }) => {
    const criterion = expected[check.field];
    const parts = check.oneForEachItem ? [criterion].flat().map((item) => [item]) : [criterion];
    return parts.flatMap((part): Candidate[] => {
      const index = results.findIndex((result) => result.name === name);
      const outcome = index < 0 ? undefined : results.splice(index, 1)[0]?.status;
      const earlier = turns.slice(0, turn).map(({ input, actual_output }) => ({ input, answer: actual_output }));
      const last = earlier.pop();
      if (!last || (outcome !== 'passed' && outcome !== 'failed') || !LABELLED_CHECKS.includes(check)) return [];
      // A row's rubric or role is about its whole conversation, and cannot be about one later turn.
      const isAboutOneTurn = check.scope === 'conversation' && turn !== undefined && turn > 1;
      const needsNoJudge =
        check.field === 'expected_output' &&
        (expected.match === 'exact' || foldText(last.answer) === foldText(String(part)));
      if (isAboutOneTurn || needsNoJudge || [...earlier, last].some(({ answer }) => isBlank(answer))) return [];
      const row = { ...(earlier.length > 0 && { earlier }), ...last, [check.field]: part };
      return [{ row, check: check.name, outcome }];
    });
  });
}

/** By a hash, so that the same history gives the same sample. */
function shuffle(candidates: Candidate[], seed: string): Candidate[] {
  const hash = ({ row }: Candidate): string =>
    createHash('sha256').update(seed).update(identifyAnswer(row)).digest('hex');
  return candidates
    .map((candidate) => ({ candidate, key: hash(candidate) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ candidate }) => candidate);
}

/** As many failures as passes while both last, and within each, as many of one check as of another. */
function drawEvenly(candidates: Candidate[], size: number): Candidate[] {
  const byCheck = takeInTurn(candidates, ({ check, outcome }) => `${check} ${outcome}`);
  return takeInTurn(byCheck, ({ outcome }) => outcome).slice(0, size);
}

/** The first of every group, then the second of every group, and so on. */
function takeInTurn(candidates: Candidate[], getGroup: (candidate: Candidate) => string): Candidate[] {
  const counts = new Map<string, number>();
  return candidates
    .map((candidate) => {
      const round = counts.get(getGroup(candidate)) ?? 0;
      counts.set(getGroup(candidate), round + 1);
      return { candidate, round };
    })
    .sort((a, b) => a.round - b.round)
    .map(({ candidate }) => candidate);
}
