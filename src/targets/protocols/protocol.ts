import type { AgentSettings } from '../../config/settings/agent.js';
import type { SentFile } from '../../core/attachment.js';
import type { PriorMessage, ToolCall } from '../../core/attempt.js';
import type { Billing } from '../../core/credits.js';
import type { JsonObject } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';

interface TurnRequest {
  /** Undefined where the turn goes on, after its `waiting` calls have been answered. */
  input: string | undefined;
  files?: SentFile[];
  /** The settings' `body` with its placeholders filled; `{}` when there is none. */
  body: Record<string, unknown>;
  /** Makes this turn's requests, under one deadline and with the configured headers and key. */
  call: Call;
}

export interface ProtocolCall extends Pick<ToolCall, 'name' | 'args' | 'args_hidden'> {
  id?: unknown;
}

/** Belongs to the call with this `id`, or without one, with this `name`. That call may be of an earlier turn. */
export interface ToolResult {
  id?: unknown;
  name?: string;
  /** Text, JSON text or any value; of a failed call, its error. */
  result: unknown;
  failed?: boolean;
  /** What a retrieval tool fetched, where that is not its result. Null when it cannot be read. */
  documents?: unknown;
}

export interface WaitingCall extends ProtocolCall {
  answer(result: string): void;
}

/** One whole reply to one turn. */
export interface ProtocolReply {
  /** Empty when the reply only reasons or asks for tools. Undefined when only `reply.answer` can find it in `raw`. */
  text: string | undefined;
  /** What else a user could see, such as commentary on the way to the answer. */
  otherText?: string;
  /** The calls that it leaves to its client. Each hears that it was not run, unless it is answered. */
  waiting?: WaitingCall[];
  /** Null when the reply does not say, which `omits_empty_tools` turns into none. */
  tools: ProtocolCall[] | null;
  toolResults?: ToolResult[];
  /** Chunks that the protocol itself reports as retrieved. */
  retrieved?: string[];
  billing: Billing;
  /** Set when the model was stopped by its token limit or a filter, or paused. The caller makes that an error. */
  cutOff?: 'length' | 'filter' | 'pause' | 'malformed';
  /** What `reply` paths are read from: the JSON reply, or for a stream the list of its events' data. */
  raw: unknown;
}

interface Session {
  /**
   * Throws a `Fault`, made by `turn.call`. After a request that was turned away, the same turn is asked again on the
   * same conversation, so add a turn to the history only once it is answered. Retries and credits are the caller's.
   */
  ask(turn: TurnRequest): Promise<ProtocolReply>;
}

export type Endpoint = Pick<AgentSettings, 'url' | 'model' | 'stream' | 'body'>;

/** What one file of this folder implements. Its abilities are in `connect.ts`, so that they are known without loading it. */
export interface Protocol<Settings = AgentSettings> {
  /** How `api_key` is sent; by default as a bearer token. */
  keyHeaders?(key: string, url: string): Record<string, string> | undefined;
  /** Sends nothing. `id` is a new UUID; `settings` is the same object for a whole run, so it can key a `WeakMap`. */
  open(settings: Settings, id: string, prior?: PriorMessage[]): Session;
  /** The names of the tools that one event or body shows to be called, for a reply that ends in a fault. */
  toolNamesIn?(data: JsonObject): unknown[];
  /** Asks which version is answering, where the protocol has a way of its own. */
  version?(settings: Settings, call: Call): Promise<string>;
}
