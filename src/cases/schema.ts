import type * as z from 'zod/mini';
import {
  adviceFor,
  defaulted,
  described,
  either,
  type KeyFault,
  type Keys,
  oneOrMany,
  optional,
  ownKeys,
  section,
} from '../input/collections.js';
import { amount, latency } from '../input/quantities.js';
import { nearestWord } from '../input/spelling.js';
import { choice, flag, Refusal, readFlag, scalar, text, textThat, trimmedText } from '../input/values.js';
import { foldText } from '../text/matching.js';

const FILLED_BY_THE_RUN = 'is filled in by the run, so a case cannot set it.';

const QUESTION_KEYS = ['question', 'prompt', 'query', 'user_input', 'message'];

const refused = {
  actual_output: `${FILLED_BY_THE_RUN} For the answer that you want, use expected_output.`,
  retrieval_context: `${FILLED_BY_THE_RUN} context is the answer key, which you supply; retrieval_context is what the agent fetched.`,
  tools_called: `${FILLED_BY_THE_RUN} For the calls that you want, use expected_tools.`,
  latency_ms: `${FILLED_BY_THE_RUN} For a limit, use max_latency.`,
  cost: `${FILLED_BY_THE_RUN} For a limit, use max_cost.`,
  ...adviceFor(QUESTION_KEYS, 'is not a key. The question goes in input.'),
  ...adviceFor(
    ['answer', 'expected', 'expected_answer', 'expected_response', 'ground_truth', 'reference'],
    'is not a key. Use expected_output, or must_contain for a part of the answer.',
  ),
};

const refusedInCase = {
  ...refused,
  ...adviceFor(['name', 'title'], 'is not a key. Use id.'),
  ...adviceFor(
    ['note', 'notes', 'comment', 'comments', 'remarks', 'description'],
    'is not a key. To keep it as a note, start its name with x-, as in x-notes.',
  ),
};

const phrase = textThat((typed) => {
  // Folding keeps every letter and digit, which spares nearly all phrases its cost.
  if (/[a-z\d]/i.test(typed) || foldText(typed).trim()) return typed;
  return new Refusal('holds only characters that matching ignores, so it would match every answer. Use words.');
});

export const names = oneOrMany(trimmedText, { mayBeEmpty: true, ofNames: true });

const expectedTool = section(
  {
    name: described(trimmedText, 'The name of the tool.'),
    args: optional(ownKeys, 'A subset of the arguments of the call. 42 and "42" are equal.'),
  },
  { shorthand: 'name', refused: { arguments: 'is not a key. Use args.', parameters: 'is not a key. Use args.' } },
);

const expectations = {
  must_contain: optional(
    oneOrMany(either([phrase, oneOrMany(phrase)], (value) => (Array.isArray(value) ? 1 : 0))),
    'Phrases that must each be in the answer. An inner list means any one of them.',
  ),
  must_not_contain: optional(oneOrMany(phrase), 'Phrases that must not be in the answer.'),
  rubric: optional(oneOrMany(text), 'Criteria that the judge must each rate as met. One rating each.'),
  expected_output: optional(phrase, 'The right answer.'),
  match: optional(choice('meaning', 'exact'), 'How expected_output is compared. exact never asks the judge.'),
  context: optional(oneOrMany(phrase), 'The ground truth: facts that the answer must agree with.'),
  expected_tools: optional(
    oneOrMany(expectedTool, { mayBeEmpty: true, ofNames: true }),
    'The calls that the agent must make, by name or with args. [] means no calls.',
  ),
  tool_match: optional(
    choice('exact', 'ordered', 'includes'),
    'exact: these calls in any order. ordered: in this order. includes: other calls are allowed.',
  ),
  forbidden_tools: optional(oneOrMany(trimmedText, { ofNames: true }), 'Names or globs of tools never to be called.'),
  ignore_tools: optional(names, 'Names or globs of tools that expected_tools disregards.'),
  agent_role: optional(text, 'The role that the judge must find every answer in.'),
  max_latency: optional(latency, 'The slowest acceptable answer, such as 2s. A bare number is in milliseconds.'),
  max_cost: optional(amount, 'The highest acceptable cost, in the unit of the settings.'),
};

const turn = section(
  { input: described(text, 'What the user says in this turn.'), ...expectations },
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
  const isMisnamed = (key: string): boolean => nearestWord(key, ['input', 'turns', ...QUESTION_KEYS]) !== undefined;
  return 'input' in keys || 'turns' in keys || unknown.some(isMisnamed)
    ? []
    : [{ message: 'This case asks nothing. Give it input or turns.' }];
}

export const caseSchema = section(
  {
    id: optional(id, 'Keys the history of the case. By default a short hash of the question.'),
    input: optional(text, 'The question of a single-turn case.'),
    turns: optional(oneOrMany(turn), 'Instead of input: a conversation. A turn is text, or input with its own checks.'),
    ...expectations,
    fields: defaulted(ownKeys, {}, 'Your own values, for {{fields.NAME}} in checks and in the request.'),
    tags: defaulted(names, [], 'Tags to select cases by, with --tag.'),
    skip: defaulted(names, [], 'Names of checks to leave out for this case.'),
    critical: defaulted(flag, false, 'One failure blocks, with or without a baseline.'),
    known_failure: optional(knownFailure, 'Why this case is known to fail. It runs and is scored, but does not block.'),
    ask_once: defaulted(flag, false, 'For a case with side effects: never asked again or retried.'),
  },
  { refused: refusedInCase, check: oneQuestion, topLevel: true },
);

const MODIFIERS = ['name', 'match', 'tool_match', 'ignore_tools'];

export const teamCheckSchema = section(
  { name: described(id, 'The name of the check, in reports and in skip.'), ...expectations },
  {
    check: (keys) =>
      Object.keys(keys).every((key) => MODIFIERS.includes(key))
        ? [{ message: 'This check tests nothing. Give it a key such as must_contain or rubric.' }]
        : [],
  },
);

export type WrittenCase = z.output<typeof caseSchema>;
export type ExpectedTool = z.output<typeof expectedTool>;
export type Turn = z.output<typeof turn>;
export type TeamCheck = z.output<typeof teamCheckSchema>;
/** What an author may expect of a case, of one turn, or in one of the team's own checks. */
export type Expectations = Omit<Turn, 'input'>;
