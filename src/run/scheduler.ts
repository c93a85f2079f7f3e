import type { CaseRun, GateInput, Policy } from '../model/policy.js';
import type { RunContext } from './request.js';
import { CANCELLED, type Runner } from './runner.js';

export interface SchedulerOptions {
  runner: Runner;
  policy: Policy;
  concurrency: number;
  onProgress: RunContext['onProgress'];
}

/** Asks every case once, then whatever the policy wants to know. Returns what ended that early, if anything. */
export async function askCases(
  cases: CaseRun[],
  options: SchedulerOptions,
): Promise<Pick<GateInput, 'interruptions' | 'lateStop'>> {
  const { runner, policy, concurrency, onProgress } = options;
  await askEachOnce(cases, options);
  if (runner.stop) return { interruptions: [runner.stop] };

  for (let round = policy.next(cases); round.length > 0 && !runner.stop; round = policy.next(cases)) {
    await runInWorkers(round, concurrency, (caseRun) => {
      onProgress({ type: 'confirming', id: caseRun.testCase.id, attempt: caseRun.attempts.length + 1 });
      return runner.ask(caseRun);
    });
  }
  return runner.stop === CANCELLED ? { interruptions: [CANCELLED] } : { interruptions: [], lateStop: runner.stop };
}

async function askEachOnce(cases: CaseRun[], { runner, concurrency, onProgress }: SchedulerOptions): Promise<void> {
  const tally = { done: 0, failed: 0 };
  await runInWorkers(cases, concurrency, async (caseRun) => {
    await runner.ask(caseRun);
    const status = caseRun.attempts[0]?.status;
    if (status === undefined) return;
    tally.done += 1;
    if (status === 'failed' || status === 'error') tally.failed += 1;
    onProgress({ type: 'checked', ...tally, total: cases.length });
  });
}

export async function runInWorkers<Item>(
  items: Item[],
  workers: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(workers, items.length) }, worker));
}
