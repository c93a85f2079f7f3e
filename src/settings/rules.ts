import { isKeys, type KeyFault, type Keys, valueAt } from '../input/collections.js';
import { bareSpelling, nearestWord, quoted } from '../input/spelling.js';
import { placeholdersIn } from '../text/template.js';

const NEEDS_MODEL = /^(openaichat|openairesponses|anthropic)$/;
export const REQUEST_PLACEHOLDERS = ['input', 'messages', 'conversation_id', 'version'];

export function agentRules({ protocol = 'http', model, version, body }: Keys): KeyFault[] {
  const spelt = typeof protocol === 'string' ? bareSpelling(protocol) : '';
  const faults: KeyFault[] = [];
  if (NEEDS_MODEL.test(spelt) && model === undefined) {
    faults.push({ path: ['protocol'], message: 'agent.model is missing. This protocol needs it in every request.' });
  }
  const hasVersionUrl = valueAt(version, 'url') !== undefined;
  if ((isKeys(version) || version === '') && !hasVersionUrl && spelt !== 'a2a') {
    faults.push({
      path: ['version'],
      message: 'agent.version.url is missing. Say where the agent reports its version.',
    });
  }
  if (spelt === 'http' && isKeys(body) && !mayAsk(body)) {
    const message = 'agent.body never sends the question. Put "{{input}}" or "{{messages}}" in it.';
    faults.push({ path: ['body'], message });
  }
  return faults;
}

/** An unknown placeholder counts, because it gets a message of its own. */
function mayAsk(body: Keys): boolean {
  return placeholdersIn(body).some((name) => name !== 'conversation_id' && name !== 'version');
}

/** For a text of `agent.body` as it was written. */
export function placeholderFaults(text: string): string[] {
  return placeholdersIn(text)
    .filter((name) => !REQUEST_PLACEHOLDERS.includes(name) && !/^fields(\..+)?$/.test(name))
    .map((name) => {
      const nearest = nearestWord(name, REQUEST_PLACEHOLDERS);
      const fix = nearest ? `Did you mean {{${nearest}}}?` : `Use ${REQUEST_PLACEHOLDERS.join(', ')} or fields.NAME.`;
      return `Unknown placeholder ${quoted(`{{${name}}}`)} in agent.body. ${fix}`;
    });
}

export function priceRules(keys: Keys): KeyFault[] {
  if ('per_million_input' in keys === 'per_million_output' in keys) return [];
  return [
    { message: 'A price by tokens needs both per_million_input and per_million_output. Write 0 for a free one.' },
  ];
}

export function checkRules({ checks }: Keys): KeyFault[] {
  const names = Array.isArray(checks) ? checks.map((check) => valueAt(check, 'name')) : [];
  return names.flatMap((name, index) =>
    typeof name === 'string' && names.indexOf(name) < index
      ? { path: ['checks', index, 'name'], message: `Two checks are named ${quoted(name)}. Give each its own name.` }
      : [],
  );
}
