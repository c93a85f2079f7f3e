import { isObject, type JsonObject } from '../http/json.js';
import type { AgentSettings } from '../settings/schema.js';
import { asText, fillTemplate } from '../text/template.js';

const HTTP_BODY = { input: '{{input}}', messages: '{{messages}}', conversation_id: '{{conversation_id}}' };

/** Leaves out each key whose whole value is the conversation's id. */
function withoutId<T>(template: T): T {
  if (!isObject(template)) return template;
  const kept = Object.entries(template).filter(
    ([, value]) => typeof value !== 'string' || !/^\{\{\s*conversation_id\s*\}\}$/.test(value),
  );
  return Object.fromEntries(kept.map(([key, value]) => [key, withoutId(value)])) as T;
}

/** A header holds no line break and no letter outside ASCII, so those are percent-encoded. */
const headerText = (value: unknown): string =>
  asText(value).replace(/[^ -~]+/g, (run) => encodeURIComponent(Buffer.from(run).toString()));

/** One turn's body and headers. Without a `conversation_id`, none is sent. */
export function fillRequest(
  settings: AgentSettings,
  headers: Record<string, string>,
  values: JsonObject,
): { body: JsonObject; headers: Record<string, string> } {
  const written = { body: settings.body ?? (settings.protocol === 'http' ? HTTP_BODY : {}), headers };
  const filled =
    values.conversation_id === undefined
      ? fillTemplate(withoutId(written), { ...values, conversation_id: '' })
      : fillTemplate(written, values);
  const texts = Object.entries(filled.headers).map(([name, value]) => [
    name,
    value === headers[name] ? value : headerText(value),
  ]);
  return { body: filled.body, headers: Object.fromEntries(texts) };
}
