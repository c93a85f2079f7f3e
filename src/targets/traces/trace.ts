import type { ToolCall } from '../../core/attempt.js';
import type { Billing } from '../../core/credits.js';
import type { Fault } from '../../core/errors.js';
import { isFilled } from '../../core/json.js';
import { CallLog } from '../call-log.js';
import type { ProtocolCall, ProtocolReply, ToolResult } from '../protocols/protocol.js';
import type { TracedCall } from './conventions.js';

/** What the spans of one turn say. */
export interface Trace {
  calls: TracedCall[];
  documents: string[] | null;
  billing: Billing;
  /** Why there may be more to it, and what to switch on. */
  gap?: string;
}

export interface ExpectedTrace {
  listLateCalls(): ToolCall[];
  traceparent: string;
  /** Call it when the turn has ended, with the fault that ended it if one did. It waits only the first time. */
  collect(fault?: Fault): Promise<Trace>;
}

type Calls = Pick<ProtocolReply, 'tools' | 'toolResults'>;

/** Each call once: those of the trace, then those that only the reply shows, such as one that waits for approval. */
export function joinCalls({ tools: own, toolResults = [] }: Calls, { calls, gap }: Trace, log: CallLog): Calls {
  const unmatched = new Set(own);
  const tools: ProtocolCall[] = [];
  const results: ToolResult[] = [];
  let ownResults = toolResults;
  for (const { id, name, args, result, failed } of calls) {
    const namesakes = [...unmatched].filter((call) => call.name === name);
    const duplicate =
      namesakes.find((call) => call.id === id) ?? namesakes.find((call) => !calls.some((one) => one.id === call.id));
    if (duplicate) unmatched.delete(duplicate);
    // A reply that lists only names has empty arguments.
    const known = args ?? (isFilled(duplicate?.args) ? duplicate?.args : undefined);
    const call: ProtocolCall = { id, name, ...(known ? { args: known } : { args: null, args_hidden: true }) };
    if (!log.isWaiting(call)) tools.push(call);

    const sent = ownResults.find((one) => (one.id ? one.id === (duplicate?.id ?? id) : one.name === name));
    ownResults = ownResults.filter((one) => one !== sent);
    const traced = { result, documents: result === undefined && !failed ? null : undefined };
    results.push({ ...(sent ?? traced), id, failed: failed || sent?.failed });
  }
  const isUnknown = gap !== undefined && tools.length + unmatched.size === 0;
  return { tools: isUnknown ? null : [...tools, ...unmatched], toolResults: [...results, ...ownResults] };
}

/** A reply that failed shows little of what the agent did, and paid for, before that. */
export function addTraceToFault({ details }: Fault, trace: Trace): void {
  const { partial = { actual_output: '', tools_called: null, retrieval_context: null } } = details;
  const log = new CallLog();
  const { tools, toolResults = [] } = joinCalls({ tools: partial.tools_called }, trace, log);
  const tools_called = tools && log.addTurn(tools, toolResults).calls;
  details.partial = { ...partial, tools_called, ...(trace.gap && { trace_gap: trace.gap }) };
  if (trace.billing.usage && !details.billing?.usage && details.mayHaveActed !== false)
    details.billing = { ...details.billing, ...trace.billing };
}
