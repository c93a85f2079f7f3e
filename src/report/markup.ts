import { printable } from './plain.js';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '::': ':&#58;',
  '##[': '##&#91;',
};

/** Text that stays text in XML and HTML, as content or as an attribute's value, and holds no workflow command. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"']|::|##\[/g, (found) => ENTITIES[found] ?? found);
}
