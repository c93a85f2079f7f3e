import {
  adviseOn,
  defaulted,
  described,
  type KeyFault,
  type Keys,
  oneOrMany,
  optional,
  ownKeys,
  section,
  valueAt,
} from '../../schema/collections.js';
import { flag, type Reader, trimmedText, wholeNumber } from '../../schema/values.js';
import { quoteInput } from '../../text/words.js';
import { teamCheckSchema } from '../cases/schema.js';
import { agentSection } from './agent.js';
import { codeSection, hookKeys } from './code.js';
import { creditsSection } from './credits.js';
import { gateSection } from './gate.js';
import { embeddingsSection, judgeSection, simulatorSection } from './models.js';
import type { Settings } from './settings.js';

/** What tells where the cases are and whose they are. It is read even from a file with other faults. */
export const outline = {
  cases: defaulted(oneOrMany(trimmedText), 'agent-tests', 'Files, folders or globs, relative to this file.'),
  max_cases: defaulted(wholeNumber(1_000_000), 10_000, 'A larger suite is refused.'),
};

export const settingsSchema: Reader<Settings> = section(
  {
    ...outline,
    concurrency: defaulted(wholeNumber(1000), 8, 'How many cases are asked at once.'),
    agent: described(agentSection, 'The agent under test.'),
    variants: optional(ownKeys, 'By name, keys of agent that differ, such as model, url, body or run. For compare.'),
    judge: optional(judgeSection, 'The model that rates answers. Only judged checks need it.'),
    simulator: optional(simulatorSection, 'The model that plays a simulated user. By default the judge.'),
    embeddings: optional(embeddingsSection, 'The model that groups a log by meaning. For draft and coverage --log.'),
    credits: defaulted(creditsSection, {}, 'What a run may spend.'),
    gate: defaulted(gateSection, {}, 'What blocks a version.'),
    checks: defaulted(
      oneOrMany(teamCheckSchema, { mayBeEmpty: true }),
      [],
      'Your own checks. Each runs on every case that has what it refers to.',
    ),
    ...hookKeys,
    code: optional(codeSection, 'How your own functions are run.'),
    hide_answers: defaulted(
      flag,
      false,
      'Removes all that quotes a reply before anything is shown or recorded. On in the CI jobs of a public repository.',
    ),
  },
  {
    topLevel: true,
    check: checkRules,
    refused: {
      ...adviseOn(['url', 'protocol', 'headers', 'body', 'reply', 'timeout'], 'belongs under agent. Indent it there.'),
      ...adviseOn(['budget', 'balance'], 'belongs under credits. Indent it there.'),
      ...adviseOn(['fail_on', 'min_score', 'max_attempts', 'forbidden_tools'], 'belongs under gate. Indent it there.'),
    },
  },
);

function checkRules({ checks }: Keys): KeyFault[] {
  const names = Array.isArray(checks) ? checks.map((check) => valueAt(check, 'name')) : [];
  return names.flatMap((name, index) =>
    typeof name === 'string' && names.indexOf(name) < index
      ? {
          path: ['checks', index, 'name'],
          message: `Two checks are named ${quoteInput(name)}. Give each its own name.`,
        }
      : [],
  );
}
