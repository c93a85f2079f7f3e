import { randomUUID } from 'node:crypto';
import type { Operation } from 'fast-json-patch';
import type { Billing } from '../../core/credits.js';
import { asObject, asObjects, asString, type JsonObject, parseJson } from '../../core/json.js';
import type { Call, Request } from '../../io/http/call.js';
import { asText } from '../../text/template.js';
import { AgUiRun, listToolCalls, readName } from './ag-ui-run.js';
import { readAiSdkUsage, sumBilling } from './billing.js';
import { joinTexts } from './content.js';
import { readFinishReason, toCutOff } from './cut-off.js';
import { toAgUiPart, withFiles } from './files.js';
import type { Protocol } from './protocol.js';

const readRunBilling = ({ usage }: JsonObject): Billing =>
  sumBilling(asObjects(usage).map((step) => ({ usage: readAiSdkUsage(step), model: step.model })));

/** AG-UI has no field for it. CopilotKit puts it in `metadata`, and LangGraph passes on its own events. */
function findFinishReason(events: JsonObject[]): string {
  const modelEnd = events.map(({ event }) => asObject(event)).findLast(({ event }) => event === 'on_chat_model_end');
  const message = asObject(asObject(modelEnd?.data).output);
  return (
    readFinishReason(events.at(-1)?.metadata) || readFinishReason(asObject(message.kwargs ?? message).response_metadata)
  );
}

/** LangGraph's interrupts, unless it is told to send an `outcome`. It takes their answer in `forwardedProps`. */
const listGraphInterrupts = (events: JsonObject[]): string[] =>
  events.filter(({ type, name }) => type === 'CUSTOM' && name === 'on_interrupt').map(({ value }) => asText(value));

async function nextState(state: unknown, { type, snapshot, delta }: JsonObject): Promise<unknown> {
  if (type === 'STATE_SNAPSHOT') return snapshot;
  if (type !== 'STATE_DELTA') return state;
  const { default: patches } = await import('fast-json-patch');
  try {
    return patches.applyPatch(state, structuredClone(delta) as Operation[], true, false).newDocument;
  } catch {
    // As in AG-UI's own client, a patch that does not fit is passed over.
    return state;
  }
}

/** Adds the events to `run`, and returns them with `RUN_FINISHED` last. */
async function readRun(run: AgUiRun, request: Request, call: Call): Promise<JsonObject[]> {
  const events: JsonObject[] = [];
  for await (const { data } of call.events(request)) {
    const event = asObject(data);
    events.push(event);
    if (event.type === 'RUN_FINISHED') return events;
    if (event.type === 'RUN_ERROR') {
      const fault = call.reportedError({ message: event.message, code: event.code });
      if (readRunBilling(event).usage) fault.details.billing = readRunBilling(event);
      throw fault;
    }
    if (event.type === 'TEXT_MESSAGE_CONTENT' && typeof event.delta !== 'string')
      throw call.badReply('sent a TEXT_MESSAGE_CONTENT with no delta. See its logs.', event, {});
    run.add(event);
  }
  throw call.cutShort('RUN_FINISHED', run.reply().text);
}

/** AG-UI over server-sent events. The client holds the thread's messages and state, and sends them with each run. */
export const agUi: Protocol = {
  toolNamesIn: ({ toolCallName, messages }) => [toolCallName, ...listToolCalls(asObjects(messages)).map(readName)],
  open({ url }, threadId, prior = []) {
    let messages: JsonObject[] | undefined;
    let state: unknown;
    let interrupts: JsonObject[] = [];
    let graphInterrupts: string[] = [];
    return {
      async ask({ input, files = [], body, call }) {
        const payload = parseJson(input ?? '') ?? input;
        const resume = interrupts.map(({ id }) => ({ interruptId: id, status: 'resolved', payload }));
        const command = graphInterrupts.length > 0 ? { resume: payload } : undefined;
        const question =
          resume.length > 0 || command || input === undefined
            ? []
            : [{ id: randomUUID(), role: 'user', content: withFiles(input, files, toAgUiPart) }];
        const sent = [
          ...(messages ?? [...asObjects(body.messages), ...prior].map((one) => ({ id: randomUUID(), ...one }))),
          ...question,
        ];
        state ??= body.state ?? {};
        const request = {
          ...{ threadId, runId: randomUUID(), tools: [], context: [], forwardedProps: {} },
          ...body,
          ...{ messages: sent, state, resume: resume.length > 0 ? resume : undefined },
          ...(command && { forwardedProps: { ...asObject(body.forwardedProps), command } }),
        };
        const run = new AgUiRun(sent);
        const events = await readRun(run, { url, body: request }, call);
        const finished = asObject(events.at(-1));
        const outcome = asObject(finished.outcome);
        const billing = readRunBilling(finished);
        if (outcome.type === 'cancelled') throw call.badReply('cancelled its run. See its logs.', finished, billing);

        const reply = run.reply();
        if (run.hasOpenText && outcome.type !== 'interrupt')
          throw call.cutShort('TEXT_MESSAGE_END', reply.text, billing);
        for (const event of events) state = await nextState(state, event);
        interrupts = asObjects(outcome.interrupts);
        graphInterrupts = interrupts.length > 0 ? [] : listGraphInterrupts(events);
        const questions = [...interrupts.map(({ message }) => asString(message)), ...graphInterrupts];
        const waiting = questions.length === 0 ? run.declineCalls() : [];
        messages = run.messages.filter(({ role }) => role !== 'activity');
        const cutOff = toCutOff(findFinishReason(events));
        return { ...reply, text: joinTexts([reply.text, ...questions]), billing, cutOff, waiting, raw: events };
      },
    };
  },
};
