import type { ToolCall } from '../core/attempt.js';
import { oneOrMany, optional } from '../schema/collections.js';
import { type ForbiddenTool, forbiddenTool } from '../schema/expected.js';
import { defineCheck, type Finding } from './check.js';
import { warnOfMatchers } from './matchers.js';
import { formatList } from './phrasing.js';
import {
  checkToolsReported,
  describeCall,
  findArgumentsOff,
  listNames,
  listSeenCalls,
  matchesGlob,
  needsHiddenArguments,
  reportHiddenArguments,
  TOOL_CALLS,
} from './tools/calls.js';

type Ban = Exclude<ForbiddenTool, string>;

const mayBreak = (call: ToolCall, ban: Ban): boolean =>
  listNames(ban).some((glob) => matchesGlob(call.name, glob)) &&
  (needsHiddenArguments(ban, call) || findArgumentsOff(ban, call, 'banned').length === 0);
const breaks = (call: ToolCall, ban: Ban): boolean => mayBreak(call, ban) && !needsHiddenArguments(ban, call);

export const forbiddenTools = defineCheck({
  name: 'forbidden_tools',
  keys: {
    forbidden_tools: optional(
      oneOrMany(forbiddenTool, { ofNames: true }),
      'Names or globs of tools never to be called, alone or with args.',
    ),
  },
  field: 'forbidden_tools',
  flag: 'forbidden-tool',
  scope: 'conversation',
  onlyForbids: () => true,
  readsTools: true,
  blocksOnSight: true,
  needs: () => [TOOL_CALLS],
  warn: ({ forbidden_tools }) => warnOfMatchers(forbidden_tools),
  async run({ forbidden_tools }, context): Promise<Finding> {
    const bans = forbidden_tools.map((ban) => (typeof ban === 'string' ? { name: ban } : ban));
    const list = (some: Ban[]): string => formatList(some, (ban) => describeCall(ban, context), ' or ');
    const calls = listSeenCalls(context).filter((call) => bans.some((ban) => breaks(call, ban)));
    if (calls.length === 0) {
      const hidden = listSeenCalls(context).find((call) => bans.some((ban) => mayBreak(call, ban)));
      if (hidden) return reportHiddenArguments(hidden);
      return checkToolsReported(context) ?? { status: 'passed', reason: `did not call ${list(bans)}` };
    }
    return {
      status: 'failed',
      reason: `must not call ${list(bans.filter((ban) => calls.some((call) => breaks(call, ban))))}`,
      quote: `the agent called ${formatList(calls, (call) => describeCall(call, context))}`,
      turn: calls[0]?.turn,
    };
  },
});
