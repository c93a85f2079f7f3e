import { asObject, asString } from '../../core/json.js';
import type { ProtocolReply } from './protocol.js';

/** Each provider's own word, which frameworks pass on. */
const CUT_OFF: [RegExp, ProtocolReply['cutOff']][] = [
  [/^(length|max_tokens|max_output_tokens|model_context_window_exceeded)$/i, 'length'],
  [/^(content[_-]filter(ed)?|refusal|safety|recitation|blocklist|prohibited_content|spii)$/i, 'filter'],
];

/** Why a model stopped, under any of the usual keys. Empty when `holder` does not say. */
export function readFinishReason(holder: unknown): string {
  const { finish_reason, finishReason, stop_reason, stopReason, done_reason, incomplete_details } = asObject(holder);
  return asString(
    finish_reason ?? finishReason ?? stop_reason ?? stopReason ?? done_reason ?? asObject(incomplete_details).reason,
  );
}

export const toCutOff = (finishReason: unknown): ProtocolReply['cutOff'] =>
  CUT_OFF.find(([pattern]) => pattern.test(asString(finishReason)))?.[1];
