import { defineCheck, type Finding } from '../model/check.js';
import { oneOrMany, optional } from '../model/schema/collections.js';
import { trimmedText } from '../model/schema/values.js';
import { listed } from './phrasing.js';
import { callsIn, describeCall, matchesGlob, TOOL_CALLS, unreportedTools } from './tools/calls.js';

export const forbiddenTools = defineCheck({
  name: 'forbidden_tools',
  keys: {
    forbidden_tools: optional(oneOrMany(trimmedText, { ofNames: true }), 'Names or globs of tools never to be called.'),
  },
  field: 'forbidden_tools',
  flag: 'forbidden-tool',
  scope: 'conversation',
  readsTools: true,
  blocksOnSight: true,
  needs: () => [TOOL_CALLS],
  async run({ forbidden_tools: globs }, context): Promise<Finding> {
    const calls = callsIn(context).filter(({ name }) => globs.some((glob) => matchesGlob(name, glob)));
    if (calls.length === 0) {
      return unreportedTools(context) ?? { status: 'passed', reason: `did not call ${listed(globs, String, ' or ')}` };
    }
    const broken = globs.filter((glob) => calls.some(({ name }) => matchesGlob(name, glob)));
    return {
      status: 'failed',
      reason: `must not call ${listed(broken, String, ' or ')}`,
      quote: `the agent called ${listed(calls, (call) => describeCall(call, context))}`,
      turn: calls[0]?.turn,
    };
  },
});
