import { EventSchemas, RunAgentInputSchema } from '@ag-ui/core/schemas';
import { EventEncoder } from '@ag-ui/encoder';
import { serve } from '../../../rig/servers.js';
import { playTurn, TOKENS } from './shop.mjs';

export const says = (messageId, text, start = {}) => [
  { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant', ...start },
  ...text.split(/(?= )/).map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
  { type: 'TEXT_MESSAGE_END', messageId },
];

export const calls = (toolCallId, toolCallName, args = {}, start = {}) => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName, ...start },
  ...JSON.stringify(args)
    .split(/(?=:)/)
    .map((delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta })),
  { type: 'TOOL_CALL_END', toolCallId },
];

export const returns = (toolCallId, result) => ({
  type: 'TOOL_CALL_RESULT',
  messageId: crypto.randomUUID(),
  toolCallId,
  content: JSON.stringify(result),
});

export const finished = (fields = {}) => ({ type: 'RUN_FINISHED', threadId: 't', runId: 'r', ...fields });

function shopRun({ messages }) {
  const steps = playTurn(messages.at(-1).content, messages.slice(0, -1));
  const events = steps.flatMap(({ text, call }) => {
    const id = crypto.randomUUID();
    return [
      ...(text ? says(id, text) : []),
      ...(call
        ? [...calls(call.id, call.name, call.args, { parentMessageId: id }), returns(call.id, call.result)]
        : []),
    ];
  });
  return [
    ...events,
    finished({ usage: steps.map(() => ({ inputTokens: TOKENS.input, outputTokens: TOKENS.output })) }),
  ];
}

/** Holds the request and every event of `run(input)` to AG-UI's own schemas, and sends them with its own encoder. */
export const startAgUi = (run = shopRun) =>
  serve(({ body, headers }) => {
    const input = RunAgentInputSchema.parse(body);
    const events = [{ type: 'RUN_STARTED', threadId: input.threadId, runId: input.runId }];
    try {
      events.push(...run(input));
    } catch (error) {
      events.push({ type: 'RUN_ERROR', message: error.message });
    }
    const encoder = new EventEncoder({ accept: headers.accept });
    const stream = events.map((event) => encoder.encode(EventSchemas.parse(event))).join('');
    return new Response(stream, { headers: { 'content-type': encoder.getContentType() } });
  });
