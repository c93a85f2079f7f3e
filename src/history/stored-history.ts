import { setTimeout as sleep } from 'node:timers/promises';
import { type RunRecord, summaryOf } from '../gate/record.js';
import { InvalidInput } from '../input/problem.js';
import { auditEntriesOf } from './audit.js';
import { type Contents, readContents, readRuns } from './contents.js';
import { encodeAudit, encodeIndex, encodeRun } from './format.js';
import type { History } from './history.js';
import { INDEX } from './layout.js';
import type { Store } from './store.js';

const MAX_ATTEMPTS = 100;
const PAUSE_STEP_MS = 50;
const MAX_PAUSE_MS = 2000;

export function historyIn(store: Store): History {
  let known: Contents | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  /** One operation at a time: a write must build on the very snapshot that its index came from. */
  function inTurn<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = queue.then(operation);
    queue = result.catch(() => undefined);
    return result;
  }

  async function contents(): Promise<Contents> {
    known ??= await readContents(store);
    return known;
  }

  async function load(runs: number[]): Promise<RunRecord[]> {
    await contents();
    return (await readRuns(store, runs)).map(({ record }) => record);
  }

  async function checkWritable(): Promise<void> {
    await contents();
    await store.checkWritable();
  }

  async function append(...[finish, changes]: Parameters<History['append']>): Promise<RunRecord> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const before = await contents();
      // The audit log remembers a run that was deleted, so its number is not given out again.
      const run = Math.max(before.runs.at(-1)?.run ?? 0, before.entries.at(-1)?.run ?? 0) + 1;
      const stored = { record: { ...finish([...before.runs]), run }, changes };
      const runs = [...before.runs, summaryOf(stored.record)];
      const entries = [...before.entries, ...auditEntriesOf(stored)];
      known = undefined;
      if (await store.add({ run, record: encodeRun(stored), index: encodeIndex(runs), audit: encodeAudit(entries) })) {
        known = { runs, entries };
        return stored.record;
      }
      await sleep(Math.random() * Math.min(attempt * PAUSE_STEP_MS, MAX_PAUSE_MS));
    }
    const message = `Other runs wrote to the history first, ${MAX_ATTEMPTS} times in a row. Start fewer runs at once.`;
    throw new InvalidInput([{ file: store.place(INDEX), message }]);
  }

  return {
    runs: () => inTurn(async () => [...(await contents()).runs]),
    load: (runs) => inTurn(() => load(runs)),
    checkWritable: () => inTurn(checkWritable),
    append: (finish, changes) => inTurn(() => append(finish, changes)),
    audit: () => inTurn(async () => [...(await contents()).entries]),
    close: () => inTurn(() => store.close()),
  };
}
