import type { PlannedCase } from '../checks/plan.js';
import { type Past, precedentsIn } from '../gate/precedent.js';
import type { Trial } from '../gate/trial.js';
import type { Settings } from '../settings/schema.js';
import { isScorable, type Project } from './project.js';

export const isAskedOnce = ({ testCase }: PlannedCase, { agent }: Settings): boolean =>
  testCase.ask_once || agent.ask_once;

export const maxAttemptsFor = (planned: PlannedCase, settings: Settings): number =>
  isAskedOnce(planned, settings) ? 1 : settings.gate.max_attempts;

/** Each case beside what the history says about it, with no attempt yet. */
export function trialsFor({ planned, settings }: Project, past: Past): Trial[] {
  const precedentOf = precedentsIn(past);
  return planned.map((one) => ({
    testCase: one.testCase,
    checks: one.checks,
    scorable: isScorable(one),
    precedent: precedentOf(one.testCase),
    maxAttempts: maxAttemptsFor(one, settings),
    confirmsNew: settings.gate.confirm_new,
    attempts: [],
  }));
}
