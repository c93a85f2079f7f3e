import { asObject } from '../../core/json.js';
import { asText } from '../../text/template.js';

export const FORM = 'application/x-www-form-urlencoded';

/** A request's body in the content type that the settings name. JSON is the default. */
export function encodeBody(body: unknown, contentType = 'application/json'): { contentType: string; body: string } {
  if (!contentType.toLowerCase().startsWith(FORM)) return { contentType, body: JSON.stringify(body) };
  // A form holds only text, so a list or an object goes as JSON.
  const fields = Object.entries(asObject(body)).filter(([, value]) => value !== undefined && value !== null);
  const texts = Object.fromEntries(fields.map(([name, value]) => [name, asText(value)]));
  return { contentType, body: new URLSearchParams(texts).toString() };
}
