export const MAX_NESTING = 100;

export type JsonObject = Record<string, unknown>;

/** An object or a list. */
export const isContainer = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;

export const isObject = (value: unknown): value is JsonObject => isContainer(value) && !Array.isArray(value);

/** These three read a value of unknown shape without throwing. */
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asObjects = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);
export const asString = (value: unknown): string => (typeof value === 'string' ? value : '');

/** A number, or a number written as text, as providers send costs and balances. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (!isContainer(value)) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}

/** Undefined for text that is not JSON, or that nests too deeply for the code after this to walk. */
export function parseJson(text: string): unknown {
  // Streams of plain text come here once a word, and a thrown error is slow.
  if (!/^\s*([[{"\d-]|true|false|null)/.test(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return nestsDeeper(value, MAX_NESTING) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** False for all the ways of saying "no error": null, false, 0, and an empty text, list or object. */
export const isFilled = (value: unknown): boolean =>
  isContainer(value) ? Object.values(value).some(isFilled) : Boolean(value);

/**
 * An object whose last key holds a list, with one row a line, which people can edit and git can store as a small
 * difference. It comes in pieces, since a large run as one text would double the memory that it takes.
 */
export function* writeJsonRows(head: object, key: string, rows: object[]): Generator<string> {
  yield `${JSON.stringify(head).slice(0, -1)},"${key}":[`;
  for (const [index, row] of rows.entries()) yield `${index > 0 ? ',' : ''}\n${JSON.stringify(row)}`;
  yield '\n]}\n';
}
