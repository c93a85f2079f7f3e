import { oneOrMany, optional } from '../schema/collections.js';
import { pattern } from '../schema/expected.js';
import { opening } from '../text/excerpt.js';
import { findPattern, showPattern } from '../text/pattern.js';
import { defineCheck, type Finding } from './check.js';
import { failAsEmpty, formatList, saysNothing } from './phrasing.js';

export const mustMatch = defineCheck({
  name: 'must_match',
  keys: {
    must_match: optional(oneOrMany(pattern), 'Regular expressions that must each match the answer as written.'),
  },
  field: 'must_match',
  holds: 'patterns',
  scope: 'last_answer',
  async run({ must_match }, context): Promise<Finding> {
    const answer = context.last.actual_output;
    if (saysNothing(context)) return failAsEmpty(`a match for ${formatList(must_match, showPattern)}`);
    const missing = must_match.filter((written) => !findPattern(written, answer));
    if (missing.length === 0) return { status: 'passed', reason: `matches ${formatList(must_match, showPattern)}` };
    return {
      status: 'failed',
      reason: `no match for ${formatList(missing, showPattern)}`,
      quote: `the answer says "${opening(context.mask(answer))}"`,
    };
  },
});
