import { resolve } from 'node:path';
import { NO_CALLS } from '../budget/estimate.js';
import { type LabelledConversation, toConversation } from '../checks/labelled.js';
import { identifyAnswer, type LabelledAnswer } from '../checks/labelled-answer.js';
import { readExamples, readLabelledFile } from '../config/labelled.js';
import type { Settings, SettingsFile } from '../config/settings/settings.js';
import { createBareAttempt } from '../core/attempt.js';
import { InvalidInput } from '../core/errors.js';
import { createSetup, overrideSettings, requireVariables } from '../engine/project.js';
import { type Session, type SessionContext, withSession } from '../engine/session.js';
import { counted } from '../text/words.js';
import { decideCalibration } from './agreement.js';
import type { Calibration, RatedRow } from './calibration.js';

interface CalibrationRequest {
  file: string;
  repeat?: number;
  min?: number;
  budget?: number;
  concurrency?: number;
}

type Row = RatedRow & LabelledConversation;

const MAX_REPEATS = 100;

/** read the labels → estimate → rate each answer with the gate's own checks → compare. The agent is never asked. */
export async function calibrate(
  settingsFile: SettingsFile,
  request: CalibrationRequest,
  context: SessionContext,
): Promise<Calibration> {
  const settings = overrideSettings(settingsFile.settings as Settings, request);
  const { repeat = 1, min } = request;
  const { judge } = settings;
  if (!judge) {
    throw new InvalidInput([
      settingsFile.problemAt(['judge'], 'There is no judge to measure. Add "judge" to the settings.'),
    ]);
  }
  if (repeat > MAX_REPEATS) throw new InvalidInput(`--repeat is past the limit of ${MAX_REPEATS}.`);
  requireVariables(settingsFile, ([section]) => section === 'judge' || section === 'credits');
  const { rows, examples, warnings } = await loadRows(settingsFile, request, context.cwd);

  return withSession({ settings, settingsFile, examples, cases: [] }, context, async (session) => {
    const ratings = repeat * rows.reduce((sum, { assertions }) => sum + assertions.length, 0);
    const [estimate, first] = [
      { ...NO_CALLS, judge: ratings },
      { ...NO_CALLS, judge: 1 },
    ];
    await session.start({ size: rows.length, noun: 'labelled answer', estimate, first });
    // Every row is rated once before any is repeated.
    const queue = Array.from({ length: repeat }, () => rows).flat();
    let done = 0;
    await session.loop.forEach(queue, async (row) => {
      if (await rateRow(row, session))
        context.onProgress({ type: 'checked', done: ++done, total: queue.length, failed: 0 });
    });
    const rated = rows.map(({ turns: _, assertions: __, ...row }) => row);
    return {
      ...decideCalibration(rated, { min, stop: session.stop }),
      warnings: [...warnings, ...session.warnings],
      model: judge.model,
      credits: session.credits,
    };
  });
}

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

/** A row with several criteria passes when all of them do, as a case does. False when it could not be rated. */
async function rateRow(row: Row, session: Session): Promise<boolean> {
  const attempt = await session.check(row, { ...createBareAttempt('not_run'), turns: row.turns });
  if (!attempt || attempt.status === 'not_run') return false;
  const { status, checks, reason = checks.map((check) => check.reason).join(' · ') } = attempt;
  row.ratings.push({ status: status === 'unscored' ? 'failed' : status, reason });
  return true;
}
