import { matches } from '../checks/matchers.js';
import { isObject, type JsonObject } from '../core/json.js';
import { asText } from '../text/template.js';
import type { ProtocolReply, WaitingCall } from './protocols/protocol.js';

const isChoice = (item: unknown): item is JsonObject =>
  isObject(item) && 'result' in item && Object.keys(item).every((key) => key === 'args' || key === 'result');

/** The first choice whose `args` the call has. One without `args` fits any call. */
function findResult({ name, args }: WaitingCall, byName: JsonObject): { result?: unknown } | undefined {
  if (!Object.hasOwn(byName, name)) return undefined;
  const written = byName[name];
  if (!Array.isArray(written) || written.length === 0 || !written.every(isChoice)) return { result: written };
  return written.find((choice) => choice.args === undefined || matches(choice.args, args));
}

/** Answers the calls that a reply hands back from the case's `tool_results`, and adds those to it. False if none has a result. */
export function answerCalls(reply: ProtocolReply, byName: JsonObject): boolean {
  const answered = (reply.cutOff ? [] : (reply.waiting ?? [])).flatMap((call) => {
    const found = findResult(call, byName);
    if (found) call.answer(asText(found.result ?? null));
    return found ? { id: call.id, name: call.name, result: found.result } : [];
  });
  reply.toolResults = [...(reply.toolResults ?? []), ...answered];
  return answered.length > 0;
}
