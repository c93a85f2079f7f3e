import { isDeepStrictEqual } from 'node:util';
import { getLastAnswer } from '../core/attempt.js';
import { isContainer, parseJson } from '../core/json.js';
import { listFencedBlocks, removeFence } from '../text/json-in-prose.js';
import type { CheckContext, Finding } from './check.js';
import { failAsEmpty, quotePhrase, saysNothing } from './phrasing.js';

/** JSON reads a longer whole number only roughly, so two ids could come out equal. */
const LONG_NUMBER = /(?<![.\d])\d{16,}/g;

const readWhole = (text: string): unknown => parseJson(removeFence(text));

/** The last answer, fenced or not, or else its one fenced block of JSON. Undefined when there is no such thing. */
export function readJsonAnswer({ turns }: CheckContext): unknown {
  const answer = getLastAnswer(turns);
  const whole = readWhole(answer);
  if (whole !== undefined) return whole;
  const blocks = listFencedBlocks(answer).map(parseJson).filter(isContainer);
  return blocks.length === 1 ? blocks[0] : undefined;
}

/** Whether two texts are the same object or list, whatever their spacing and the order of their keys. */
export function isSameJson(expected: string, answer: string): boolean {
  const wanted = readWhole(expected);
  const listLongNumbers = (text: string): string => (text.match(LONG_NUMBER) ?? []).sort().join();
  return (
    isContainer(wanted) &&
    isDeepStrictEqual(wanted, readWhole(answer)) &&
    listLongNumbers(expected) === listLongNumbers(answer)
  );
}

export function failAsNotJson(context: CheckContext): Finding {
  if (saysNothing(context)) return failAsEmpty('JSON');
  return {
    status: 'failed',
    reason: 'expected JSON, alone or in one fenced block',
    quote: `the answer says ${quotePhrase(context.last.actual_output, context)}`,
  };
}
