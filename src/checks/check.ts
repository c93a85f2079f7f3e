import type { Expectations } from '../cases/schema.js';
import type { Abilities } from '../protocols/agent.js';
import type { Settings } from '../settings/schema.js';
import type { Finding, RatingNeeded } from './plan.js';
import type { Scene } from './scene.js';

export type Field = keyof Expectations;

/** What is known before any case is asked. */
export interface Setup {
  settings: Settings;
  abilities: Abilities;
}

/** Expectations that supply the field. */
export type Supplying<Key extends Field> = Expectations & Required<Pick<Expectations, Key>>;

/** All that the planner, the estimate, `validate` and the run know of a check. */
export interface Check<Key extends Field = Field> {
  name: string;
  /** Supplying this turns the check on. */
  field: Key;
  /** What it looks at when written on a case. Written on a turn, it looks at that turn. */
  scope: 'last_answer' | 'conversation';
  /** Each item of the list is a check of its own. */
  oneForEachItem?: true;
  /** `[]` is an expectation too, and not the lack of one. */
  takesEmptyList?: true;
  /** The field's texts are compared as matched text, so none may fold to nothing. */
  matchesText?: true;
  /** It is only as good as the agent's report of its tool calls. */
  readsTools?: true;
  blocksOnSight?: true;
  /** The most that `evaluate` asks of the judge; none by default. */
  ratings?(expected: Supplying<Key>, setup: Setup): 0 | 1;
  /** Why asking for this check is a settings error, and the fix. */
  refusal?(setup: Setup): string | undefined;
  /** Why it is `not_applicable`, and how to turn it on. */
  whyIdle?(setup: Setup): string | undefined;
  evaluate(expected: Supplying<Key>, scene: Scene, setup: Setup): Finding | RatingNeeded;
}
