import { either, oneOrMany, optional } from '../schema/collections.js';
import { excerptAround, excerptNearest } from '../text/excerpt.js';
import { containsText, searchIn } from '../text/matching.js';
import { defineCheck, type Finding } from './check.js';
import { formatList, phrase, quotePhrase, saysNothing, warnOfPatterns } from './phrasing.js';

export const mustContain = defineCheck({
  name: 'must_contain',
  keys: {
    must_contain: optional(
      oneOrMany(
        either([phrase, oneOrMany(phrase)], (value) => (Array.isArray(value) ? 1 : 0)),
        { ofLines: true },
      ),
      'Phrases that must each be in the answer. An inner list means any one of them.',
    ),
  },
  field: 'must_contain',
  scope: 'last_answer',
  matchesText: true,
  warn: ({ must_contain }) => warnOfPatterns(must_contain.flat(), 'must_match'),
  async run({ must_contain }, context): Promise<Finding> {
    const answer = context.last.actual_output;
    const search = searchIn(answer, 'required');
    const choices = must_contain.map((item) => [item].flat());
    const found = choices.map((phrases) => phrases.find((phrase) => search(phrase)));
    const missing = choices.filter((_, index) => found[index] === undefined);
    const quote = (phrase = ''): string => quotePhrase(phrase, context);
    if (missing.length === 0) return { status: 'passed', reason: `found ${formatList(found, quote)}` };

    const reason = `missing ${formatList(missing, (phrases) => formatList(phrases, quote, ' or '))}`;
    if (saysNothing(context)) return { status: 'failed', reason: `${reason}: the answer is empty` };
    const [first = '', ...others] = missing[0] ?? [];
    const inside = [first, ...others].find((one) => containsText(answer, one));
    const excerpt = inside ? excerptAround(context.mask(answer), inside) : excerptNearest(context.mask(answer), first);
    const where =
      inside === undefined ? '' : `, found only inside another ${/^\W*\d/.test(inside) ? 'number' : 'word'}`;
    return { status: 'failed', reason: reason + where, quote: `the answer says "${excerpt}"` };
  },
});
