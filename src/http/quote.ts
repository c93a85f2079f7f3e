export const QUOTE_LENGTH = 4000;

/** Text that stops short may stop inside a key, and half a key would escape masking, so a long last word goes. */
export const withoutBrokenWord = (text: string): string =>
  text.slice(0, QUOTE_LENGTH).replace(/[\w.+/=%-]{8,2000}$/, '…');

/** The start of what came back, for a fault. */
export function quoteOf(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text?.length > QUOTE_LENGTH ? withoutBrokenWord(text) : text || undefined;
}

export const isPage = (text: string): boolean =>
  /^\s*(<!--[\s\S]*?-->\s*)?<(!doctype html|html|head|body)[\s>]/i.test(text.slice(0, QUOTE_LENGTH));
