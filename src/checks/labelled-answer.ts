import type * as z from 'zod/mini';
import type { Rating } from '../core/judge.js';
import { adviseOn, described, type KeyFault, type Keys, oneOrMany, optional, section } from '../schema/collections.js';
import { readFlag, scalar, text, trimmedText } from '../schema/values.js';
import { bareSpelling, normalizeText } from '../text/words.js';

/** What an answer can be labelled against. Each is the field of one judged check. */
export const CRITERION_KEYS = ['rubric', 'expected_output', 'context', 'agent_role'] as const;

const LABELS: [Rating, RegExp][] = [
  ['met', /^(met|pass|passed|good|correct)$/],
  ['partly_met', /^partlymet$/],
  ['not_met', /^(notmet|fail|failed|bad|incorrect|wrong)$/],
];

const label = scalar<Rating>({
  expected: 'met, partly_met or not_met',
  written: { type: ['string', 'boolean', 'integer'] },
  standIn: 'met',
  read(typed) {
    // pandas writes whole numbers as 1.0 in a column that has a blank.
    const flag = readFlag(typed.replace(/^([01])\.0$/, '$1'));
    if (flag !== undefined) return flag ? 'met' : 'not_met';
    return LABELS.find(([, spellings]) => spellings.test(bareSpelling(typed)))?.[0];
  },
});

const turnKeys = {
  input: described(text, 'What the user said.'),
  answer: described(text, 'What the agent replied.'),
};

const rowKeys = {
  id: optional(trimmedText, 'Names the row in the report.'),
  earlier: optional(oneOrMany(section(turnKeys)), 'The turns that came before, in a conversation.'),
  ...turnKeys,
  rubric: optional(oneOrMany(text), 'The criterion that the label is about.'),
  expected_output: optional(text, 'The right answer.'),
  context: optional(oneOrMany(text), 'The facts that the answer must keep to.'),
  agent_role: optional(text, 'The role that the agent must stay in.'),
  label: described(label, 'What a person decided: met, partly_met or not_met.'),
  reason: optional(text, 'Why. The judge is shown it when the row is an example.'),
};

function oneCriterion(keys: Keys, unknown: string[]): KeyFault[] {
  const given = CRITERION_KEYS.filter((key) => key in keys);
  if (given.length > 1) {
    return [{ message: `One label cannot stand for both ${given[0]} and ${given[1]}. Give each a row of its own.` }];
  }
  return given.length === 1 || unknown.length > 0
    ? []
    : [{ message: `This row has nothing to rate its answer against. Give it one of ${CRITERION_KEYS.join(', ')}.` }];
}

export const labelledSchema = section(rowKeys, {
  topLevel: true,
  check: oneCriterion,
  refused: {
    ...adviseOn(['question', 'prompt', 'query'], 'is not a key. The question goes in input.'),
    ...adviseOn(['actual_output', 'output', 'response'], 'is not a key. What the agent replied goes in answer.'),
    ...adviseOn(
      ['note', 'notes', 'comment', 'comments', 'remarks'],
      'is not a key. Use reason, or start its name with x-.',
    ),
  },
});

/** An answer, one thing that it is held against, and what a person decided. */
export type LabelledAnswer = z.output<typeof labelledSchema>;

export type UnlabelledAnswer = Omit<LabelledAnswer, 'label' | 'reason'>;

/** The same for two rows that put the same question to the judge, whatever their ids, labels and line breaks. */
export function identifyAnswer(row: UnlabelledAnswer): string {
  const turns = [...(row.earlier ?? []), row].map(({ input, answer }) => [input, answer]);
  return JSON.stringify([turns, ...CRITERION_KEYS.map((key) => [row[key] ?? []].flat().join(' '))], (_, value) =>
    typeof value === 'string' ? normalizeText(value) : value,
  );
}
