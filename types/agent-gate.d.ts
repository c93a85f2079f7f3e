// What agent-gate gives to a team's own functions, and what it takes back. Copy this file beside your code.

export type Fields = Record<string, unknown>;

export interface ToolCall {
  name: string;
  args: unknown;
  /** The reply or the trace does not give the arguments, so `args` is empty or null. */
  args_hidden?: true;
  /** Absent when the agent reported none. For a failed call, the error. */
  result?: unknown;
  /** Absent when that is unknown. */
  failed?: boolean;
}

/** Null means that the agent does not report it, which is not the same as none. */
export interface Turn {
  input: string;
  actual_output: string;
  tools_called: ToolCall[] | null;
  retrieval_context: string[] | null;
}

/** `input` and `actual_output` are the last turn's. On a case, the calls and the chunks are those of every turn. */
export interface CheckInput<OwnFields = Fields> extends Turn {
  turns: Turn[];
  /** The whole of the last reply, as `expected_reply` sees it. */
  reply: unknown;
  fields: OwnFields;
  conversation_id: string;
}

export type CheckResult = boolean | { passed: boolean; reason?: string | null };

export interface HookInput<OwnFields = Fields> {
  /** The case's id. */
  id: string;
  fields: OwnFields;
  conversation_id: string;
}

/** What `agent.run` gets unless `agent.body` shapes it. */
export interface AgentRequest {
  input: string;
  /** The whole conversation, which ends with `input`. */
  messages: { role: string; content: string }[];
  /** Absent on the first turn when the agent makes its own ids. */
  conversation_id?: string;
}

/** The answer alone, or an object that the `agent.reply` paths read. */
export type AgentReply = string | object;

export type PassesIf<OwnFields = Fields> = (input: CheckInput<OwnFields>) => CheckResult | Promise<CheckResult>;
export type Setup<OwnFields = Fields> = (
  input: HookInput<OwnFields>,
) => Fields | undefined | Promise<Fields | undefined>;
export type Teardown<OwnFields = Fields> = (input: HookInput<OwnFields>) => unknown;
export type Run<Request = AgentRequest> = (request: Request) => AgentReply | Promise<AgentReply>;
