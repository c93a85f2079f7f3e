import { defineCheck, type Finding } from '../model/check.js';
import { names, oneOrMany, optional } from '../model/schema/collections.js';
import { choice } from '../model/schema/values.js';
import { listed } from './phrasing.js';
import { callsIn, describeCall, expectedTool, matchesGlob, TOOL_CALLS, unreportedTools } from './tools/calls.js';
import { findMismatches } from './tools/mismatches.js';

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
  },
  field: 'expected_tools',
  flag: 'expected-tool',
  scope: 'conversation',
  readsTools: true,
  needs: () => [TOOL_CALLS],
  async run({ expected_tools: expected, tool_match = 'exact', ignore_tools = [] }, context): Promise<Finding> {
    const unreported = unreportedTools(context);
    if (unreported) return unreported;

    const ignored = [...ignore_tools, ...context.settings.gate.ignore_tools];
    const calls = callsIn(context).filter(
      ({ name }) => expected.some((tool) => tool.name === name) || !ignored.some((glob) => matchesGlob(name, glob)),
    );
    const mismatches = findMismatches(expected, calls, tool_match, context);
    if (mismatches.length === 0) {
      const called = listed(expected, (tool) => describeCall(tool, context)) || 'no tools';
      return { status: 'passed', reason: `called ${called}, as expected` };
    }
    const quotes = mismatches.flatMap(({ quote }) => quote ?? []);
    return {
      status: 'failed',
      reason: listed(mismatches, ({ reason }) => reason, '; '),
      quote: listed(quotes, (quote) => quote, '; ') || undefined,
      turn: mismatches.find(({ turn }) => turn !== undefined)?.turn,
    };
  },
});
