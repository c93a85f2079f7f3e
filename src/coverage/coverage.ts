import { NO_CALLS } from '../budget/estimate.js';
import { isFree, SPOIL_KINDS, type SpoilKind } from '../checks/spoiling.js';
import { matchesGlob } from '../checks/tools/calls.js';
import { createBareAttempt, listCalledTools } from '../core/attempt.js';
import { type Case, countJudgeCalls, isJudged, isScorable } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import { EXIT_CODES } from '../core/run.js';
import { describeShare } from '../core/tally.js';
import { compareTexts, countEmbeddingCalls } from '../engine/embedding.js';
import {
  lintSuite,
  listCheckedTools,
  listOfferedTools,
  listUncheckedTools,
  type SuiteFinding,
} from '../engine/lint.js';
import type { Project } from '../engine/project.js';
import { type Session, type SessionContext, withSession } from '../engine/session.js';
import { type Log, type LogRequest, openLog } from '../logs/log.js';
import { chooseTopics, listQuestions } from '../logs/topics.js';
import { describeWeakCase } from './advice.js';
import { type CaseTrials, ONLY_FORBIDS, runFreeTrials, type Trial } from './trials.js';

const TOPICS_SHOWN = 10;

type Outcomes = Record<Trial['outcome'], number>;

export interface Coverage {
  /** The share of the spoiled answers that were caught, of those that were tried. Null when none was. */
  strength: number | null;
  findings: SuiteFinding[];
  spoiled: Outcomes;
  by_kind: ({ kind: SpoilKind } & Outcomes)[];
  cases: (Pick<Case, 'id' | 'file' | 'line'> & Record<Trial['outcome'], SpoilKind[]> & { skipped?: string })[];
  /** Ids of the cases that only forbid something. */
  only_forbid: string[];
  /** `unseen` are names in checks that match no tool that is offered or was called. */
  tools: { unchecked: string[]; unseen: string[] };
  traffic?: { conversations: number; covered: number; topics: { name: string; question: string; share: number }[] };
  /** What left it unfinished, or below `--min-strength`. */
  reasons: string[];
  notes: string[];
  credits: Credits;
  exit_code: number;
}

interface CoverageRequest {
  judge?: boolean;
  minStrength?: number;
  log?: LogRequest;
}

/** How much of what could go wrong the suite would notice. It asks the agent nothing, and records nothing. */
export async function measureCoverage(
  project: Project,
  request: CoverageRequest,
  context: SessionContext,
): Promise<Coverage> {
  const { settings, settingsFile, cases } = project;
  const log = request.log && (await openLog(request.log));
  const all = await runFreeTrials(project, context.history);
  const jobs = all.flatMap(({ testCase, trials }) => {
    const assertions = request.judge ? testCase.assertions.filter(isJudged) : [];
    const open = assertions.length > 0 ? trials.filter(({ outcome }) => outcome === 'not_tried') : [];
    return open.map((trial) => ({ trial, testCase, assertions }));
  });
  const questions = log ? listQuestions(log, settingsFile.secrets) : [];
  const texts = log ? [...questions.map(({ text }) => text), ...cases.map(({ inputs }) => inputs[0] ?? '')] : [];
  const judge = countJudgeCalls(jobs.flatMap(({ assertions }) => assertions));
  const embedding = countEmbeddingCalls(texts, settings);

  return withSession({ ...project, cases: [] }, context, async (session) => {
    const first = { ...NO_CALLS, ...(embedding > 0 ? { embedding: 1 } : { judge: 1 }) };
    await session.start({ size: cases.length, estimate: { ...NO_CALLS, judge, embedding }, first });
    const likeness = log && (await compareTexts(texts, settings, session));
    let [done, errors] = [0, 0];
    await session.loop.forEach(jobs, async ({ trial, testCase, assertions }) => {
      const stored = { ...createBareAttempt('passed'), turns: trial.turns };
      const status = (await session.check({ ...testCase, assertions }, stored))?.status;
      const hasOwnCode = testCase.assertions.some((one) => !isFree(one) && !isJudged(one));
      if (status === 'failed') trial.outcome = 'caught';
      else if (status === 'error') errors += 1;
      else if (status && status !== 'not_run' && !hasOwnCode) trial.outcome = 'survived';
      context.onProgress({ type: 'checked', done: ++done, total: jobs.length, failed: 0 });
    });
    const measured = describeTrials(all, project, log);
    const chosen = likeness && chooseTopics(questions, likeness, TOPICS_SHOWN, { onlyUncovered: true });
    const conversations = log?.openings.length ?? 0;
    const traffic = chosen && {
      conversations,
      covered: chosen.covered,
      topics: chosen.topics.map((topic) => ({
        name: topic.name,
        question: topic.question.text,
        share: topic.conversations / conversations,
      })),
    };
    return {
      ...measured,
      findings: measured.findings.map((finding) => ({ ...finding, text: session.redaction.mask(finding.text) })),
      traffic,
      ...conclude(measured.strength, request, errors, session),
      notes: [...(log?.unread ?? []), ...session.warnings],
      credits: session.credits,
    };
  });
}

function countTrialOutcomes(trials: Trial[]): Outcomes {
  const outcomes = { caught: 0, survived: 0, not_tried: 0 };
  for (const { outcome } of trials) outcomes[outcome] += 1;
  return outcomes;
}

function describeTrials(all: CaseTrials[], { cases, settings }: Project, log: Log | undefined) {
  const offered = log?.offeredTools ?? [];
  const stored = all.flatMap(({ turns }) => listCalledTools(turns));
  const called = [...new Set([...(log?.calledTools ?? []), ...stored])];
  const known = [...new Set([...listOfferedTools(settings), ...offered, ...called])];
  const unchecked = listUncheckedTools(known, cases, settings);
  const named = [...new Set(cases.flatMap((testCase) => listCheckedTools(testCase)))];
  const trials = all.flatMap((one) => one.trials);
  const spoiled = countTrialOutcomes(trials);
  const tried = spoiled.caught + spoiled.survived;
  const findings: SuiteFinding[] = [
    ...lintSuite(cases, settings, { offered, called }),
    ...cases
      .filter((testCase) => !isScorable(testCase))
      .map(({ id }) => ({
        kind: 'no_check',
        case: id,
        text: 'It has no check that applies, so it can catch nothing.',
      })),
    ...all.flatMap(describeWeakCase),
    ...unchecked.map((tool) => ({
      kind: 'unchecked_tool',
      case: null,
      text: `No case checks the tool ${tool}. Name it in expected_tools or forbidden_tools, or leave it out with gate.ignore_tools.`,
    })),
  ];
  return {
    strength: tried > 0 ? spoiled.caught / tried : null,
    findings,
    spoiled,
    by_kind: SPOIL_KINDS.map((kind) => ({
      kind,
      ...countTrialOutcomes(trials.filter((trial) => trial.kind === kind)),
    })),
    cases: all.map(({ testCase: { id, file, line }, trials: own, skipped }) => {
      const list = (outcome: Trial['outcome']): SpoilKind[] =>
        own.flatMap((trial) => (trial.outcome === outcome ? trial.kind : []));
      return {
        id,
        file,
        line,
        caught: list('caught'),
        survived: list('survived'),
        not_tried: list('not_tried'),
        skipped,
      };
    }),
    only_forbid: all.flatMap(({ testCase, skipped }) => (skipped === ONLY_FORBIDS ? testCase.id : [])),
    tools: { unchecked, unseen: named.filter((name) => !known.some((tool) => matchesGlob(tool, name))) },
  };
}

function conclude(strength: number | null, { minStrength }: CoverageRequest, errors: number, { stop }: Session) {
  const isWeak = minStrength !== undefined && strength !== null && strength < minStrength;
  const gaps = [
    stop?.text,
    errors > 0 && `The judge gave no rating for ${errors} of the spoiled answers.`,
    minStrength !== undefined &&
      strength === null &&
      'No spoiled answer was tried, so there is no strength to hold to --min-strength.',
  ].filter((reason) => typeof reason === 'string');
  const verdict =
    stop?.cause === 'no_credits' ? 'no_credits' : gaps.length > 0 ? 'incomplete' : isWeak ? 'blocked' : 'passed';
  const below = isWeak ? [`That is below the minimum of ${describeShare(minStrength)}.`] : [];
  return { reasons: [...below, ...gaps], exit_code: EXIT_CODES[verdict] };
}
