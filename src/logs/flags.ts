import { InvalidInput } from '../core/errors.js';
import { nearestWord, quoteInput } from '../text/words.js';

/** The two sides of a flag's `LEFT=RIGHT`. `usage` says what the flag takes. */
export function readPair(written: string, usage: string): [string, string] {
  const [, left, right] = /^\s*(.+?)\s*=\s*([^=]+?)\s*$/s.exec(written) ?? [];
  if (left === undefined || right === undefined) throw new InvalidInput(`${usage}; found ${quoteInput(written)}.`);
  return [left, right];
}

/** For a `--map` whose key is none of `keys`. */
export function refuseMapKey(typed: string, keys: readonly string[]): never {
  const nearest = nearestWord(typed, keys);
  const fix = nearest ? `Did you mean ${nearest}?` : `The column comes first, and then one of: ${keys.join(', ')}.`;
  throw new InvalidInput(`--map cannot fill ${quoteInput(typed)}. ${fix}`);
}
