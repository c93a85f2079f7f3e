import type * as z from 'zod/mini';
import { defaulted, names, optional, section } from '../schema/collections.js';
import { choice, flag, share, wholeNumber } from '../schema/values.js';
export const gateSection = section({
  fail_on: defaulted(choice('regression', 'any', 'never'), 'regression', 'What blocks. never only reports.'),
  min_score: optional(share, 'A score below this blocks, such as 80%.'),
  max_attempts: defaulted(wholeNumber(100), 14, 'The most times a case is asked to confirm a change. 1 turns it off.'),
  confirm_new: defaulted(flag, false, 'Confirms the first pass of a new case, as a fix is confirmed.'),
  forbidden_tools: defaulted(names, [], 'Names or globs of tools that no case may call.'),
  ignore_tools: defaulted(names, [], 'Names or globs of tools that expected_tools disregards.'),
});

export type GateSettings = z.output<typeof gateSection>;
