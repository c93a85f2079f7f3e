import type { Attachment } from './attachment.js';
import { sumAmounts } from './credits.js';
import type { Judgement } from './judge.js';

export type Outcome = 'passed' | 'failed';
export type CaseStatus = Outcome | 'error' | 'not_run' | 'unscored';
export type CheckStatus = Outcome | 'error' | 'not_applicable';

export const isOutcome = (status: CaseStatus | undefined): status is Outcome =>
  status === 'passed' || status === 'failed';

export interface ToolCall {
  name: string;
  args: unknown;
  /** The reply or the trace does not show the arguments, so `args` is null or empty. */
  args_hidden?: true;
  /** What the tool returned, or its error. JSON text of an object or a list is parsed. Absent when it was not seen. */
  result?: unknown;
  /** Absent when it is not known how the call ended. */
  failed?: boolean;
}

/** What the agent said and did in one turn. Null means that it did not report it, which is not the same as none. */
export interface Answer {
  actual_output: string;
  /** What else a user could see, such as commentary or the text before a stray `</think>`. Only bans search it. */
  other_text?: string;
  tools_called: ToolCall[] | null;
  retrieval_context: string[] | null;
  /** The whole reply, unmasked. It is for checks alone, and never recorded. */
  response?: { status?: number; body: unknown };
  /** Why the turn's trace is missing or partial, and what to switch on. There may then be more calls and chunks. */
  trace_gap?: string;
}

/** One question and its answer. */
export interface Turn extends Answer {
  input: string;
  attachments?: Attachment[];
  /** A simulated user wrote `input`. */
  simulated?: true;
  latency_ms: number;
  /** In the run's unit. */
  cost: number | null;
  /** What the reply itself gave as its cost. */
  reported_cost?: number;
}

/** One message of a canned conversation. */
export interface PriorMessage {
  role: 'user' | 'assistant' | 'system';
  content: string;
}

/** Why a simulated user stopped. Neither is a pass or a failure: the checks decide. */
export type Stop = 'done' | 'gave_up';

/** Why a simulated conversation ended. */
export type ConversationEnd = Stop | 'max_turns' | 'simulator_error' | 'agent_error' | 'interrupted';

export interface CheckResult {
  /** The assertion's id. */
  id: string;
  name: string;
  /** From 1; only in a conversation. */
  turn?: number;
  status: CheckStatus;
  reason: string;
  /** Where the judge was asked again: how its ratings of that same answer fell. */
  ratings?: { passes: number; failures: number };
}

/** What the judge has said so far of an answer that it did not finish rating. */
export interface Unrated {
  /** By the assertion's id. */
  judgements: Record<string, Judgement[]>;
  allows_empty_answer?: true;
}

/** An attempt's place in its run. */
export interface Asking {
  /** From 0, in the order in which the gate chose the attempts. */
  order: number;
  /** From 0. The attempts of one round are made side by side. */
  round: number;
  /** What answered in place of the version under test: `agent.baseline_url`, or the baseline's stored answer. */
  target?: 'old_version' | 'stored';
  /** Only where it probes an outage: the pause before its round. */
  pause_ms?: number;
}

/** One conversation with the agent, checked and masked. */
export interface Attempt {
  status: CaseStatus;
  /** Why it did not pass, in one text. */
  reason?: string;
  /** The fault that ended it, without its turn or what came back: the same for every case in an outage. */
  error?: string;
  /** The turns that were answered. */
  turns: Turn[];
  /** Only with a simulated user. */
  ended?: ConversationEnd;
  checks: CheckResult[];
  /** The failures of checks that an edit of the case has replaced. They decide nothing. */
  replaced_checks?: CheckResult[];
  asked?: Asking;
  /** The replies of HTTP 500 and above that it met, and got past by trying again. */
  server_errors?: number;
  /** Of every call that it took, retries and the judge included. */
  cost: number | null;
  /** The version that answered, and when it was asked. Records of the first release have neither. */
  version?: string;
  started_at?: string;
  called_forbidden_tool?: true;
  /** Some reply showed a tool call, if only one that broke off. */
  saw_tool_call?: true;
  /** The answer is whole and the judge did not finish, so a resumed run buys only the missing ratings. */
  unrated?: Unrated;
}

/** An attempt of which nothing is known but how it ended. */
export const createBareAttempt = (status: CaseStatus): Attempt => ({ status, turns: [], checks: [], cost: 0 });

/** Null when no turn was answered. */
export const sumLatency = ({ turns }: Attempt): number | null =>
  turns.length === 0 ? null : sumAmounts(turns.map(({ latency_ms }) => latency_ms));

/** Empty when no turn was answered. */
export const getLastAnswer = (turns: Answer[]): string => turns.at(-1)?.actual_output ?? '';

export const listCalledTools = (turns: Answer[] = []): string[] =>
  turns.flatMap(({ tools_called }) => tools_called?.map(({ name }) => name) ?? []);

/** Whether the judge both passed and failed one of its answers for the same assertion. */
export const hasSplitRating = ({ checks }: Attempt): boolean =>
  checks.some(({ ratings }) => ratings?.passes && ratings.failures);

/** The calls or the chunks of several turns. Null when no turn reported any, which is not the same as none. */
export const joinReports = <Item>(reports: (Item[] | null)[]): Item[] | null =>
  reports.every((report) => report === null) ? null : reports.flatMap((report) => report ?? []);

/** Stands for an answer that is hidden or pruned. */
export const WITHHELD_ANSWER: Readonly<Answer> = { actual_output: '', tools_called: null, retrieval_context: null };
