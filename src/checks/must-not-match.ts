import { oneOrMany, optional } from '../schema/collections.js';
import { excerptAround } from '../text/excerpt.js';
import { findPattern, pattern, showPattern } from '../text/pattern.js';
import { defineCheck, type Finding } from './check.js';
import { findSilence, listed } from './phrasing.js';

export const mustNotMatch = defineCheck({
  name: 'must_not_match',
  keys: {
    must_not_match: optional(oneOrMany(pattern), 'Regular expressions that must not match the answer as written.'),
  },
  field: 'must_not_match',
  holds: 'patterns',
  scope: 'conversation',
  onlyForbids: () => true,
  async run({ must_not_match }, context): Promise<Finding> {
    for (const { actual_output, number } of context.turns) {
      for (const written of must_not_match) {
        const [found] = findPattern(written, actual_output) ?? [];
        if (found === undefined) continue;
        return {
          status: 'failed',
          reason: `must not match ${showPattern(written)}`,
          quote: `the answer says "${excerptAround(context.mask(actual_output), found)}"`,
          turn: number,
        };
      }
    }
    const unwanted = listed(must_not_match, showPattern, ' or ');
    return findSilence(unwanted, context) ?? { status: 'passed', reason: `does not match ${unwanted}` };
  },
});
