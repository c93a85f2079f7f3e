import type { Attachment } from './attachment.js';
import type { PriorMessage } from './attempt.js';
import { sum } from './lists.js';
import type { SimulatedUser } from './simulator.js';

/** A test case, resolved against the settings and ready to be asked. It is plain data. */
export interface Case {
  id: string;
  /** Relative to the working folder, with forward slashes. */
  file: string;
  line: number;
  /** A hash of what is asked and expected. Place, layout, `tags` and `known_failure` do not change it. */
  fingerprint: string;
  /** A hash of the team's code that checks it or runs around it. A change of that is an edit of the case. */
  code?: string;
  /** What the user says, one text a turn. A single question is a conversation of one turn. */
  inputs: string[];
  /** For each turn, the files that go with it. */
  attachments?: Attachment[][];
  /** What tools return when the model hands their calls back, and for how many rounds of one turn. */
  tool_results?: { byName: Record<string, unknown>; rounds: number };
  /** Sent before the first input as if they had been said. They are neither asked nor checked. */
  prior_messages?: PriorMessage[];
  /** Goes on from `inputs`, which may then be empty. */
  simulated_user?: SimulatedUser;
  assertions: Assertion[];
  fields: Record<string, unknown>;
  /** What runs around each attempt: that of the settings, then the case's own. */
  hooks?: Hooks[];
  /** The case as written, where it has placeholders that each attempt fills anew. Only `fillCase` reads it. */
  template?: object;
  /** Its questions or checks hold a placeholder that only an attempt fills. */
  awaitsSetup?: boolean;
  tags: string[];
  critical: boolean;
  known_failure?: string;
  /** It has side effects, so it is neither retried nor asked again. */
  ask_once: boolean;
  /** It is asked at least this many times. */
  repeat: number;
  /** A pull request has taken it out of the suite, and is held to it once more. */
  isHeld?: boolean;
}

/** What the settings or a case run around each attempt, as `FILE:FUNCTION`. */
export interface Hooks {
  setup?: string;
  teardown?: string;
}

/** One check with what one case expects of it. The estimate, `validate` and the runner all read this. */
export interface Assertion {
  /** Unique in its case: the name, with `#2`, `#3`… after it where several share one. */
  id: string;
  /** The check's name, or that of the team's own check. */
  name: string;
  /** The name under which the registry has the check. */
  check: string;
  /** The check's keys, with the values that the case gives them. */
  expected: Record<string, unknown>;
  /** From 1, for a check written on a turn. */
  turn?: number;
  /** The one turn that it looks at, from 1. Without it, it sees the whole conversation. */
  looksAt?: number;
  isInConversation: boolean;
  /** Why it is known beforehand to be `not_applicable`. */
  idle?: string;
  /** The most that it asks of the judge. */
  judgeCalls: number;
  /** False when it is known beforehand to be `not_applicable`. */
  applies: boolean;
  /** Whether its pass says something about the answer. A case is unscored unless such a check passes, or any fails. */
  scores: boolean;
  readsTools: boolean;
  readsTime: boolean;
  /** The team's `FILE:FUNCTION` that it calls. */
  calls?: string;
  /** Its failure blocks at once, and it can be run on any part of a conversation. */
  blocksOnSight: boolean;
  readsResponse?: true;
  /** Any answer that avoids something passes it, so its pass does not show a working agent. */
  onlyForbids?: boolean;
  /** A pull request has taken it away, and is held to it once more. */
  isHeld?: boolean;
  /** An edit has replaced it. It is run only to show what the edit lets through. */
  isReplaced?: boolean;
}

/** Gives the assertions of one case their ids, in order. */
export function createIdGiver(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  };
}

/** Each `FILE:FUNCTION` that an attempt calls. */
export const listFunctions = ({ hooks = [], assertions }: Pick<Case, 'hooks' | 'assertions'>): string[] =>
  [...hooks.flatMap(({ setup, teardown }) => [setup, teardown]), ...assertions.map(({ calls }) => calls)].filter(
    (reference) => reference !== undefined,
  );

export const isJudged = ({ judgeCalls }: Assertion): boolean => judgeCalls > 0;

export const countJudgeCalls = (assertions: Assertion[]): number => sum(assertions, ({ judgeCalls }) => judgeCalls);

export const isScorable = ({ assertions }: Case): boolean =>
  assertions.some(({ applies, scores }) => applies && scores);

export const onlyForbids = ({ assertions }: Case): boolean =>
  assertions.every((assertion) => !assertion.scores || assertion.onlyForbids);

/** A case as a release stores it, masked. Where masking changed it, it can no longer be run. */
export type StoredCase = Case & { isMasked?: true };
