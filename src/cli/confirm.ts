import { createInterface } from 'node:readline';
import { InvalidInput } from '../model/errors.js';
import { isGood, listReleases } from '../model/releases.js';
import { plainText } from '../report/plain.js';
import type { History } from '../run/workspace.js';
import { isInCi } from './ci.js';
import type { Terminal } from './command.js';

/** Before a release goes into the shared history. Only a person is asked: some CI services give their jobs a terminal. */
export async function confirmReplacingBaseline(history: History, terminal: Terminal): Promise<void> {
  const { stdin, stdout, stderr, env, signal } = terminal;
  if (!stdin?.isTTY || !stdout.isTTY || !stderr.isTTY || isInCi(env)) return;
  const baseline = listReleases(await history.runs()).findLast(isGood);
  if (!baseline) return;
  stderr.write(`If this run passes, it replaces ${plainText(baseline.version)} as the team's baseline. Go on? [y/N] `);
  const lines = createInterface({ input: stdin, signal });
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (/^y(es)?$/i.test(answer.trim())) return;
  throw new InvalidInput('Nothing was run. Add --preview to compare with the baseline and leave it as it is.');
}
