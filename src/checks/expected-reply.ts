import { optional } from '../schema/collections.js';
import { expectedSubset } from '../schema/expected.js';
import { defineCheck, type Finding } from './check.js';
import { compareSubset, matches, warnOfMatchers } from './matchers.js';

export const expectedReply = defineCheck({
  name: 'reply',
  keys: {
    expected_reply: optional(expectedSubset, 'A subset of the whole reply, with values or matchers.'),
  },
  field: 'expected_reply',
  holds: 'values',
  scope: 'last_answer',
  readsResponse: true,
  warn: ({ expected_reply }) => warnOfMatchers(expected_reply),
  async run({ expected_reply }, context): Promise<Finding> {
    const body = context.last.response?.body;
    if (body === undefined) return { status: 'error', reason: 'the whole reply is not known' };
    const finding = compareSubset('the reply', expected_reply, body, context);
    return { ...finding, excusesSilence: !matches(expected_reply, {}) };
  },
});
