import { adviseOn, defaulted, described, oneOrMany, optional, section } from '../../schema/collections.js';
import { trimmedText, wholeNumber } from '../../schema/values.js';

export const simulatedUserSchema = section(
  {
    goal: described(trimmedText, 'What the user wants, and will not accept. It may use {{fields.NAME}}.'),
    persona: optional(trimmedText, 'How the user writes and behaves.'),
    knows: defaulted(oneOrMany(trimmedText, { mayBeEmpty: true }), [], 'Facts that the user gives when asked.'),
    max_turns: defaulted(wholeNumber(100), 8, 'The case fails if the user has not stopped within this many turns.'),
  },
  {
    shorthand: 'goal',
    refused: {
      ...adviseOn(['instructions', 'scenario', 'task'], 'is not a key. Use goal.'),
      ...adviseOn(['facts', 'known_info'], 'is not a key. Use knows.'),
    },
  },
);
