import { readBalance } from '../budget/balance.js';
import { countCalls } from '../budget/estimate.js';
import { isUnpriced, type Pricing } from '../budget/prices.js';
import type { Attempt } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import type { Recheck, RecheckedCase } from '../core/recheck.js';
import { type CaseInRun, EXIT_CODES, type Reason } from '../core/run.js';
import { startCaseRuns } from '../gate/baseline.js';
import { hasResults } from '../history/releases.js';
import { createHttpClient } from '../io/http/client.js';
import type { Mask } from '../text/secrets.js';
import { counted } from '../text/words.js';
import { refuseToStart, weighEstimate } from './estimate.js';
import { openJudge } from './judge.js';
import { findPrices } from './prices.js';
import { type Project, requireVariables } from './project.js';
import { Redaction } from './redaction.js';
import { asksTheSame, REPLAYING_AGENT, type Replay, replayCase, runReplayed } from './replay.js';
import type { RunContext } from './request.js';
import { Runner } from './runner.js';
import { runInWorkers } from './scheduler.js';
import { chooseRun, listLatestRuns, loadLatestResults } from './stored.js';

interface RecheckRequest {
  version?: string;
  run?: number;
  judge: boolean;
}

type Context = Omit<RunContext, 'contains'>;

const FREE: Pricing = { isFixed: true, expected: 0, price: () => 0 };

/** Applies today's checks to stored answers. It may ask the judge, never asks the agent, and records nothing. */
export async function recheck(project: Project, request: RecheckRequest, context: Context): Promise<Recheck> {
  const { settings, settingsFile, cases } = project;
  const runs = await context.history.runs();
  const answered = runs.filter(hasResults);
  const chosen =
    request.version === undefined && request.run === undefined
      ? listLatestRuns(answered.length > 0 ? answered : runs)
      : [chooseRun(runs, request.version, request.run)];
  const latest = await loadLatestResults(chosen, project, context.history);

  const redaction = new Redaction(settingsFile.secrets, settings.hide_answers);
  const { mask } = redaction;
  const unset = settingsFile.unset.find(({ path }) => path[0] === 'judge')?.problem.variable;
  const withoutJudge = request.judge ? unset && `the judge needs the variable ${unset}` : '--no-judge was given';
  const replays = cases.map((testCase) => {
    const stored = latest.get(testCase.id) ?? findByQuestion(testCase, latest, mask);
    return {
      written: testCase,
      stored,
      ...replayCase(testCase, stored, { mask, unit: settings.credits.unit, withoutJudge }),
    };
  });

  const replayed = replays.flatMap(({ testCase }) => testCase ?? []);
  const { attempts, credits, stop } = await checkReplayed(replayed, project, redaction, context);
  const results = replays.map(({ written, stored, ...replay }) =>
    describeResult(written, stored, replay, attempts.get(written.id)),
  );
  return { ...conclude(results, stop), credits, cases: results };
}

/** A default id can change with an edit to the checks. Fields may be what sets two such cases apart, so it must have none. */
function findByQuestion(testCase: Case, latest: Map<string, CaseInRun>, mask: Mask): CaseInRun | undefined {
  if (Object.keys(testCase.fields).length > 0 || testCase.simulated_user) return undefined;
  const alike = [...latest.values()].filter(({ result }) => asksTheSame(testCase, result.shown.turns, mask));
  return alike.length === 1 ? alike[0] : undefined;
}

/** Through the gate's own runner, so that the budget, the masking and each status are as in a run. */
async function checkReplayed(
  cases: Case[],
  project: Project,
  redaction: Redaction,
  { env, history, signal, onProgress }: Context,
): Promise<{ attempts: Map<string, Attempt>; credits: Credits; stop?: Reason }> {
  const { settings, settingsFile } = project;
  const judgeCalls = cases.reduce((sum, testCase) => sum + countCalls(testCase).judge, 0);
  if (judgeCalls > 0) requireVariables(settingsFile, ([section]) => section === 'credits');
  const prices = { ...(await findPrices(settings, await history.runs())), answer: FREE };
  const price = judgeCalls === 0 ? 0 : prices.judge.expected && prices.judge.expected * judgeCalls;
  const http = createHttpClient(env, settings.gate.patience);
  try {
    const credits: Credits = {
      unit: settings.credits.unit,
      estimate: { answers: 0, ratings: judgeCalls, expected: price, most: price },
      balance: judgeCalls > 0 ? (await readBalance(settings.credits, http, signal)).balance : null,
      budget: settings.credits.budget ?? null,
      spent: 0,
      unpriced: isUnpriced(prices, { answers: 0, ratings: judgeCalls }),
    };
    const attempts = new Map<string, Attempt>();
    if (judgeCalls > 0) onProgress({ type: 'estimated', cases: cases.length, credits });
    const refusal = judgeCalls > 0 && weighEstimate(credits, prices.judge.expected, settings.credits).refusal;
    if (refusal) return { attempts, credits, stop: refuseToStart(refusal) };

    const judge = judgeCalls > 0 && settings.judge ? await openJudge(settings.judge, project, http) : undefined;
    const estimate = { prices, credits, warnings: [] };
    const services = { agent: REPLAYING_AGENT, run: runReplayed, judge, patience: http.patience };
    const runner = new Runner({ ...services, settings, estimate, version: '', redaction, signal });
    await runInWorkers(startCaseRuns(cases, { since: [], inheritsFrom: [] }), settings.concurrency, async (caseRun) => {
      const attempt = await runner.ask({ caseRun });
      if (attempt) attempts.set(caseRun.testCase.id, attempt);
      if (judgeCalls > 0) onProgress({ type: 'checked', done: attempts.size, total: cases.length, failed: 0 });
    });
    const stop = runner.stop && { ...runner.stop, text: redaction.mask(runner.stop.text) };
    const { spent, calls } = runner.credits;
    return { attempts, credits: { ...credits, spent, calls: { answers: 0, ratings: calls?.ratings ?? 0 } }, stop };
  } finally {
    await http.close();
  }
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
