import { optional } from '../schema/collections.js';
import { expectedSubset } from '../schema/expected.js';
import { defineCheck, type Finding } from './check.js';
import { failAsNotJson, readJsonAnswer } from './json-answer.js';
import { compareSubset, warnOfMatchers } from './matchers.js';

export const expectedJson = defineCheck({
  name: 'json',
  keys: {
    expected_json: optional(expectedSubset, 'A subset of the answer, read as JSON, with values or matchers.'),
  },
  field: 'expected_json',
  holds: 'values',
  scope: 'last_answer',
  warn: ({ expected_json }) => warnOfMatchers(expected_json),
  async run({ expected_json }, context): Promise<Finding> {
    const answer = readJsonAnswer(context);
    return answer === undefined ? failAsNotJson(context) : compareSubset('the answer', expected_json, answer, context);
  },
});
