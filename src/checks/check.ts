import type * as z from 'zod/mini';
import type { CheckStatus, PriorMessage, Turn } from '../core/attempt.js';
import type { Credits } from '../core/credits.js';
import type { Fault } from '../core/errors.js';
import type { Judgement, JudgeRequest } from '../core/judge.js';
import type { Abilities } from '../core/target.js';
import type { CallFunction } from '../schema/code.js';
import type { Mask } from '../text/secrets.js';

/** A check's keys are optional and have no default, so that a new check leaves every other case's fingerprint alone. */
export type CheckKeys = Record<string, z.ZodMiniOptional>;

type Expected<Keys extends CheckKeys, Field extends keyof Keys> = { [Key in keyof Keys]?: z.output<Keys[Key]> } & {
  [Key in Field]: Exclude<z.output<Keys[Key]>, undefined>;
};

/** One kind of check: all that the case schema, `add`, `validate`, the estimate and the runner know of it. */
export interface Check<Keys extends CheckKeys = CheckKeys, Field extends keyof Keys & string = keyof Keys & string> {
  name: string;
  /** The keys that it reads from a case, a turn or one of the team's `checks`. */
  keys: Keys;
  /** The key that turns it on. The others are its options. */
  field: Field;
  /** The flag of `add`, where that is not the field's name. */
  flag?: string;
  /** What it looks at when written on a case. Written on a turn, it looks at that turn. */
  scope: 'last_answer' | 'conversation';
  /** Each item of the list is an assertion of its own. */
  oneForEachItem?: true;
  /** The field's texts are compared as normalized text, so none may fold to nothing. */
  matchesText?: true;
  /** What the field holds where that is not plain text, which decides how placeholders are filled into it. */
  holds?: 'patterns' | 'values';
  /** It is only as good as the agent's report of its tool calls. */
  readsTools?: true;
  /** It judges how long an answer took, so a cold start can fail it. */
  readsTime?: true;
  /** It looks at the status or the whole body of a reply, which are not stored. */
  readsResponse?: true;
  blocksOnSight?: true;
  /** Whether an apology would pass it. */
  onlyForbids?(expected: Expected<Keys, Field>): boolean;
  /** The team's `FILE:FUNCTION` that `run` calls. */
  calls?(expected: Expected<Keys, Field>): string;
  needs?(expected: Expected<Keys, Field>): Need[];
  /** Whole sentences about what is allowed, but probably not what the author meant. */
  warn?(expected: Expected<Keys, Field>): string[];
  /** Makes this fault the answer of the turn that the check looks at, instead of an error. */
  expectsFault?(expected: Expected<Keys, Field>, fault: Fault): boolean;
  /** The most that `run` asks of the judge; none by default. */
  judgeCalls?(expected: Expected<Keys, Field>, setup: Setup): number;
  run(expected: Expected<Keys, Field>, context: CheckContext): Promise<Finding>;
}

/** Infers the type of `expected` from the keys. */
export const defineCheck = <Keys extends CheckKeys, Field extends keyof Keys & string>(
  check: Check<Keys, Field>,
): Check<Keys, Field> => check;

/** The settings that checks read. */
export interface CheckSettings {
  agent: { model?: string; price?: object; reply: { cost?: unknown; retrieved?: unknown } };
  judge?: object;
  credits: { unit: Credits['unit'] };
  gate: { ignore_tools: string[]; ignore_failed_calls: boolean };
}

/** What is known before any case is asked. */
export interface Setup<Settings = CheckSettings> {
  settings: Settings;
  abilities: Abilities;
  /** Why the judge cannot be shown this file, if that is so. */
  refuseForJudge: Abilities['refuseFile'];
}

/** Something that a check wants of the settings, and what is said when they lack it. */
export interface Need {
  isMet(setup: Setup): boolean;
  /** Makes asking for the check an error: why, and the fix. */
  refusal?: string;
  /** Makes the check `not_applicable`: why, and how to turn it on. */
  idle?: string;
  /** What `add` and `import` say. */
  advice?: string;
}

/** What the runner lends to the checks of one attempt. */
export interface CheckServices {
  /** Removes secrets. Apply it before cutting an excerpt, or half a key would survive. */
  mask: Mask;
  /** One paid call. A fault is the runner's to catch. */
  judge(request: JudgeRequest): Promise<Judgement>;
  /** The case's canned conversation: background for the judge. */
  prior?: PriorMessage[];
  /** For the team's own checks. Absent where no agent is asked, as in `calibrate`. */
  code?: { call: CallFunction; fields: Record<string, unknown>; conversationId: string };
}

export type NumberedTurn = Turn & { number: number };

/** The part of a conversation that one check looks at. Turns are numbered from 1. */
export interface CheckContext extends CheckServices, Setup {
  turns: NumberedTurn[];
  /** The last of `turns`. */
  last: NumberedTurn;
  /** What came before `turns`: background for the judge. */
  earlier: NumberedTurn[];
}

export interface Finding {
  status: CheckStatus;
  /** What was expected and what happened. It quotes nothing from a reply, so it stands under `hide_answers`. */
  reason: string;
  /** The rest of the reason, shown after a semicolon: excerpts, tool arguments, the judge's words. */
  quote?: string;
  /** The turn at fault, from 1, when a check on a whole conversation can tell. */
  turn?: number;
  /** It passed on something other than text or calls, so a reply without those is not empty. */
  excusesSilence?: boolean;
}
