import { runAssertion } from '../checks/assertion.js';
import type { Finding } from '../checks/check.js';
import type { Agent } from '../core/agent.js';
import type { Turn } from '../core/attempt.js';
import type { Assertion, Case } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import type { RecheckedCase } from '../core/recheck.js';
import { type CaseInRun, lacksAnswers } from '../core/run.js';
import { isBlank } from '../text/matching.js';
import { MASKED, type Mask } from '../text/secrets.js';

/** A case made to be answered from the history. `notApplied` fills as its checks run. */
export interface Replay {
  /** Absent when no check can be applied. */
  testCase?: Case;
  notApplied: RecheckedCase['not_applied'];
}

interface ReplayOptions {
  mask: Mask;
  unit: Credits['unit'];
  /** Why the judge is not to be asked, if that is so. */
  withoutJudge?: string;
}

/** Says again what a replayed case carries in its fields. */
export const REPLAYING_AGENT: Agent = {
  start: async () => {},
  open({ fields }) {
    const turns = (fields.turns as Turn[]).values();
    return { send: async () => ({ ...(turns.next().value as Turn), billing: {} }) };
  },
  close: async () => {},
};

const RUNS = new WeakMap<Assertion, typeof runAssertion>();
export const runReplayed: typeof runAssertion = (assertion, ...rest) =>
  (RUNS.get(assertion) ?? runAssertion)(assertion, ...rest);

export function replayCase(testCase: Case, stored: CaseInRun | undefined, options: ReplayOptions): Replay {
  const obstacle = stored ? findObstacle(testCase, stored, options.mask) : 'no answer to this case is stored';
  if (!stored || obstacle) {
    const names = new Set(testCase.assertions.filter(({ applies }) => applies).map(({ name }) => name));
    return { notApplied: [...names].map((check) => ({ check, reason: obstacle as string })) };
  }
  const { shown } = stored.result;
  // The first release stored one sum for all of a case's attempts and judge calls.
  const hasCosts = shown.version !== undefined && stored.run.credits.unit === options.unit;
  const turns = shown.turns.map((turn) => (hasCosts ? turn : { ...turn, cost: null, reported_cost: undefined }));
  const notApplied: Replay['notApplied'] = [];

  function bind(assertion: Assertion): Assertion {
    const { name, applies, calls, judgeCalls } = assertion;
    const skip = (reason: string): Finding => {
      if (applies && !notApplied.some((one) => one.check === name && one.reason === reason))
        notApplied.push({ check: name, reason });
      return { status: 'not_applicable', reason };
    };
    const refusal = calls
      ? 'your own code may look at the world as the conversation left it, which is gone'
      : judgeCalls > 0 && options.withoutJudge;
    if (refusal) {
      const refused = { ...assertion, judgeCalls: 0 };
      RUNS.set(refused, async () => skip(refusal));
      return refused;
    }
    const failedThen = shown.checks.some((check) => check.name === name && check.status === 'failed');
    RUNS.set(assertion, async (_, __, setup, services) => {
      const finding = await runAssertion(assertion, turns, setup, services);
      if (finding.status === 'not_applicable') return skip(finding.reason);
      if (finding.status === 'error') return skip(`the stored answer lacks what it needs (${finding.reason})`);
      const isBlind = finding.status === 'passed' && failedThen && hasMaskedText(turns);
      return isBlind ? skip(`it failed then, perhaps on a secret that is stored as ${MASKED}`) : finding;
    });
    return assertion;
  }

  const replayed = {
    inputs: turns.map(({ input }) => input),
    fields: { turns },
    assertions: testCase.assertions.map(bind),
  };
  const unused = { simulated_user: undefined, hooks: undefined, template: undefined };
  return { testCase: { ...testCase, ...replayed, ...unused }, notApplied };
}

const hasMaskedText = (turns: Turn[]): boolean => JSON.stringify(turns).includes(MASKED);

/** Why the stored conversation cannot stand for this case at all. */
function findObstacle(testCase: Case, { run, result }: CaseInRun, mask: Mask): string | undefined {
  const { turns, ended } = result.shown;
  if (lacksAnswers(run)) return `the answer is ${run.pruned ? 'pruned' : 'hidden by hide_answers'}`;
  if (testCase.awaitsSetup) return 'the case takes values from setup, which are not stored';
  if (turns.length < Math.max(1, result.inputs.length) || (ended && ended !== 'done' && ended !== 'gave_up'))
    return turns.length === 0 ? 'no answer to this case is stored' : 'the stored conversation did not reach its end';
  if (
    testCase.assertions.some(({ readsResponse }) => readsResponse) &&
    turns.some((turn) => isBlank(turn.actual_output))
  )
    return 'a reply had no text, and the rest of it is not stored';
  const isSimulated = testCase.simulated_user !== undefined;
  const isSame = isSimulated === (ended !== undefined) && asksTheSame(testCase, turns, mask);
  return isSame ? undefined : 'the question has changed since';
}

export function asksTheSame({ inputs }: Case, turns: Turn[], mask: Mask): boolean {
  const scripted = turns.filter(({ simulated }) => !simulated);
  const fold = (text = ''): string => mask(text).normalize().replace(/\s+/g, ' ').trim();
  return scripted.length === inputs.length && scripted.every(({ input }, index) => fold(input) === fold(inputs[index]));
}
