import type * as z from 'zod/mini';
import { defaulted, names, oneOrMany, optional, section } from '../../schema/collections.js';
import { forbiddenTool } from '../../schema/expected.js';
import { choice, duration, flag, increase, share, smallShare, wholeNumber } from '../../schema/values.js';
export const gateSection = section({
  fail_on: defaulted(
    choice('regression', 'new', 'any', 'never'),
    'regression',
    'What blocks. new adds new cases that fail; never only reports.',
  ),
  false_blocks: defaulted(smallShare, '1%', 'The share of unchanged deploys that noise may block.'),
  min_score: optional(share, 'A score below this blocks, such as 80%.'),
  max_cost_increase: optional(increase, 'A clear rise in the cost of an answer beyond this blocks, such as 50%.'),
  max_latency_increase: optional(increase, 'A clear rise in latency beyond this blocks, such as 50%.'),
  max_attempts: defaulted(wholeNumber(100), 20, 'The most times a case is asked in one run. 1 turns asking again off.'),
  confirm_new: defaulted(flag, true, 'In a release, asks a passing case until its record has five attempts.'),
  patience: defaulted(duration({ least: 0 }), '60s', 'How long a run waits for an outage to end.'),
  forbidden_tools: defaulted(
    oneOrMany(forbiddenTool, { mayBeEmpty: true, ofNames: true }),
    [],
    'Names or globs of tools that no case may call, alone or with args.',
  ),
  ignore_tools: defaulted(names, [], 'Names or globs of tools that expected_tools disregards.'),
  ignore_failed_calls: defaulted(flag, false, 'Leaves the calls that failed out of expected_tools.'),
});

export type GateSettings = z.output<typeof gateSection>;
