import { asObject, asString } from '../../core/json.js';

const TEXT_TYPES = ['', 'text', 'output_text', 'refusal'];

export function isReasoningPart(part: unknown): boolean {
  const { type, thought, reasoningContent } = asObject(part);
  return thought === true || reasoningContent !== undefined || /thinking|reasoning/.test(asString(type));
}

export const isTextPart = (part: unknown): boolean =>
  TEXT_TYPES.includes(asString(asObject(part).type)) && !isReasoningPart(part);

/**
 * A message's `content`: text, or a list of parts among which may be reasoning. Undefined when the text cannot be
 * found, which must not be scored as an empty answer.
 */
export function textOfContent(content: unknown): string | undefined {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : undefined;
  const parts = content.filter(isTextPart).map((part) => asObject(part).text ?? asObject(part).refusal ?? part);
  const texts = parts.filter((part) => typeof part === 'string');
  return parts.length > 0 && texts.length === 0 ? undefined : texts.join('');
}

/** Several texts of one turn as one answer. Undefined when there was none. */
export const joinTexts = (texts: (string | undefined)[]): string | undefined =>
  texts.some((text) => text !== undefined) ? texts.filter(Boolean).join('\n\n') : undefined;
