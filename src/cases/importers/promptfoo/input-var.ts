import { InvalidInput } from '../../../input/problem.js';
import { snakeCase } from '../../../input/spelling.js';
import { namesIn } from './template.js';
import type { Test } from './tests.js';

const USUAL_NAME = /^(user_)?(input|question|query|prompt|message|inquiry|request|utterance)$/;

/** Narrows the test's variables to the one that holds the question, and asks rather than guess among equals. */
export function inputVarOf(test: Test, inPrompts: Set<string>): string | undefined {
  const inAssertions = namesIn(JSON.stringify(test.assert));
  const clues = [
    (name: string): boolean => inPrompts.has(name),
    (name: string): boolean => USUAL_NAME.test(snakeCase(name)),
    (name: string): boolean => !inAssertions.has(name),
    (name: string): boolean => name === 'text',
  ];
  const names = clues.reduce((left, clue) => (left.some(clue) ? left.filter(clue) : left), Object.keys(test.vars));
  if (names.length <= 1) return names[0];
  throw new InvalidInput(
    `Any of these variables could be the question: ${names.join(', ')}. Pick one with --input-var NAME; the others become fields.`,
  );
}
