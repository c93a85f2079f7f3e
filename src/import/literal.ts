import { JSON_LITERAL } from '../config/files/tree-builder.js';
import { rememberTypes } from './json-types.js';

const TOKEN = /\s*("[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|[\w.+-]+|[[\]{}(),:])/gsy;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|.)/gs;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };
const AS_JSON = new Map(
  Object.entries({ True: 'true', False: 'false', None: 'null', nan: 'null', '(': '[', ')': ']' }),
);
const MAX_DEPTH = 50;

function unquote(token: string): string {
  return token.slice(1, -1).replace(ESCAPE, (_, code: string) => {
    return code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code);
  });
}

/** The list or mapping that a cell spells as JSON or as Python prints it, with numbers as typed; else undefined. */
export function parseLiteral(cell: string): object | undefined {
  const text = cell.trim();
  if (!/^[[{]/.test(text)) return undefined;
  const json: string[] = [];
  /** By their place in `json`, which has numbers in quotes. */
  const unquoted = new Map<number, string>();
  let read = 0;
  let depth = 0;
  for (const [whole, token = ''] of text.matchAll(TOKEN)) {
    read += whole.length;
    const piece = /^["']/.test(token)
      ? JSON.stringify(unquote(token))
      : (AS_JSON.get(token) ?? (/^-?\d/.test(token) ? `"${token}"` : token));
    depth += Number('[{'.includes(piece)) - Number(']}'.includes(piece));
    if (depth > MAX_DEPTH) return undefined;
    // NumPy prints a list without commas.
    if (piece.startsWith('"') && json.at(-1)?.startsWith('"')) json.push(',');
    if (JSON_LITERAL.test(token)) unquoted.set(json.length, token);
    json.push(piece);
  }
  if (read !== text.length) return undefined;
  try {
    const value = JSON.parse(json.join(''));
    // Python allows a number as a key, where JSON needs the quotes.
    const typed = json.map((piece, place) => (json[place + 1] === ':' ? piece : (unquoted.get(place) ?? piece)));
    rememberTypes(value, JSON.parse(typed.join('')));
    return value;
  } catch {
    return undefined;
  }
}
