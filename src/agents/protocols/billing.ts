import type { Billing, Usage } from '../../model/credits.js';
import { asNumber, asObject, asString, type JsonObject } from '../../model/json.js';
import type { Call } from '../../net/call.js';

export function readAmount(value: unknown): number | undefined {
  const amount = asNumber(value);
  return amount !== undefined && amount >= 0 ? amount : undefined;
}

/** Undefined unless both counts are there, since an unknown count is not zero. */
export function readUsage(counts: { [Key in keyof Usage]: unknown }): Usage | undefined {
  const input_tokens = readAmount(counts.input_tokens);
  const output_tokens = readAmount(counts.output_tokens);
  if (input_tokens === undefined || output_tokens === undefined) return undefined;
  const cache_read_tokens = readAmount(counts.cache_read_tokens);
  return { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens: readAmount(counts.cache_write_tokens) };
}

/** For a turn of several model calls. Unknown unless each gives its tokens: a part of the sum would pass for the whole. */
export function sumBilling(steps: { usage: Usage | undefined; model: unknown }[]): Billing {
  if (steps.length === 0 || steps.some(({ usage }) => usage === undefined)) return {};
  const sum = (key: keyof Usage): number => steps.reduce((total, { usage }) => total + (usage?.[key] ?? 0), 0);
  const models = new Set(steps.map(({ model }) => asString(model)));
  return {
    usage: {
      input_tokens: sum('input_tokens'),
      output_tokens: sum('output_tokens'),
      cache_read_tokens: sum('cache_read_tokens'),
      cache_write_tokens: sum('cache_write_tokens'),
    },
    model: (models.size === 1 && [...models][0]) || undefined,
  };
}

/** For the model APIs, to which OpenRouter and Vercel add `usage.cost`, and LiteLLM a header. */
export function readBilling(reply: JsonObject, usage: Usage | undefined, call: Call): Billing {
  const cost = readAmount(asObject(reply.usage).cost) ?? costInHeader(call);
  return { cost, usage, model: asString(reply.model) || undefined };
}

export function costInHeader(call: Call): number | undefined {
  const cost = readAmount(call.headers['x-litellm-response-cost']);
  // A stream's headers leave before its cost is known.
  return call.isStream && cost === 0 ? undefined : cost;
}
