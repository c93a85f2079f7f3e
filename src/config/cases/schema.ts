import type * as z from 'zod/mini';
import { CHECK_KEYS, OPTION_KEYS } from '../../checks/registry.js';
import {
  adviseOn,
  defaulted,
  described,
  type KeyFault,
  type Keys,
  names,
  oneOrMany,
  optional,
  ownKeys,
  section,
} from '../../schema/collections.js';
import {
  choice,
  flag,
  Refusal,
  readFlag,
  scalar,
  text,
  textThat,
  trimmedText,
  wholeNumber,
} from '../../schema/values.js';
import { nearestWord } from '../../text/words.js';
import { hookKeys } from '../settings/code.js';
import { simulatedUserSchema } from './simulated-user.js';

const FILLED_BY_THE_RUN = 'is filled in by the run, so a case cannot set it.';

const ASKING_KEYS = ['input', 'turns', 'simulated_user'];
const QUESTION_KEYS = ['question', 'prompt', 'query', 'user_input', 'message'];

const refused = {
  actual_output: `${FILLED_BY_THE_RUN} For the answer that you want, use expected_output.`,
  retrieval_context: `${FILLED_BY_THE_RUN} context is the answer key, which you supply; retrieval_context is what the agent fetched.`,
  tools_called: `${FILLED_BY_THE_RUN} For the calls that you want, use expected_tools.`,
  latency_ms: `${FILLED_BY_THE_RUN} For a limit, use max_latency.`,
  cost: `${FILLED_BY_THE_RUN} For a limit, use max_cost.`,
  ...adviseOn(QUESTION_KEYS, 'is not a key. The question goes in input.'),
  ...adviseOn(
    ['answer', 'expected', 'expected_answer', 'expected_response', 'ground_truth', 'reference'],
    'is not a key. Use expected_output, or must_contain for a part of the answer.',
  ),
};

const refusedInCase = {
  ...refused,
  ...adviseOn(['name', 'title'], 'is not a key. Use id.'),
  ...adviseOn(
    ['note', 'notes', 'comment', 'comments', 'remarks', 'description'],
    'is not a key. To keep it as a note, start its name with x-, as in x-notes.',
  ),
};

const attachments = optional(
  oneOrMany(trimmedText, { ofLines: true }),
  'Files that go with the question, as paths from the case file.',
);

const turn = section(
  { input: described(text, 'What the user says in this turn.'), attachments, ...CHECK_KEYS },
  { shorthand: 'input', refused },
);

/** A spreadsheet column says "no" for the other cases, and that must not excuse them. */
const knownFailure = scalar<string | false>({
  expected: 'a reason',
  written: { type: ['string', 'number', 'boolean', 'null'], not: { const: true } },
  standIn: false,
  read(typed) {
    if (readFlag(typed)) return new Refusal('needs a reason, such as "Refunds are being rewritten"', true);
    return readFlag(typed) === false || /^(null|~|none|n\/a|-)$/i.test(typed.trim()) ? false : typed.trim();
  },
});

const id = textThat((typed) =>
  /^[^\p{Cc}\u2028\u2029]{1,200}$/u.test(typed.trim())
    ? typed.trim().normalize()
    : new Refusal('must be one line of at most 200 characters.'),
);

function oneQuestion(keys: Keys, unknown: string[]): KeyFault[] {
  if ('input' in keys && 'turns' in keys) {
    return [
      { message: 'This case has both input and turns. Keep input for one question, or turns for a conversation.' },
    ];
  }
  // A question under the wrong key has its own message: in a table, one for the header and not one a row.
  const isMisnamed = (key: string): boolean => nearestWord(key, [...ASKING_KEYS, ...QUESTION_KEYS]) !== undefined;
  return ASKING_KEYS.some((key) => key in keys) || unknown.some(isMisnamed)
    ? []
    : [{ message: 'This case asks nothing. Give it input or turns.' }];
}

const priorMessage = section({
  role: described(choice('user', 'assistant', 'system'), 'Who said it.'),
  content: described(text, 'What was said.'),
});

const sharableKeys = {
  input: optional(text, 'The question of a single-turn case.'),
  turns: optional(oneOrMany(turn), 'Instead of input: a conversation. A turn is text, or input with its own checks.'),
  attachments,
  tool_results: optional(
    ownKeys,
    "By a tool's name, its result, or a list of { args, result }. For calls that the model hands back.",
  ),
  prior_messages: optional(oneOrMany(priorMessage), 'A canned conversation that is sent before the question.'),
  simulated_user: optional(simulatedUserSchema, 'A user whom a model plays, after any input or turns.'),
  ...CHECK_KEYS,
  fields: defaulted(ownKeys, {}, 'Your own values, for {{fields.NAME}} in the question, the checks and the request.'),
  ...hookKeys,
  tags: defaulted(names, [], 'Tags to select cases by, with --tag.'),
  skip: defaulted(names, [], 'Names of checks to leave out for this case.'),
  critical: defaulted(flag, false, 'One failure blocks, with or without a baseline.'),
  known_failure: optional(knownFailure, 'Why this case is known to fail. It runs and is scored, but does not block.'),
  repeat: optional(wholeNumber(100), 'Ask at least this many times. With critical, every attempt must pass.'),
  ask_once: defaulted(flag, false, 'For a case with side effects: never asked again or retried.'),
};

export const defaultsSchema = section(sharableKeys, {
  refused: { ...refusedInCase, ...adviseOn(['id', 'each'], 'cannot be a default. Put it on a case.') },
  topLevel: true,
});

export const caseSchema = section(
  {
    id: optional(id, 'Keys the history of the case. By default a short hash of the question.'),
    ...sharableKeys,
    each: optional(oneOrMany(ownKeys), 'A list of fields. Each item makes one case.'),
  },
  { refused: refusedInCase, check: oneQuestion, topLevel: true },
);

export const teamCheckSchema = section(
  { name: described(id, 'The name of the check, in reports and in skip.'), ...CHECK_KEYS },
  {
    check: (keys) =>
      Object.keys(keys).every((key) => key === 'name' || OPTION_KEYS.includes(key))
        ? [{ message: 'This check tests nothing. Give it a key such as must_contain or rubric.' }]
        : [],
  },
);

export type WrittenCase = z.output<typeof caseSchema>;
export type TurnDefinition = z.output<typeof turn>;

export type { ExpectedTool } from '../../checks/tools/calls.js';
