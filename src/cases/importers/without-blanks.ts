import { foldText } from '../../text/matching.js';
import type { NewChecks } from '../new-case.js';

/** Drops each phrase that matched text would fold to nothing: it would be found in every answer. */
export function withoutBlanks<Checks extends NewChecks>(checks: Checks, notes: string[]): Checks {
  const keeps = (phrase: string): boolean => {
    const isBlank = foldText(phrase).trim() === '';
    if (isBlank) notes.push(`dropped the check for ${JSON.stringify(phrase)}: matching ignores all of it`);
    return !isBlank;
  };
  return {
    ...checks,
    ...(checks.must_contain && {
      must_contain: checks.must_contain.filter((options) => [options].flat().every(keeps)),
    }),
    ...(checks.must_not_contain && { must_not_contain: checks.must_not_contain.filter(keeps) }),
    ...(checks.context && { context: checks.context.filter(keeps) }),
    ...(checks.expected_output && !keeps(checks.expected_output) && { expected_output: undefined, match: undefined }),
  };
}
