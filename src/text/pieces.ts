const BLOCK_CHARACTERS = 32_000;

/** Joins small pieces of a text into blocks that are worth a write each. */
export function* joinIntoBlocks(pieces: Iterable<string>): Generator<string> {
  let block = '';
  for (const piece of pieces) {
    block += piece;
    if (block.length < BLOCK_CHARACTERS) continue;
    yield block;
    block = '';
  }
  yield block;
}

/** Gives equal texts one copy in memory. The same chunks come back for many cases, and for every attempt. */
export function createTextPool(): (text: string) => string {
  const pool = new Map<string, string>();
  return (text) => {
    if (!pool.has(text)) pool.set(text, text);
    return pool.get(text) ?? text;
  };
}
