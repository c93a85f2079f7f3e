import { ENOUGH_REGRESSIONS } from '../gate/confirming.js';
import { isOutcome } from '../gate/precedent.js';
import type { Change } from '../gate/record.js';
import { answersFor, settle, type Trial } from '../gate/trial.js';
import type { Reason } from '../gate/verdict.js';
import { counted } from '../text/count.js';
import { type Asker, CANCELLED } from './asker.js';
import type { World } from './request.js';

/** Each error has had its retries, so this many in a row end a case's confirming. */
const ERRORS_THAT_END_CONFIRMING = 2;

export interface Asking {
  asker: Asker;
  concurrency: number;
  onProgress: World['onProgress'];
}

/** Asks every case once, then confirms what changed. Returns what kept the verdict from being reached, if anything. */
export async function askAndConfirm(trials: Trial[], asking: Asking): Promise<Reason[]> {
  const { asker } = asking;
  await askEachOnce(trials, asking);
  if (asker.stop) return [asker.stop];

  if ((await confirmRegressions(trials, asking)) < ENOUGH_REGRESSIONS) {
    const inDoubt = unconfirmed(trials, 'regressed').length;
    if (inDoubt > 0) return [leftInDoubt(inDoubt, asker)];
    const passes = [...unconfirmed(trials, 'fixed'), ...unconfirmed(trials, 'new')];
    await inLanes(passes, asking.concurrency, (trial) => confirm(trial, asking));
  }
  // The verdict is clear by now, so running out of credits or into errors no longer matters.
  return asker.stop === CANCELLED ? [CANCELLED] : [];
}

function leftInDoubt(count: number, { stop }: Asker): Reason {
  const text = `${counted(count, 'suspected regression')} could not be confirmed or ruled out.`;
  return stop
    ? { ...stop, text: `${stop.text} ${text}` }
    : { cause: 'errors', text: `${text} Asking again ended in errors.` };
}

async function askEachOnce(trials: Trial[], { asker, concurrency, onProgress }: Asking): Promise<void> {
  const tally = { done: 0, failed: 0 };
  await inLanes(trials, concurrency, async (trial) => {
    await asker.ask(trial);
    const status = trial.attempts[0]?.status;
    if (status === undefined) return;
    tally.done += 1;
    if (status === 'failed' || status === 'error') tally.failed += 1;
    onProgress({ type: 'checked', ...tally, total: trials.length });
  });
}

/** Returns how many regressions hold. */
async function confirmRegressions(trials: Trial[], asking: Asking): Promise<number> {
  let held = trials.filter(isHeldRegression).length;
  // More lanes than it takes to block would buy attempts that the verdict does not need.
  await inLanes(unconfirmed(trials, 'regressed'), Math.min(asking.concurrency, ENOUGH_REGRESSIONS), async (trial) => {
    await confirm(trial, asking, () => held >= ENOUGH_REGRESSIONS);
    if (isHeldRegression(trial)) held += 1;
  });
  return held;
}

async function confirm(trial: Trial, { asker, onProgress }: Asking, isPointless = (): boolean => false): Promise<void> {
  const { attempts, maxAttempts, testCase } = trial;
  const keepsErring = (): boolean =>
    attempts.slice(-ERRORS_THAT_END_CONFIRMING).every(({ status }) => !isOutcome(status));
  while (
    settle(trial).unconfirmed &&
    attempts.length < maxAttempts &&
    !asker.stop &&
    !keepsErring() &&
    !isPointless()
  ) {
    onProgress({ type: 'confirming', id: testCase.id, attempt: attempts.length + 1 });
    await asker.ask(trial);
  }
}

function unconfirmed(trials: Trial[], change: Change): Trial[] {
  return trials.filter((trial) => {
    const settled = settle(trial);
    return settled.change === change && settled.unconfirmed;
  });
}

function isHeldRegression(trial: Trial): boolean {
  const settled = settle(trial);
  return settled.change === 'regressed' && !settled.unconfirmed && answersFor(trial);
}

async function inLanes<Item>(items: Item[], lanes: number, work: (item: Item) => Promise<void>): Promise<void> {
  const queue = items.values();
  const lane = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(lanes, items.length) }, lane));
}
