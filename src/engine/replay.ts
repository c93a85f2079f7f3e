import type { Finding } from '../checks/check.js';
import type { Attempt, Turn } from '../core/attempt.js';
import type { Assertion, Case } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import { type CaseInRun, lacksAnswers } from '../core/run.js';
import { isBlank } from '../text/matching.js';
import { MASKED, type Mask } from '../text/secrets.js';
import { normalizeText } from '../text/words.js';

export interface NotApplied {
  check: string;
  reason: string;
}

/** A case beside a stored answer to it. `notApplied` fills as its checks run. */
export interface Replay {
  /** What to hand to `Session.check`. Absent when no check can be applied. */
  job?: { testCase: Case; stored: Attempt; adjust(assertion: Assertion, finding: Finding): Finding };
  notApplied: NotApplied[];
}

interface ReplayOptions {
  mask: Mask;
  unit: Credits['unit'];
  /** Why the judge is not to be asked, if that is so. */
  withoutJudge?: string;
}

/** Works out which of a case's checks can be applied to its stored answer. */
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
  const notApplied: NotApplied[] = [];
  const applying = new Set(testCase.assertions.filter(({ applies }) => applies).map(({ id }) => id));

  const assertions = testCase.assertions.map((assertion): Assertion => {
    const idle = assertion.calls
      ? 'your own code may look at the world as the conversation left it, which is gone'
      : assertion.judgeCalls > 0 && options.withoutJudge;
    return idle ? { ...assertion, judgeCalls: 0, applies: false, idle } : assertion;
  });

  function findGap(assertion: Assertion, { status, reason }: Finding): string | false {
    if (status === 'not_applicable') return reason;
    if (status === 'error') return `the stored answer lacks what it needs (${reason})`;
    const isBlind = dependsOnMaskedText(assertion, status, shown, options.mask);
    return isBlind && `cannot tell, because a secret or a card number in the answer is stored as ${MASKED}`;
  }

  function adjust(assertion: Assertion, finding: Finding): Finding {
    const reason = findGap(assertion, finding);
    if (!reason) return finding;
    const isListed = notApplied.some((one) => one.check === assertion.name && one.reason === reason);
    if (applying.has(assertion.id) && !isListed) notApplied.push({ check: assertion.name, reason });
    return { status: 'not_applicable', reason };
  }

  const job = { testCase: { ...testCase, assertions }, stored: { ...shown, turns, unrated: undefined }, adjust };
  return { job, notApplied };
}

const BANS = ['must_not_contain', 'must_not_match'];
/** Markdown's bold italics are written with the same three stars. */
const BOLD_ITALICS = /\*{3}\p{L}[^*"]{0,200}[\p{L}\p{N}.!?:]\*{3}/gu;

/** Whether the check might have ended otherwise, had it seen what the stored answer has masked. */
function dependsOnMaskedText(assertion: Assertion, status: Finding['status'], stored: Attempt, mask: Mask): boolean {
  const { name, check, expected, looksAt } = assertion;
  const said = stored.turns
    .filter((_, index) => looksAt === undefined || looksAt === index + 1)
    .map((turn) => (BANS.includes(check) ? [turn.actual_output, turn.other_text] : { ...turn, input: undefined }));
  if (!JSON.stringify(said).replace(BOLD_ITALICS, '').includes(MASKED)) return false;
  const written = JSON.stringify(expected);
  const namesMaskedText = mask(written) !== written;
  if (status === 'failed') return !BANS.includes(check) && (namesMaskedText || check === 'must_match');
  const failedThen = stored.checks.some((result) => result.name === name && result.status === 'failed');
  return BANS.includes(check) || namesMaskedText || failedThen;
}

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
  const fold = (text = ''): string => normalizeText(mask(text));
  return scripted.length === inputs.length && scripted.every(({ input }, index) => fold(input) === fold(inputs[index]));
}
