import { isObject, type JsonObject, parseJson } from '../core/json.js';
import { removeFence } from '../text/json-in-prose.js';
import { removeReasoning } from '../text/reasoning.js';

export interface FoundObject {
  /** With its keys in lower case. */
  fields: JsonObject;
  /** As the model wrote it. */
  text: string;
  /** It is the whole reply, and valid as it stands. Any other may be a loose quotation. */
  isExact: boolean;
}

/** A longer reply is read only where it is valid JSON. */
const MAX_PROSE = 20_000;
const MAX_OBJECTS = 20;

const lowerKeys = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key.trim().toLowerCase(), value]));

/** The JSON objects in a model's reply, outside its reasoning. One that is never closed is not finished for it. */
export async function findObjects(reply: string): Promise<FoundObject[]> {
  // A valid reply may speak of reasoning marks inside a string.
  const text = parseJson(removeFence(reply)) === undefined ? removeReasoning(reply) : reply;
  const whole = parseJson(removeFence(text));
  if (whole !== undefined) return isObject(whole) ? [{ fields: lowerKeys(whole), text, isExact: true }] : [];
  const spans = text.length > MAX_PROSE ? [] : listBracedSpans(text);
  const found: FoundObject[] = [];
  for (const span of spans.length > MAX_OBJECTS ? [] : spans) {
    const value = parseJson(span) ?? (await repair(span));
    if (isObject(value)) found.push({ fields: lowerKeys(value), text: span, isExact: false });
  }
  return found;
}

/** Each outermost `{…}`. Quotation marks count only inside braces, since prose leaves them unpaired. */
function listBracedSpans(text: string): string[] {
  const spans: string[] = [];
  let [start, depth, isInString] = [0, 0, false];
  for (const { 0: mark, index } of text.matchAll(/\\[\\"]|["{}]/g)) {
    if (mark === '"' && depth > 0) isInString = !isInString;
    if (isInString) continue;
    if (mark === '{' && depth++ === 0) start = index;
    if (mark === '}' && depth > 0 && --depth === 0) spans.push(text.slice(start, index + 1));
  }
  return spans;
}

async function repair(span: string): Promise<unknown> {
  const { jsonrepair } = await import('jsonrepair');
  try {
    // The library would drop a stray backslash, or give up at one before a u.
    return parseJson(
      jsonrepair(span.replace(/(\\(?:["'\\/bfnrt]|u[\da-fA-F]{4}))|\\/g, (_, valid) => valid ?? '\\\\')),
    );
  } catch {
    return undefined;
  }
}
