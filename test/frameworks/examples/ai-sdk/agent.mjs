// Replies with text alone. With LEGACY set, it uses the span names of AI SDK 6 and exports them as JSON.
import { openai } from '@ai-sdk/openai';
import { LegacyOpenTelemetry, OpenTelemetry } from '@ai-sdk/otel';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { HttpInstrumentation } from '@opentelemetry/instrumentation-http';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { generateText, registerTelemetry, stepCountIs, tool } from 'ai';
import { z } from 'zod';

const { LEGACY } = process.env;
new NodeSDK({
  instrumentations: [new HttpInstrumentation()],
  resourceDetectors: [],
  ...(LEGACY && { traceExporter: new OTLPTraceExporter() }),
}).start();
registerTelemetry(LEGACY ? new LegacyOpenTelemetry() : new OpenTelemetry());

const find_order = tool({
  description: 'Look up an order by its number.',
  inputSchema: z.object({ order: z.string() }),
  execute({ order }) {
    if (order !== '1042') throw new Error(`There is no order ${order}.`);
    return { status: 'shipped', carrier: 'Parcelline' };
  },
});
const histories = new Map();

export async function answer({ input, conversation_id }) {
  const messages = [...(histories.get(conversation_id) ?? []), { role: 'user', content: input }];
  const model = openai.chat('gpt-4.1-mini');
  const result = await generateText({ model, messages, tools: { find_order }, stopWhen: stepCountIs(5) });
  histories.set(conversation_id, [...messages, ...result.responseMessages]);
  return result.text;
}
