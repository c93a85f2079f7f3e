import { NO_CALLS } from '../budget/estimate.js';
import type { Attempt, CaseStatus, CheckResult } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import { countJudgeCalls } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import { type CaseInRun, EXIT_CODES, type Reason } from '../core/run.js';
import type { Project } from '../engine/project.js';
import { asksTheSame, type NotApplied, type Replay, replayCase } from '../engine/replay.js';
import { type SessionContext, withSession } from '../engine/session.js';
import { chooseRun, listLatestRuns, loadLatestResults } from '../engine/stored.js';
import { hasResults } from '../gate/releases.js';
import type { Mask } from '../text/secrets.js';
import { counted } from '../text/words.js';

/** One stored answer under today's checks. */
export interface RecheckedCase extends Pick<Case, 'id' | 'file' | 'line' | 'known_failure'> {
  /** The run that the answer is from, and what the case's status was there. Null when no run has the case. */
  stored: { version: string; run: number; status: CaseStatus } | null;
  /** `partial` passed every check that could be applied, and `not_run` had none applied. */
  status: CaseStatus | 'partial';
  /** Why it failed or ended in error. */
  reason?: string;
  checks: CheckResult[];
  not_applied: NotApplied[];
}

export interface Recheck {
  /** What stopped it, or left it with nothing checked. */
  reasons: string[];
  exit_code: number;
  warnings: string[];
  credits: Credits;
  cases: RecheckedCase[];
}

interface RecheckRequest {
  version?: string;
  run?: number;
  judge: boolean;
}

/** Applies today's checks to stored answers. It may ask the judge, never asks the agent, and records nothing. */
export async function recheck(project: Project, request: RecheckRequest, context: SessionContext): Promise<Recheck> {
  const { settings, settingsFile, cases } = project;
  const runs = await context.history.runs();
  const answered = runs.filter(hasResults);
  const chosen =
    request.version === undefined && request.run === undefined
      ? listLatestRuns(answered.length > 0 ? answered : runs)
      : [chooseRun(runs, request.version, request.run)];
  const latest = await loadLatestResults(chosen, project, context.history);

  const unset = settingsFile.unset.find(({ path }) => path[0] === 'judge')?.problem.variable;
  const withoutJudge = request.judge ? unset && `the judge needs the variable ${unset}` : '--no-judge was given';

  return withSession({ ...project, cases: [] }, context, async (session) => {
    const { mask } = session.redaction;
    const replays = cases.map((testCase) => {
      const stored = latest.get(testCase.id) ?? findByQuestion(testCase, latest, mask);
      return { testCase, stored, ...replayCase(testCase, stored, { mask, unit: settings.credits.unit, withoutJudge }) };
    });
    const jobs = replays.flatMap(({ job }) => job ?? []);
    const judge = countJudgeCalls(jobs.flatMap(({ testCase }) => testCase.assertions));
    await session.start({ size: jobs.length, estimate: { ...NO_CALLS, judge }, first: { ...NO_CALLS, judge: 1 } });
    const attempts = new Map<string, Attempt>();
    await session.loop.forEach(jobs, async ({ testCase, stored, adjust }) => {
      const attempt = await session.check(testCase, stored, { adjust });
      if (attempt) attempts.set(testCase.id, attempt);
      if (judge > 0) context.onProgress({ type: 'checked', done: attempts.size, total: jobs.length, failed: 0 });
    });
    const results = replays.map(({ testCase, stored, ...replay }) =>
      describeResult(testCase, stored, replay, attempts.get(testCase.id)),
    );
    const { credits, warnings, stop } = session;
    return { ...conclude(results, stop), credits, warnings, cases: results };
  });
}

/** A default id can change with an edit to the checks. Fields may be what sets two such cases apart, so it must have none. */
function findByQuestion(testCase: Case, latest: Map<string, CaseInRun>, mask: Mask): CaseInRun | undefined {
  if (Object.keys(testCase.fields).length > 0 || testCase.simulated_user) return undefined;
  const alike = [...latest.values()].filter(({ result }) => asksTheSame(testCase, result.shown.turns, mask));
  return alike.length === 1 ? alike[0] : undefined;
}

function describeResult(
  { id, file, line, known_failure }: Case,
  stored: CaseInRun | undefined,
  { notApplied }: Replay,
  attempt: Attempt | undefined,
): RecheckedCase {
  const status = attempt?.status ?? 'not_run';
  const hasGaps = notApplied.length > 0;
  return {
    ...{ id, file, line, known_failure },
    stored: stored ? { version: stored.run.version, run: stored.run.run, status: stored.result.status } : null,
    status: hasGaps && status === 'passed' ? 'partial' : hasGaps && status === 'unscored' ? 'not_run' : status,
    reason: status === 'failed' || status === 'error' ? attempt?.reason : undefined,
    checks: attempt?.checks ?? [],
    not_applied: notApplied,
  };
}

function conclude(cases: RecheckedCase[], stop: Reason | undefined): Pick<Recheck, 'reasons' | 'exit_code'> {
  const count = (...statuses: RecheckedCase['status'][]): number =>
    cases.filter(({ status }) => statuses.includes(status)).length;
  const reasons = [
    stop?.text,
    count('error') > 0 && `${counted(count('error'), 'case')} ended in error.`,
    !stop && count('passed', 'partial', 'failed', 'error') === 0 && 'No stored answer could be checked.',
  ].filter((reason) => typeof reason === 'string');
  const hasFailure = cases.some(({ status, known_failure }) => status === 'failed' && known_failure === undefined);
  const otherwise = stop?.cause === 'no_credits' ? 'no_credits' : reasons.length > 0 ? 'incomplete' : 'passed';
  return { reasons, exit_code: EXIT_CODES[hasFailure ? 'blocked' : otherwise] };
}
