import { oneOrMany, optional } from '../schema/collections.js';
import { pattern } from '../schema/expected.js';
import { excerptAround } from '../text/excerpt.js';
import { findPattern, showPattern } from '../text/pattern.js';
import { defineCheck, type Finding } from './check.js';
import { findSilence, formatList, listVisibleTexts } from './phrasing.js';

export const mustNotMatch = defineCheck({
  name: 'must_not_match',
  keys: {
    must_not_match: optional(
      oneOrMany(pattern, { ofLines: true }),
      'Regular expressions that must not match the answer as written.',
    ),
  },
  field: 'must_not_match',
  holds: 'patterns',
  scope: 'conversation',
  onlyForbids: () => true,
  async run({ must_not_match }, context): Promise<Finding> {
    for (const { text, number } of listVisibleTexts(context)) {
      for (const written of must_not_match) {
        const [found] = findPattern(written, text) ?? [];
        if (found === undefined) continue;
        return {
          status: 'failed',
          reason: `must not match ${showPattern(written)}`,
          quote: `the answer says "${excerptAround(context.mask(text), found)}"`,
          turn: number,
        };
      }
    }
    const unwanted = formatList(must_not_match, showPattern, ' or ');
    return findSilence(unwanted, context) ?? { status: 'passed', reason: `does not match ${unwanted}` };
  },
});
