import { coversDrop } from '../core/acceptance.js';
import type { Outcome } from '../core/attempt.js';
import { type Case, isScorable } from '../core/case.js';
import { sum } from '../core/lists.js';
import type { CaseState, Loss } from '../core/state.js';
import { addTallies, countTrack, NO_ATTEMPTS, sizeTally, type Tally } from '../core/tally.js';
import { measureKept } from './acceptance.js';
import { learnRates, type Past } from './evidence.js';
import { type Cover, createCoverFinder } from './excuses.js';
import { isWavering } from './ratings.js';
import type { GateInput } from './types.js';

// The gate is a pure function of its input and of the run's log: `chooseRound` says what to ask, and `decide` gives the
// verdict. `prepareGate` works out once what does not depend on the log.

/** A record this long tells a break from bad luck. */
export const WARM_ATTEMPTS = 5;
/** Failures in fewer cases than this are neither a broad drop nor an outage. It is also how many losses a run proves. */
export const SEVERAL = 3;
/** Where only two cases could fail, both will do. */
export const countSeveral = (among: number): number => Math.max(2, Math.min(SEVERAL, among));

const WAVERING_LEVEL = 0.96;

/** One case, beside what is remembered of it. */
export interface Subject {
  testCase: Case;
  /** Its state, whether or not the case has been edited since. */
  state?: CaseState;
  isEdited: boolean;
  /** The outcome that it is held to. Absent for a new case. */
  was?: Outcome;
  past: Past;
  /** The excuses that it has before it is asked. */
  covers: Cover[];
  /** What an earlier run of this same build proved. */
  block?: Loss;
  /** The most attempts that a run makes at it. */
  limit: number;
}

export interface Gate extends GateInput {
  subjects: Subject[];
  /** A whole run on a release, whose attempts enter the records. */
  isRelease: boolean;
  /** The sum of the cases' stakes, by which the allowed false blocks are shared out. */
  stakes: number;
  /** The past of a bare tally, such as one assertion's. */
  recall(record: Tally): Past;
}

const sumState = ({ record, recent }: CaseState): Tally => addTallies(record, countTrack(recent.join('')));

/** The record, without the attempts that are in doubt. */
export function sumSettled(state: CaseState): Tally {
  const { passes, failures } = state.doubt ?? NO_ATTEMPTS;
  return addTallies(sumState(state), { passes: -passes, failures: -failures });
}

export function findHeldOutcome(state: CaseState): Outcome {
  const { passes, failures } = sumSettled(state);
  return passes >= failures ? 'passed' : 'failed';
}

/** A state that was migrated does not know the code, and takes it to be unchanged. */
const isEditedSince = (state: CaseState, { fingerprint, code }: Case): boolean =>
  state.fingerprint !== fingerprint || (state.code ?? code) !== code;

export function prepareGate(input: GateInput): Gate {
  const { cases, comparison, settings } = input;
  const states = new Map(Object.entries(comparison.states));
  const blocked = new Map(Object.entries(comparison.rerunOf?.states ?? {}));
  const records = cases.flatMap(({ id, fingerprint }) => {
    const state = states.get(id);
    return state?.fingerprint === fingerprint ? sumState(state) : [];
  });
  // A judge that wavers keeps every case a little short of a perfect record.
  const splits = sum([...states.values()], ({ split_ratings = 0 }) => split_ratings);
  const ceiling = isWavering(splits, sum(records, sizeTally)) ? WAVERING_LEVEL : 1;
  const recall = learnRates(records, ceiling * findLevel(input));
  const findCovers = createCoverFinder(input);
  const subjects = cases.map((testCase): Subject => {
    const state = states.get(testCase.id);
    const isEdited = state !== undefined && isEditedSince(state, testCase);
    const was = state && findHeldOutcome(state);
    // An edited case starts a new record, and is held to one attempt's worth of what it was.
    const stub = { record: countTrack(was?.[0] ?? ''), recent: [] };
    const loss = blocked.get(testCase.id)?.loss;
    return {
      testCase,
      state,
      isEdited,
      was,
      past: recall(state && !isEdited ? state : stub),
      covers: findCovers({ testCase, state, isEdited, was }),
      block: loss?.proved && loss,
      limit: testCase.ask_once ? 1 : Math.max(testCase.repeat, settings.gate.max_attempts),
    };
  });
  return {
    ...input,
    subjects,
    isRelease: input.kind === 'release' && input.whole_suite,
    stakes: sum(subjects, ({ was, past, testCase }) => (was && isScorable(testCase) ? past.stake : 0)),
    recall: (record) => recall({ record, recent: [] }),
  };
}

/** The share of their rates that the cases have kept, where a broad loss is live or accepted. A run answers for what it adds. */
function findLevel({ comparison, acceptances = [] }: GateInput): number {
  const live = comparison.inheritsFrom.filter(
    ({ run, states }) =>
      coversDrop(run.reasons.map(({ cause }) => cause)) ||
      Object.values(states).filter(({ loss }) => loss).length >= SEVERAL,
  );
  return Math.min(1, ...live.map(({ run }) => measureKept(run)), ...acceptances.flatMap(({ kept }) => kept ?? []));
}
