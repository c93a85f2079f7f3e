import { resolve } from 'node:path';
import { type CaseDefinition, defineCase } from '../../config/cases/identity.js';
import { readFileTrees } from '../../config/cases/read.js';
import { caseSchema } from '../../config/cases/schema.js';
import { plainValue } from '../../config/files/tree.js';
import { InvalidInput } from '../../core/errors.js';
import { asObject } from '../../core/json.js';
import type { Run } from '../../core/run.js';
import { type Keys, valueAt } from '../../schema/collections.js';
import { bareSpelling, nearestWord } from '../../text/words.js';
import type { NewCase } from '../new-case.js';

const REPLACED = ['id', 'input', 'turns', 'simulated_user'].map(bareSpelling);

/** A recorded conversation as scripted turns, with whatever else its case says today. */
export async function pinConversation(
  id: string,
  run: Run | undefined,
  suite: CaseDefinition[],
  cwd: string,
): Promise<{ written: NewCase; notes: string[] }> {
  if (!run) throw new InvalidInput('No such run is recorded here. agent-gate history lists the runs.');
  const result = run.cases.find((one) => one.id === id);
  if (!result) {
    const ids = run.cases.map((one) => one.id);
    const nearest = nearestWord(id, ids);
    const hint = nearest ? `The nearest is "${nearest}".` : 'Name another run with --run.';
    throw new InvalidInput(`Run ${run.run} has no case with the id "${id}". ${hint}`);
  }
  const { turns } = result.shown;
  const firstSimulated = turns.findIndex(({ simulated }) => simulated);
  if (firstSimulated === -1) {
    throw new InvalidInput(`In run ${run.run}, "${id}" has no turn of a simulated user, so there is nothing to pin.`);
  }
  if (run.answers_hidden)
    throw new InvalidInput(`Run ${run.run} did not store what was said, because of hide_answers.`);

  const source = suite.find((one) => one.id === id);
  const today = source ? await readAsWritten(source, cwd) : {};
  const kept = Object.entries(today).filter(([key]) => !REPLACED.includes(bareSpelling(key)));
  // Opening turns that were written down keep their own checks.
  const opening = [valueAt(today, 'turns') ?? []].flat().slice(0, firstSimulated);
  const pinned = turns.map(({ input }, index) => (valueAt(opening[index], 'input') === input ? opening[index] : input));
  return {
    written: { turns: pinned as NewCase['turns'], ...Object.fromEntries(kept) },
    notes: [
      source
        ? 'It has the checks of the simulated case. Those on an answer, such as must_contain, now look at the last answer alone.'
        : `"${id}" is no longer in the suite, so its checks were not copied.`,
    ],
  };
}

/** A definition holds parsed values, which cannot all be written back, so the file is read again. */
async function readAsWritten({ file, line, fingerprint }: CaseDefinition, cwd: string): Promise<Keys> {
  const { trees } = await readFileTrees(resolve(cwd, file), file, Number.POSITIVE_INFINITY);
  // A JSON file on one line has all its cases there.
  const isSource = (keys: unknown): boolean => {
    const { data } = caseSchema.safeParse(keys);
    return data !== undefined && defineCase(data, file, line).fingerprint === fingerprint;
  };
  return asObject(trees.flatMap((tree) => (tree.line === line ? [plainValue(tree)] : [])).find(isSource));
}
