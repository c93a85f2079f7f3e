import { names, oneOrMany, optional } from '../schema/collections.js';
import { choice, flag } from '../schema/values.js';
import { defineCheck, type Finding } from './check.js';
import { warnOfMatchers } from './matchers.js';
import { formatList } from './phrasing.js';
import {
  checkToolsReported,
  describeCall,
  expectedTool,
  listNames,
  listSeenCalls,
  matchesGlob,
  needsHiddenArguments,
  reportHiddenArguments,
  TOOL_CALLS,
} from './tools/calls.js';
import { findMismatches, isProven } from './tools/mismatches.js';

export const expectedTools = defineCheck({
  name: 'tools',
  keys: {
    expected_tools: optional(
      oneOrMany(expectedTool, { mayBeEmpty: true, ofNames: true }),
      'The calls that the agent must make, by name or with args. [] means no calls.',
    ),
    tool_match: optional(
      choice('exact', 'ordered', 'includes'),
      'exact: these calls in any order. ordered: in this order. includes: other calls are allowed.',
    ),
    ignore_tools: optional(names, 'Names or globs of tools that expected_tools disregards.'),
    ignore_failed_calls: optional(flag, 'Leaves the calls that failed out of expected_tools.'),
  },
  field: 'expected_tools',
  flag: 'expected-tool',
  scope: 'conversation',
  readsTools: true,
  onlyForbids: ({ expected_tools }) => expected_tools.length === 0,
  needs: () => [TOOL_CALLS],
  warn: ({ expected_tools }) => warnOfMatchers(expected_tools),
  async run(written, context): Promise<Finding> {
    const unreported = checkToolsReported(context);
    if (unreported) return unreported;

    const { gate } = context.settings;
    const { expected_tools: expected, tool_match = 'exact', ignore_failed_calls = gate.ignore_failed_calls } = written;
    const ignored = [...(written.ignore_tools ?? []), ...gate.ignore_tools];
    const calls = listSeenCalls(context).filter(({ name, failed }) => {
      const naming = expected.filter((tool) => listNames(tool).includes(name));
      if (failed && ignore_failed_calls) return naming.some((tool) => tool.failed);
      return naming.length > 0 || !ignored.some((glob) => matchesGlob(name, glob));
    });
    const mismatches = findMismatches(expected, calls, tool_match, context);
    if (mismatches.length === 0 && !isProven(expected, calls, tool_match)) {
      const hidden = calls.find((call) =>
        expected.some((tool) => listNames(tool).includes(call.name) && needsHiddenArguments(tool, call)),
      );
      if (hidden) return reportHiddenArguments(hidden);
      const fix = 'have the agent report "result" or "error" with each call, or remove "result" and "failed" here';
      return { status: 'error', reason: `the reply does not say how the call ended: ${fix}` };
    }
    if (mismatches.length === 0) {
      const called = formatList(expected, (tool) => describeCall(tool, context)) || 'no tools';
      return { status: 'passed', reason: `called ${called}, as expected` };
    }
    const quotes = mismatches.flatMap(({ quote }) => quote ?? []);
    return {
      status: 'failed',
      reason: formatList(mismatches, ({ reason }) => reason, '; '),
      quote: formatList(quotes, (quote) => quote, '; ') || undefined,
      turn: mismatches.find(({ turn }) => turn !== undefined)?.turn,
    };
  },
});
