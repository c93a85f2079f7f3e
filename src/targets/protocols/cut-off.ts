import type { Billing } from '../../core/credits.js';
import { asObject, asString } from '../../core/json.js';
import type { ProtocolReply } from './protocol.js';

/** Each provider's own word, which frameworks pass on. Gemini adds the cause after a colon. */
const CUT_OFF: [RegExp, ProtocolReply['cutOff']][] = [
  [/^((model_)?length|max_tokens|max_output_tokens|model_context_window_exceeded|continuation)$/i, 'length'],
  [
    /^(content[_-]filter(ed)?|refusal|(image_)?(safety|recitation|prohibited_content)|blocklist|spii|guardrail_intervened)$/i,
    'filter',
  ],
  [
    /^(function_call_filter|malformed_(function_call|tool_use|model_output)|unexpected_tool_call|schema_enforcement_failed)$/i,
    'malformed',
  ],
];

/** Why a model stopped, under any of the usual keys. Empty when `holder` does not say. */
export function readFinishReason(holder: unknown): string {
  const { finish_reason, finishReason, stop_reason, stopReason, done_reason, incomplete_details } = asObject(holder);
  return asString(
    finish_reason ?? finishReason ?? stop_reason ?? stopReason ?? done_reason ?? asObject(incomplete_details).reason,
  );
}

export const toCutOff = (finishReason: unknown): ProtocolReply['cutOff'] =>
  CUT_OFF.find(([pattern]) => pattern.test(asString(finishReason).replace(/:.*/s, '')))?.[1];

/**
 * The AI SDK reports `other` both for a model's stream that broke off and for a finish reason that it does not know.
 * Only a stream that reached its end has a count of tokens.
 */
export const isBrokenOff = (reason: unknown, { usage }: Billing): boolean =>
  (reason === 'other' || reason === 'unknown') && !usage?.output_tokens;
