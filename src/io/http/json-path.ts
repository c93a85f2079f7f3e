import { exec, type JsonValue, query } from 'jsonpath-rfc9535';
import { isObject } from '../../core/json.js';
import { opening } from '../../text/excerpt.js';
import { limitMatching } from '../../text/pattern.js';

const HAS_PATTERN = /(match|search)\(/;
const PLAIN_NAMES = /^\$(\.[A-Za-z_]\w*)*$/;

/** The library parses a path anew on every call, so the usual kind, `$.a.b`, is followed here. */
export function valuesAt(value: unknown, path: string): unknown[] {
  if (HAS_PATTERN.test(path)) return limitMatching(`The path ${opening(path)}`, () => query(value as JsonValue, path));
  if (!PLAIN_NAMES.test(path)) return query(value as JsonValue, path);
  let reached = value;
  for (const name of path.split('.').slice(1)) {
    if (!isObject(reached) || !Object.hasOwn(reached, name)) return [];
    reached = reached[name];
  }
  return [reached];
}

const splitPaths = new Map<string, string[]>();

function isPath(text: string): boolean {
  try {
    query(null, text);
    return true;
  } catch {
    return false;
  }
}

/** `$.a[*].b` gives `$`, `$.a` and `$.a[*]`. */
function listPrefixes(path: string): string[] {
  const beginnings =
    splitPaths.get(path) ?? Array.from(path.matchAll(/[.[]/g), ({ index }) => path.slice(0, index)).filter(isPath);
  splitPaths.set(path, beginnings);
  return beginnings;
}

/**
 * The items at a path, or null when it names a field that is not there. Both an empty list and a mistyped name match
 * nothing, so the step at which the matches ran out decides which it was.
 */
export function itemsAt(value: unknown, path: string): unknown[] | null {
  const found = valuesAt(value, path);
  if (found.length > 0) return found.flat().filter((item) => item !== null);
  const reached = listPrefixes(path).findLast((beginning) => valuesAt(value, beginning).length > 0) ?? '$';
  const stepIsName = /^\s*(\.\.?[^.*[]|\.{0,2}\[\s*['"])/.test(path.slice(reached.length));
  const holders = valuesAt(value, reached);
  return !stepIsName && holders.every((holder) => typeof holder === 'object') ? [] : null;
}

const MAX_SUGGESTIONS = 8;

/** Where a reply holds text. A key that is no plain name may be content, so it is shown as `*`. */
export function pathsWithText(value: unknown): string[] {
  const paths = new Set<string>(typeof value === 'string' ? ['$'] : []);
  const step = (key: string | number): string =>
    typeof key === 'number' ? `[${key}]` : /^[A-Za-z_]\w{0,31}$/.test(key) ? `.${key}` : '.*';
  exec(value as JsonValue, '$..*', (found, keys) => {
    if (paths.size < MAX_SUGGESTIONS && typeof found === 'string' && found !== '')
      paths.add(`$${keys.map(step).join('')}`);
  });
  return [...paths];
}
