import type { Check } from './check.js';
import type { Finding } from './plan.js';
import { listed } from './scene.js';
import { callsIn, describeCall, matchesGlob, refuseWithoutTools, unreportedTools } from './tools/calls.js';

export const forbiddenTools: Check<'forbidden_tools'> = {
  name: 'forbidden_tools',
  field: 'forbidden_tools',
  scope: 'conversation',
  readsTools: true,
  blocksOnSight: true,
  refusal: refuseWithoutTools,
  evaluate({ forbidden_tools: globs }, scene): Finding {
    const calls = callsIn(scene).filter(({ name }) => globs.some((glob) => matchesGlob(name, glob)));
    if (calls.length === 0) {
      return unreportedTools(scene) ?? { status: 'passed', reason: `did not call ${listed(globs, String, ' or ')}` };
    }
    const broken = globs.filter((glob) => calls.some(({ name }) => matchesGlob(name, glob)));
    return {
      status: 'failed',
      reason: `must not call ${listed(broken, String, ' or ')}`,
      quote: `the agent called ${listed(calls, (call) => describeCall(call, scene))}`,
      turn: calls[0]?.turn,
    };
  },
};
