import { randomUUID } from 'node:crypto';
import type { Operation } from 'fast-json-patch';
import type { Billing } from '../../model/credits.js';
import { asObject, asObjects, asString, type JsonObject, parseJson } from '../../model/json.js';
import type { Call, Request } from '../../net/call.js';
import { AgUiRun, callsIn, readName } from './ag-ui-run.js';
import { readUsage, sumBilling } from './billing.js';
import { joinTexts } from './content.js';
import type { Protocol } from './protocol.js';

const readRunBilling = ({ usage }: JsonObject): Billing =>
  sumBilling(
    asObjects(usage).map((step) => ({
      usage: readUsage({
        input_tokens: step.inputTokens,
        output_tokens: step.outputTokens,
        cache_read_tokens: step.cachedInputTokens,
        cache_write_tokens: step.cacheWriteInputTokens,
      }),
      model: step.model,
    })),
  );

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
  toolNamesIn: ({ toolCallName, messages }) => [toolCallName, ...callsIn(asObjects(messages)).map(readName)],
  open({ url }, threadId) {
    let messages: JsonObject[] | undefined;
    let state: unknown;
    let interrupts: JsonObject[] = [];
    return {
      async ask({ input, body, call }) {
        const payload = parseJson(input) ?? input;
        const resume = interrupts.map(({ id }) => ({ interruptId: id, status: 'resolved', payload }));
        const question = resume.length > 0 ? [] : [{ id: randomUUID(), role: 'user', content: input }];
        const sent = [
          ...(messages ?? asObjects(body.messages).map((one) => ({ id: randomUUID(), ...one }))),
          ...question,
        ];
        state ??= body.state ?? {};
        const request = {
          ...{ threadId, runId: randomUUID(), tools: [], context: [], forwardedProps: {} },
          ...body,
          ...{ messages: sent, state, resume: resume.length > 0 ? resume : undefined },
        };
        const run = new AgUiRun(sent);
        const events = await readRun(run, { url, body: request }, call);
        const finished = asObject(events.at(-1));
        const outcome = asObject(finished.outcome);
        const billing = readRunBilling(finished);
        if (outcome.type === 'cancelled') throw call.badReply('cancelled its run. See its logs.', finished, billing);

        const reply = run.reply();
        for (const event of events) state = await nextState(state, event);
        interrupts = asObjects(outcome.interrupts);
        if (interrupts.length === 0) run.declineCalls();
        messages = run.messages.filter(({ role }) => role !== 'activity');
        const text = joinTexts([reply.text, ...interrupts.map(({ message }) => asString(message))]);
        return { ...reply, text, billing, raw: events };
      },
    };
  },
};
