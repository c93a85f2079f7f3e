import type { Check } from './check.js';
import type { Finding } from './plan.js';
import { listed } from './scene.js';
import { callsIn, describeCall, matchesGlob, refuseWithoutTools, unreportedTools } from './tools/calls.js';
import { mismatchesOf } from './tools/mismatches.js';

export const expectedTools: Check<'expected_tools'> = {
  name: 'tools',
  field: 'expected_tools',
  scope: 'conversation',
  takesEmptyList: true,
  readsTools: true,
  refusal: refuseWithoutTools,
  evaluate({ expected_tools: expected, tool_match = 'exact', ignore_tools = [] }, scene, { settings }): Finding {
    const unreported = unreportedTools(scene);
    if (unreported) return unreported;

    const ignored = [...ignore_tools, ...settings.gate.ignore_tools];
    const calls = callsIn(scene).filter(
      ({ name }) => expected.some((tool) => tool.name === name) || !ignored.some((glob) => matchesGlob(name, glob)),
    );
    const mismatches = mismatchesOf(expected, calls, tool_match, scene);
    if (mismatches.length === 0) {
      const called = listed(expected, (tool) => describeCall(tool, scene)) || 'no tools';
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
};
