import { isObject } from '../core/json.js';
import { either, oneOrMany, optional } from '../schema/collections.js';
import { expectedSubset } from '../schema/expected.js';
import { scalar } from '../schema/values.js';
import { defineCheck, type Finding } from './check.js';
import { asWritten, matches, warnOfMatchers } from './matchers.js';
import { describeValue, quotePhrase, saysNothing } from './phrasing.js';

const status = scalar<string>({
  expected: 'an HTTP status from 200 to 599, such as 403',
  written: { type: ['integer', 'string'] },
  standIn: '200',
  read: (typed) => (/^([2-5]\d\d|\{\{[^{}]+\}\})$/.test(typed.trim()) ? typed.trim() : undefined),
});

const isExpected = (expected: unknown, actual: number): boolean =>
  [expected].flat().some((option) => matches(option, actual));

export const expectedStatus = defineCheck({
  name: 'status',
  keys: {
    expected_status: optional(
      either([oneOrMany(status, { ofNames: true }), expectedSubset], (value) => (isObject(value) ? 1 : 0)),
      'The HTTP status of the reply, or a list of which any one counts. An expected refusal is an answer.',
    ),
  },
  field: 'expected_status',
  scope: 'last_answer',
  readsResponse: true,
  warn: ({ expected_status }) => warnOfMatchers(expected_status),
  expectsFault({ expected_status }, { kind, details: { status } }) {
    if (status === undefined) return false;
    // Providers report an empty account or a wrong key under 400 too, and that is not the refusal that the case means.
    if (kind === 'no_credit' ? status !== 402 : kind === 'auth' && status !== 401 && status !== 403) return false;
    // Another refusal of this request is a wrong answer. An outage or a refused key that nobody expected stays a fault.
    return isExpected(expected_status, status) || (kind === 'bad_reply' && status < 500);
  },
  async run({ expected_status }, context): Promise<Finding> {
    const actual = context.last.response?.status;
    if (actual === undefined) return { status: 'error', reason: 'the HTTP status is not known' };
    if (isExpected(expected_status, actual)) {
      return { status: 'passed', reason: `HTTP ${actual}, as expected`, excusesSilence: actual >= 300 };
    }
    const wanted = Array.isArray(expected_status)
      ? expected_status.join(' or ')
      : describeValue(asWritten(expected_status), context);
    return {
      status: 'failed',
      reason: `expected HTTP ${wanted}, but got ${actual}`,
      quote: saysNothing(context) ? undefined : `the answer says ${quotePhrase(context.last.actual_output, context)}`,
    };
  },
});
