import { oneOrMany, optional } from '../schema/collections.js';
import { excerptAround } from '../text/excerpt.js';
import { searchIn } from '../text/matching.js';
import { defineCheck, type Finding } from './check.js';
import { findSilence, formatList, listVisibleTexts, phrase, quotePhrase, warnOfPatterns } from './phrasing.js';

export const mustNotContain = defineCheck({
  name: 'must_not_contain',
  keys: {
    must_not_contain: optional(oneOrMany(phrase, { ofLines: true }), 'Phrases that must not be in the answer.'),
  },
  field: 'must_not_contain',
  scope: 'conversation',
  onlyForbids: () => true,
  matchesText: true,
  warn: ({ must_not_contain }) => warnOfPatterns(must_not_contain, 'must_not_match'),
  async run({ must_not_contain }, context): Promise<Finding> {
    const list = (phrases: string[], separator?: string): string =>
      formatList(phrases, (phrase) => quotePhrase(phrase, context), separator);
    for (const { text, number } of listVisibleTexts(context)) {
      const search = searchIn(text, 'banned');
      const found = must_not_contain.filter((phrase) => search(phrase));
      if (found[0] === undefined) continue;
      return {
        status: 'failed',
        reason: `must not contain ${list(found)}`,
        quote: `the answer says "${excerptAround(context.mask(text), found[0])}"`,
        turn: number,
      };
    }
    const unwanted = list(must_not_contain, ' or ');
    return findSilence(unwanted, context) ?? { status: 'passed', reason: `does not contain ${unwanted}` };
  },
});
