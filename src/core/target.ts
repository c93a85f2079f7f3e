import type { Attachment } from './attachment.js';
import type { Answer, PriorMessage, ToolCall, Turn } from './attempt.js';
import type { Case } from './case.js';
import type { Billing } from './credits.js';
import type { JsonObject } from './json.js';

/** What an agent's protocol and `reply` paths are able to report. */
export interface Abilities {
  tools: boolean;
  retrieved: boolean;
  usage: boolean;
  cost: boolean;
  /** Not a report: whether a request can carry messages that came before the question. */
  priorMessages: boolean;
  /** Whether it hands tool calls back, for `tool_results` to answer. */
  toolResults: boolean;
  /** Why a request cannot carry this file, if that is so. */
  refuseFile(file: Attachment): string | undefined;
}

/** Whatever answers: a server, a function or a command. The engine owns turns, retries, charging and masking. */
export interface Target {
  /** Gets ready for a run, before the first question. Throws a `Fault`. */
  start(run: { signal: AbortSignal }): Promise<void>;
  /** Sends nothing yet. `id` is a new UUID for the conversation. */
  open(about: {
    id: string;
    fields: JsonObject;
    version: string;
    attempt: number;
    prior?: PriorMessage[];
    toolResults?: Case['tool_results'];
    /** Absent with a simulated user, who decides that. */
    turnCount?: number;
  }): Conversation;
  /** Asks once which version is answering. Absent when the settings give no way to ask. Throws a `Fault`. */
  reportedVersion?(signal: AbortSignal): Promise<string>;
  /** Called on every way out of a run, also when `start` failed. */
  close(): Promise<void>;
}

export interface Conversation {
  /** The id that the agent has made for it, where it makes its own. */
  readonly agentsId?: unknown;
  /** Throws a `Fault`. After one that did not reach the agent, the same input may be sent again. */
  send(message: Pick<Turn, 'input' | 'attachments'>, signal: AbortSignal): Promise<Reply>;
}

export interface Reply extends Answer {
  latency_ms: number;
  billing: Billing;
  /** Of the turn's earlier requests, each of which ended in tool calls that were answered. */
  earlierBillings?: Billing[];
  /** The calls whose spans have arrived since the turn's trace looked whole. */
  listLateCalls?(): ToolCall[];
}
