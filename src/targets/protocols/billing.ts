import type { Billing, Usage } from '../../core/credits.js';
import { asNumber, asObject, asString, type JsonObject } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';

export function readAmount(value: unknown): number | undefined {
  const amount = asNumber(value);
  return amount !== undefined && amount >= 0 ? amount : undefined;
}

/** Undefined unless both counts are there, since an unknown count is not zero. */
export function readUsage(counts: { [Key in keyof Usage]: unknown } & { total_tokens?: unknown }): Usage | undefined {
  const input_tokens = readAmount(counts.input_tokens);
  const shown = readAmount(counts.output_tokens);
  if (input_tokens === undefined || shown === undefined) return undefined;
  return {
    input_tokens,
    // Gemini bills its thinking as output, and counts it only in the total.
    output_tokens: Math.max(shown, (readAmount(counts.total_tokens) ?? 0) - input_tokens),
    cache_read_tokens: readAmount(counts.cache_read_tokens),
    cache_write_tokens: readAmount(counts.cache_write_tokens),
  };
}

/** The counts as the AI SDK names them, which Mastra and AG-UI follow. */
export function readAiSdkUsage(counts: unknown): Usage | undefined {
  const usage = asObject(counts);
  const details = asObject(usage.inputTokenDetails);
  return readUsage({
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    total_tokens: usage.totalTokens,
    cache_read_tokens: details.cacheReadTokens ?? usage.cachedInputTokens,
    cache_write_tokens: details.cacheWriteTokens ?? usage.cacheWriteInputTokens ?? usage.cacheCreationInputTokens,
  });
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
  const cost = readGatewayCost(asObject(reply.usage)) ?? costInHeader(call);
  return { cost, usage, model: asString(reply.model) || undefined };
}

/** With the team's own provider key, `cost` is only the gateway's fee. Without the provider's share it is no cost. */
function readGatewayCost({ cost, is_byok, cost_details }: JsonObject): number | undefined {
  if (is_byok !== true) return readAmount(cost);
  const upstream = readAmount(asObject(cost_details).upstream_inference_cost);
  return upstream === undefined ? undefined : upstream + (readAmount(cost) ?? 0);
}

export function costInHeader(call: Pick<Call, 'headers' | 'isStream'>): number | undefined {
  const cost = readAmount(call.headers['x-litellm-response-cost']);
  // A stream's headers leave before its cost is known.
  return call.isStream && cost === 0 ? undefined : cost;
}
