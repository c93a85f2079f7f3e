import type { Problem } from '../../core/errors.js';
import { asObject, isObject } from '../../core/json.js';
import { type Keys, valueAt } from '../../schema/collections.js';
import { quoteInput, snakeCase } from '../../text/words.js';
import { locate, type Tree } from '../files/tree.js';
import { validate } from '../files/validate.js';
import { type AgentSettings, agentSection } from './agent.js';
import { SIGN_IN_KEYS } from './connection.js';

/** A variant that sets one key of a group takes none of that group from the agent. */
const REPLACED_TOGETHER: string[][] = [
  ['url', 'run', 'start', 'ready'],
  SIGN_IN_KEYS.filter((key) => key !== 'client_certificate'),
];
const MERGED = ['body', 'headers'];

const spellKeys = (written: unknown): Keys =>
  Object.fromEntries(Object.entries(asObject(written)).map(([key, value]) => [snakeCase(key), value]));

function overlay(agent: Keys, variant: Keys): Keys {
  const replaced = REPLACED_TOGETHER.filter((group) => group.some((key) => key in variant)).flat();
  const kept = Object.entries(agent).filter(([key]) => !replaced.includes(key));
  const merged = MERGED.filter((key) => isObject(agent[key]) && isObject(variant[key])).map((key) => [
    key,
    { ...asObject(agent[key]), ...asObject(variant[key]) },
  ]);
  return { ...Object.fromEntries(kept), ...variant, ...Object.fromEntries(merged) };
}

/** Each of `variants`, laid over `agent`. `written` is the whole file, with its variables filled in. */
export function readVariants(
  written: unknown,
  tree: Tree,
  file: string,
): { variants: Map<string, AgentSettings>; problems: Problem[] } {
  const [variants, problems] = [new Map<string, AgentSettings>(), [] as Problem[]];
  const agent = spellKeys(valueAt(written, 'agent'));
  for (const [name, variant] of Object.entries(asObject(valueAt(written, 'variants')))) {
    const { line, value } = locate(tree, ['variants', name]);
    const place = `In the variant ${quoteInput(name)}: `;
    if (variant && !isObject(variant)) {
      problems.push({ file, line, message: `${place}write keys of agent here, as in { model: ${String(variant)} }.` });
      continue;
    }
    const read = validate(agentSection, { file, tree: value, subject: 'it' }, overlay(agent, spellKeys(variant)));
    if (read.data) variants.set(name, read.data);
    problems.push(...read.problems.map((problem) => ({ ...problem, message: place + problem.message })));
  }
  return { variants, problems };
}
