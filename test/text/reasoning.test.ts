import { expect, test } from 'vitest';
import { removeReasoning } from '../../src/text/reasoning.js';

test.each([
  '<think>Is it 14 days? No.</think>You have 60 days.',
  '\n<THINKING>\n14?\n</THINKING>\n\nYou have 60 days.\n',
  'Is it 14 days? No.\n</think>\n\nYou have 60 days.',
  '<think>A stray ` and ``` and <think> again.</think>You have 60 days.',
  '<think>I end with </think> once I know: not 14.</think>You have 60 days.',
  '<thought>14?</thought>You have<reasoning>14?</reasoning>60 days.',
  'You have 60 days.\n<think>Or was it 14',
  '[THINK]14?[/THINK]You have 60 days.',
  '◁think▷14?◁/think▷You have 60 days.',
  '<seed:think>14?</seed:think>You have 60 days.',
  '<|START_THINKING|>14?<|END_THINKING|>You have 60 days.',
  '<|channel|>analysis<|message|>14?<|end|><|start|>assistant<|channel|>final<|message|>You have 60 days.',
  '<|channel>thought\n14?<channel|>You have 60 days.',
])('%j is the answer "You have 60 days."', (text) => {
  expect(removeReasoning(text)).toBe('You have 60 days.');
});

test.each(['<think>14 days.</think>', '<think>14 days, but', '14 days.</think>\n'])('%j is no answer', (text) => {
  expect(removeReasoning(text)).toBe('');
});

test.each([
  '  I think it is 60 days.\n',
  'Models open with a <think> tag, and I guarantee that.',
  'Write `<think>` and then `</think>`.',
  'Like this:\n```\n<think>Hm.</think>\n```\nThat is all.',
])('%j stays as it is', (text) => {
  expect(removeReasoning(text)).toBe(text);
});
