import { placeholdersIn } from '../../text/template.js';

/**
 * The messages to send. A list in the settings' `body`, such as a system prompt, goes before the conversation, unless
 * it places the conversation itself with `{{input}}` or `{{messages}}`.
 */
export function withPreamble(written: unknown, filled: unknown, conversation: unknown[]): unknown {
  if (placesConversation(written)) return Array.isArray(filled) ? filled.flat() : filled;
  return Array.isArray(filled) ? [...filled, ...conversation] : conversation;
}

export const placesConversation = (written: unknown): boolean =>
  placeholdersIn(written).some((name) => name === 'input' || name === 'messages');
