import { resolve } from 'node:path';
import { readBalance } from '../budget/balance.js';
import { type Calls, findLimit, NO_CALLS, priceCalls } from '../budget/estimate.js';
import { Ledger } from '../budget/ledger.js';
import { isUnpriced } from '../budget/prices.js';
import { runAssertion } from '../checks/assertion.js';
import type { CheckServices, Setup } from '../checks/check.js';
import { type LabelledConversation, toConversation } from '../checks/labelled.js';
import { readExamples, readLabelledFile } from '../config/labelled.js';
import type { Settings, SettingsFile } from '../config/settings/settings.js';
import type { Judge } from '../core/agent.js';
import { type Credits, describeAmount, type Meter } from '../core/credits.js';
import { Fault, InvalidInput } from '../core/errors.js';
import type { Reason } from '../core/run.js';
import { refuseToStart, weighEstimate } from '../engine/estimate.js';
import { openJudge } from '../engine/judge.js';
import { findPrices } from '../engine/prices.js';
import { createSetup, requireVariables } from '../engine/project.js';
import { Redaction } from '../engine/redaction.js';
import type { RunContext } from '../engine/request.js';
import { CANCELLED, ERRORS_IN_A_ROW } from '../engine/runner.js';
import { runInWorkers } from '../engine/scheduler.js';
import { createHttpClient } from '../io/http/client.js';
import { identifyAnswer, type LabelledAnswer } from '../schema/labelled.js';
import { counted } from '../text/words.js';
import { decideCalibration } from './agreement.js';
import type { Calibration, RatedRow, RowRating } from './calibration.js';

interface CalibrationRequest {
  file: string;
  repeat?: number;
  min?: number;
  budget?: number;
  concurrency?: number;
}

type Context = Omit<RunContext, 'contains'>;
type Row = RatedRow & LabelledConversation;

const MAX_REPEATS = 100;

/** read the labels → estimate → rate each answer with the gate's own checks → compare. The agent is never asked. */
export async function calibrate(
  settingsFile: SettingsFile,
  request: CalibrationRequest,
  context: Context,
): Promise<Calibration> {
  const settings = settingsFile.settings as Settings;
  const { repeat = 1, min, budget = settings.credits.budget ?? null, concurrency = settings.concurrency } = request;
  const refuse = (key: string, message: string): InvalidInput =>
    new InvalidInput([settingsFile.problemAt([key], message)]);
  if (!settings.judge) throw refuse('judge', 'There is no judge to measure. Add "judge" to the settings.');
  if (repeat > MAX_REPEATS) throw new InvalidInput(`--repeat is past the limit of ${MAX_REPEATS}.`);
  requireVariables(settingsFile, ([section]) => section === 'judge' || section === 'credits');
  const { rows, examples, warnings } = await loadRows(settingsFile, request, context.cwd);
  const prices = await findPrices(settings, await context.history.runs());
  if (budget !== null && prices.judge.expected === null) {
    throw refuse(
      'judge',
      'The budget cannot be enforced, because the judge is not in the price table. Set judge.price.',
    );
  }

  const http = createHttpClient(context.env);
  try {
    const { balance, warning = [] } = await readBalance(settings.credits, http, context.signal);
    const price = (calls: number): number | null =>
      priceCalls(judgeCalls(calls), (kind) => (kind === 'judge' ? prices.judge.expected : 0));
    const ratings = repeat * rows.reduce((sum, { assertions }) => sum + assertions.length, 0);
    const estimate = { answers: 0, ratings, expected: price(ratings), most: price(ratings) };
    const credits: Credits = {
      unit: settings.credits.unit,
      estimate,
      balance,
      budget,
      spent: 0,
      unpriced: isUnpriced(prices, estimate),
    };
    context.onProgress({ type: 'estimated', cases: rows.length, credits, noun: 'labelled answer' });
    const { shortfall = [], refusal } = weighEstimate(credits, price(1), settings.credits);

    const judge = await openJudge(settings.judge, { settings, settingsFile, examples }, http);
    const redaction = new Redaction(settingsFile.secrets, settings.hide_answers);
    const ledger = new Ledger(prices, findLimit(credits)?.amount);
    const stop: Reason | undefined = refusal
      ? refuseToStart(refusal)
      : await rateRows(rows, {
          ...context,
          setup: createSetup(settings),
          repeat,
          concurrency,
          judge,
          redaction,
          ledger,
          credits,
        });
    const rated = rows.map(({ turns: _, assertions: __, ...row }) => row);
    const decided = decideCalibration(rated, { min, stop });
    return {
      ...decided,
      reasons: decided.reasons.map(redaction.mask),
      warnings: [warnings, warning, shortfall].flat().map(redaction.mask),
      model: settings.judge.model,
      credits: { ...credits, spent: ledger.spent, calls: ledger.calls },
    };
  } finally {
    await http.close();
  }
}

const judgeCalls = (judge: number): Calls => ({ ...NO_CALLS, judge });

async function loadRows(
  settingsFile: SettingsFile,
  { file: named, min }: CalibrationRequest,
  cwd: string,
): Promise<{ rows: Row[]; examples: LabelledAnswer[]; warnings: string[] }> {
  const { file, unlabelled, ...read } = await readLabelledFile(resolve(cwd, named), cwd);
  const { examples, problems } = await readExamples(settingsFile, cwd);
  if (read.problems.length + problems.length > 0) throw new InvalidInput([...problems, ...read.problems]);

  const shown = new Set(examples.map(identifyAnswer));
  const setup = createSetup(settingsFile.settings as Settings);
  const rows = read.rows
    .filter((row) => !shown.has(identifyAnswer(row)))
    .map(
      (row): Row => ({
        id: row.id,
        file,
        line: row.line,
        label: row.label,
        ...toConversation(row, setup),
        ratings: [],
      }),
    );
  const gaps =
    rows.length === 0
      ? ['Every row is among judge.examples, and those are never scored. Label some other answers.']
      : min === undefined
        ? []
        : findMissingLabels(rows);
  if (gaps.length > 0) throw new InvalidInput(gaps.map((message) => ({ file, message })));
  const leftOut = (count: number, why: string): string[] =>
    count > 0 ? [`Left out ${counted(count, 'row')} ${why}.`] : [];
  const warnings = [
    ...leftOut(unlabelled, 'with no label'),
    ...leftOut(read.rows.length - rows.length, 'that judge.examples shows to the judge'),
  ];
  return { rows, examples, warnings };
}

/** On good answers alone, a judge that passes everything would reach any minimum. */
function findMissingLabels(rows: Row[]): string[] {
  return [...new Set(rows.map(({ check }) => check))].flatMap((name) => {
    const kinds = new Set(rows.filter(({ check }) => check === name).map(({ label }) => label === 'met'));
    const missing = kinds.has(true) ? 'not_met' : 'met';
    return kinds.size === 2
      ? []
      : `--min needs good and bad answers for each check. Add rows labelled ${missing} for ${name}.`;
  });
}

interface RatingOptions extends Pick<Context, 'signal' | 'onProgress'> {
  repeat: number;
  setup: Setup;
  concurrency: number;
  judge: Judge;
  redaction: Redaction;
  ledger: Ledger;
  credits: Credits;
}

/** Every row is rated once before any is repeated. Returns what ended that early, if anything. */
async function rateRows(rows: Row[], options: RatingOptions): Promise<Reason | undefined> {
  const { repeat, concurrency, ledger, redaction, signal, onProgress } = options;
  const queue = Array.from({ length: repeat }, () => rows).flat();
  let stop: Reason | undefined;
  let [done, errorsInARow] = [0, 0];
  await runInWorkers(queue, concurrency, async (row) => {
    if (stop || signal.aborted) return;
    const reservation = await ledger.reserve(judgeCalls(row.assertions.length));
    stop ??= findSpendingStop(options, reservation !== undefined);
    try {
      if (!reservation || stop) return;
      row.ratings.push(await rateRow(row, reservation.meters.judge, options));
      errorsInARow = 0;
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      if (fault.kind === 'no_credit') stop ??= { cause: 'no_credits', text: fault.message };
      if (fault.kind === 'no_credit' || fault.kind === 'cancelled') return;
      row.ratings.push({ status: 'error', reason: redaction.fault(fault) });
      if (fault.kind === 'auth') stop ??= { cause: 'stopped', text: fault.message };
      if (++errorsInARow >= Math.max(ERRORS_IN_A_ROW, concurrency)) {
        stop ??= { cause: 'stopped', text: `Stopped after ${errorsInARow} errors in a row. ${fault.message}` };
      }
    } finally {
      reservation?.release();
    }
    onProgress({ type: 'checked', done: ++done, total: queue.length, failed: 0 });
  });
  return signal.aborted ? CANCELLED : stop;
}

function findSpendingStop({ ledger, credits }: RatingOptions, fits: boolean): Reason | undefined {
  if (ledger.unmeasured && credits.budget !== null) {
    const text =
      'Stopped because the budget cannot be enforced: the judge reported no cost or usage. Set judge.price.per_call.';
    return { cause: 'stopped', text };
  }
  const limit = findLimit(credits);
  if (fits || !limit) return undefined;
  return {
    cause: 'no_credits',
    text: `The ${limit.source} of ${describeAmount(limit.amount, credits.unit)} pays for no more.`,
  };
}

/** A row with several criteria passes when all of them do, as a case does. */
async function rateRow({ turns, assertions }: Row, meter: Meter, options: RatingOptions): Promise<RowRating> {
  const { judge, redaction, signal } = options;
  const services: CheckServices = {
    mask: redaction.mask,
    judge: (request) => judge.rate(redaction.judgeRequest(request), { meter, signal }),
  };
  const passes: string[] = [];
  for (const assertion of assertions) {
    const finding = await runAssertion(assertion, turns, options.setup, services);
    const reason = redaction.reason(finding.reason, finding.quote);
    if (finding.status !== 'passed') return { status: 'failed', reason };
    passes.push(reason);
  }
  return { status: 'passed', reason: passes.join(' · ') };
}
