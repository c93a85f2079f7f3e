import { isScorable } from '../core/case.js';
import { sizeTally } from '../core/tally.js';
import type { Gate, Subject } from './gate.js';
import { readLog } from './log.js';
import { countOnOldVersion, countWarmUp } from './questions.js';
import { MOST_RATINGS } from './ratings.js';
import { startsAnew } from './states.js';
import type { LoggedAttempt, Plan } from './types.js';

/** How often each case will be asked if the agent has not changed, after the attempts of `log`. */
export function forecast(gate: Gate, log: LoggedAttempt[]): Plan[] {
  const isNoisy = gate.subjects.some(({ past: { total } }) => total.passes > 0 && total.failures > 0);
  return readLog(gate, log).cases.map(({ subject, attempts }) => {
    const { testCase, limit, was, past } = subject;
    const [made, required] = [attempts.length, Math.max(0, testCase.repeat - attempts.length)];
    const isAnew = startsAnew(gate, subject);
    // A new case is expected to pass, and one that has only failed to fail again.
    const mayPass = isScorable(testCase) && (isAnew || was !== 'failed' || past.total.passes > 0);
    const warmUp = mayPass ? countWarmUp(gate, subject, made + required, isAnew) : 0;
    const left = Math.max(0, limit - made - required - warmUp);
    return {
      testCase,
      required,
      warmUp,
      retries: isNoisy ? Math.min(left, expectRetries(subject)) : 0,
      most: required + warmUp + left + (gate.hasOldVersion ? countOnOldVersion(subject) : 0),
      furtherRatings: gate.settings.gate.max_attempts > 1 ? (MOST_RATINGS - 1) * limit : 0,
    };
  });
}

/** A surprise takes a few attempts to clear up, and more where the record is short. The factors are fitted to bench:noise. */
function expectRetries({ was, past }: Subject): number {
  const size = sizeTally(past.total);
  return was && size > 0 ? (3.5 + 6 / size) * past.rate * (1 - past.rate) : 0;
}
