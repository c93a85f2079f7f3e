import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InvalidInput } from '../../core/errors.js';
import type { Run, RunSummary } from '../../core/run.js';
import { chooseRun } from '../../engine/stored.js';
import { createAcceptance } from '../../gate/acceptance.js';
import { FORMAT } from '../../history/record.js';
import { openCheckout } from '../../io/git/checkout.js';
import { findObstacleToAccepting, writeAcceptance } from '../../report/acceptance.js';
import { plainText } from '../../report/plain.js';
import { counted, shownPath } from '../../text/words.js';
import type { CommandDefinition } from '../command.js';
import { declareHistory, type HistoryOptions, wholeNumber } from '../options.js';
import { openSettings, withHistory } from '../workspace.js';

export const acceptCommand: CommandDefinition<HistoryOptions & { run?: number }> = {
  name: 'accept',
  summary: 'Write a file that accepts the losses of the last blocked run, to commit in the pull request',
  examples: [
    'agent-gate accept "The new model is better overall"',
    'agent-gate accept "Returns now take 30 days" --history git --run 12',
  ],
  declare(command) {
    command
      .argument('<reason>', 'why the losses are accepted; it goes into the audit log')
      .option('--run <number>', 'accept this run, as numbered by history', wholeNumber);
    declareHistory(command);
  },
  async execute(terminal, options, [written = '']) {
    const reason = written.trim();
    if (reason === '' || reason === 'REASON')
      throw new InvalidInput('Say why the losses are accepted, in quotes. It goes on the record.');
    const settingsFile = openSettings(terminal, options);
    const checkout = openCheckout(terminal.cwd, terminal.env);
    const run = await withHistory(terminal, settingsFile, options, async (history) => {
      const runs = await history.runs();
      const chosen =
        options.run === undefined && runs.length > 0
          ? await findLastBlocked(runs, checkout.contains)
          : chooseRun(runs, undefined, options.run);
      return (await history.load([chosen.run]))[0] as Run;
    });
    const obstacle =
      run.verdict === 'blocked' ? findObstacleToAccepting(run) : `it was not blocked: its verdict is ${run.verdict}`;
    if (obstacle) throw new InvalidInput(`Run ${run.run} cannot be accepted, because ${obstacle}.`);

    const { path, text } = writeAcceptance(run, reason, await checkout.user());
    const target = join(settingsFile.folder, path);
    const file = shownPath(target, terminal.cwd);
    if (existsSync(target))
      throw new InvalidInput([{ file, message: `This file accepts run ${run.run} already. Edit its reason there.` }]);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, text);
    const { cases: lost, declined = [] } = createAcceptance(run);
    const cases = Object.keys(lost);
    const also =
      declined.length > 0 ? ` It lets ${counted(declined.length, 'more case')} be less reliable, but not break.` : '';
    const what = cases.length > 0 ? `the loss of ${counted(cases.length, 'case')}` : 'what blocked it';
    return {
      document: { format: FORMAT, file, run: run.run, version: run.version, reason, cases },
      text: () =>
        plainText(
          `Wrote ${file}, which accepts ${what} in ${run.version} (run ${run.run}).${also} Commit it with the change.`,
        ),
    };
  },
};

/** A shared history also holds the runs of other people's branches. */
async function findLastBlocked(
  runs: RunSummary[],
  contains: (commit: string, ancestor: string) => Promise<boolean | undefined>,
): Promise<RunSummary> {
  const decided = runs
    .filter(
      ({ complete, verdict, whole_suite, kind }) =>
        (complete || verdict === 'blocked') && whole_suite && kind !== 'monitor',
    )
    .reverse();
  const blocked = decided.filter(({ verdict }) => verdict === 'blocked');
  const isInGit = await contains('HEAD', 'HEAD');
  for (const run of blocked.length > 0 ? decided : []) {
    if (isInGit && run.commit !== null && !(await contains('HEAD', run.commit))) continue;
    if (run.verdict === 'blocked') return run;
    if (run.run > (blocked[0]?.run ?? 0))
      throw new InvalidInput(
        `Run ${run.run} has passed since run ${blocked[0]?.run} was blocked. To accept that one anyway, name it with --run.`,
      );
  }
  throw new InvalidInput(
    blocked.length > 0
      ? `No blocked run is of a commit on this branch. Name one with --run; the latest is run ${blocked[0]?.run}.`
      : "No blocked run of the whole suite is recorded here. For the Action's history, add --history git.",
  );
}
