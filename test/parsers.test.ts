import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCsv } from '../src/config/cases/csv.js';
import { InvalidInput } from '../src/core/errors.js';
import { decodeSpans } from '../src/targets/traces/otlp.js';
import { listFacts } from '../src/text/facts.js';
import { listFencedBlocks, removeFence } from '../src/text/json-in-prose.js';
import { foldText } from '../src/text/matching.js';
import { compilePattern } from '../src/text/pattern.js';
import { findPersonalData } from '../src/text/personal-data.js';
import { splitReasoning } from '../src/text/reasoning.js';
import { findShapes } from '../src/text/shapes.js';
import { runCase } from './checks/suite.js';
import { createSpan, encodeProtobuf, toolAttributes } from './targets/traces/spans.js';

// The parsers that we wrote, on text made of their own syntax. FUZZ=200000 SEED=1 fuzzes them for longer.
const RUNS = { numRuns: Number(process.env.FUZZ ?? 300), seed: Number(process.env.SEED ?? 20) };
const SYNTAX = [
  ...'{}[]()"\'\\,;:.-+@$%#*|?\n\r\t 019aZé٣\u0301\u200f\ud83d',
  ...[
    '```',
    '```json\n',
    '<think>',
    '</think>',
    '[THINK]',
    '\\b',
    '\\w',
    '(?i)',
    'input',
    '4111 ',
    'sk-',
    'https://',
    '://u:p@',
  ],
];
const texts = fc.array(fc.constantFrom(...SYNTAX), { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
const isInside =
  (text) =>
  ({ start, end }) =>
    start >= 0 && start < end && end <= text.length;

function isSheetInOrder(text) {
  try {
    return parseCsv(text, 'a.csv').rows.every(({ line }, at, rows) => line > (rows[at - 1]?.line ?? 0));
  } catch (error) {
    return error instanceof InvalidInput;
  }
}

test.each([
  [
    'the lines of fenced blocks are pieces of it',
    (text) =>
      [removeFence(text), ...listFencedBlocks(text).flatMap((block) => block.split('\n'))].every((one) =>
        text.includes(one),
      ),
  ],
  ['removing reasoning adds nothing', (text) => splitReasoning(text).answer.length <= text.length],
  ['folding leaves no line break', (text) => !/[\n\r\t]/.test(foldText(text))],
  ['secrets lie inside it', (text) => findShapes(text).every(isInside(text))],
  ['personal data lies inside it', (text) => findPersonalData(text).every(isInside(text))],
  ['facts are pieces of it', (text) => listFacts(text).every((fact) => text.includes(fact.text))],
  ['a pattern compiles or is refused', (text) => Boolean(compilePattern(text))],
  ['the rows of a sheet are in order, or it is refused', isSheetInOrder],
])('for any text, %s', { timeout: 0 }, (_, holds) => {
  fc.assert(fc.property(texts, holds), RUNS);
});

test('damaged protobuf gives spans or nothing', { timeout: 0 }, () => {
  const whole = encodeProtobuf([createSpan(toolAttributes('refund', { order: 7 }))]);
  const damages = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 4 });
  const isReadOrRefused = (changes, length) => {
    const bytes = Uint8Array.from(whole);
    for (const [at, byte] of changes) bytes[at] = byte;
    return (decodeSpans(bytes.subarray(0, length), 'protobuf') ?? []).every(({ id }) => typeof id === 'string');
  };
  fc.assert(fc.property(damages, fc.nat(whole.length * 2), isReadOrRefused), RUNS);
});

// Work that grew faster than the text would outlast the test's time limit.
test.each(['`', '<think', '[', '{', '\u0301\u0316', '1,', '@a.'])(
  'an answer of 300 KB of %j is checked',
  async (piece) => {
    const answer = `${piece.repeat(300_000 / piece.length)} right`;
    const checks = { must_contain: 'right', must_not_contain: '12', expected_json: { a: 1 }, ask_once: true };
    expect((await runCase(checks, answer)).checks.map(({ status }) => status).sort()).toEqual([
      'failed',
      'passed',
      'passed',
    ]);
  },
);
