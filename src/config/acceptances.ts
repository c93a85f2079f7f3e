import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ACCEPTANCE_FOLDER, type Acceptance } from '../core/acceptance.js';
import type { Problem } from '../core/errors.js';
import type { Cause } from '../core/run.js';
import { defaulted, described, names, oneOrMany, optional, section } from '../schema/collections.js';
import { amount, flag, text, trimmedText } from '../schema/values.js';
import { shownPath } from '../text/words.js';
import { parseDocuments } from './files/parse.js';
import { readTextFile } from './files/text-file.js';
import { plainValue } from './files/tree.js';
import { validate } from './files/validate.js';
import type { SettingsFile } from './settings/settings.js';

const acceptedCase = section({
  id: described(text, 'The id of the case.'),
  checks: defaulted(oneOrMany(text, { mayBeEmpty: true }), [], 'The checks that it may fail. By default all.'),
});

const schema = section(
  {
    reason: described(trimmedText, 'Why the loss is accepted.'),
    by: optional(trimmedText, 'Who accepts it. By default whoever starts the first run with this file.'),
    agent: described(trimmedText, 'The name of the agent.'),
    id: described(trimmedText, 'The blocked run.'),
    causes: defaulted(names, [], 'Why that run was blocked.'),
    trade: defaulted(flag, false, 'That run gained cases too, and was no worse as a whole.'),
    kept: optional(amount, 'The share of its pass rate that the suite kept.'),
    declined: optional(oneOrMany(text, { mayBeEmpty: true }), 'Cases that may be less reliable, but may not break.'),
    cases: defaulted(oneOrMany(acceptedCase, { mayBeEmpty: true }), [], 'The cases that it lost.'),
  },
  { topLevel: true },
);

/** This agent's acceptance files, whether or not they are used up. */
export function readAcceptances(
  { folder, agentName }: SettingsFile,
  cwd: string,
): { acceptances: Acceptance[]; problems: Problem[] } {
  const path = join(folder, ACCEPTANCE_FOLDER);
  const acceptances: Acceptance[] = [];
  const problems: Problem[] = [];
  for (const name of existsSync(path)
    ? readdirSync(path)
        .filter((one) => /^[^.].*\.ya?ml$/.test(one))
        .sort()
    : []) {
    const file = shownPath(join(path, name), cwd);
    const parsed = parseDocuments(readTextFile(join(path, name), file), { file, syntax: 'YAML' });
    const [tree] = parsed.documents;
    const read = tree && validate(schema, { file, tree, subject: 'The acceptance' }, plainValue(tree));
    problems.push(...parsed.problems, ...(read?.problems ?? []));
    if (read?.data?.agent !== agentName) continue;
    const { cases, causes, trade, ...rest } = read.data;
    const byId = Object.fromEntries(cases.map(({ id, checks }) => [id, checks]));
    acceptances.push({ ...rest, causes: causes as Cause[], trade: trade || undefined, cases: byId });
  }
  return { acceptances, problems };
}
