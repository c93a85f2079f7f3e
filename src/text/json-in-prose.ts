const FENCE = '```';

/** A text without the code fence around all of it, if it has one. */
export function removeFence(text: string): string {
  const trimmed = text.trim();
  const isFenced = trimmed.length >= 2 * FENCE.length && trimmed.startsWith(FENCE) && trimmed.endsWith(FENCE);
  return isFenced
    ? trimmed.slice(FENCE.length, -FENCE.length).replace(/^json\w*|^\w+(?=[ \t]*\r?\n\s*\S)/i, '')
    : trimmed;
}

/** What each fenced block holds. */
export function listFencedBlocks(text: string): string[] {
  const blocks: string[] = [];
  let open: string[] | undefined;
  for (const line of text.split('\n').map((one) => one.trim())) {
    if (!open) open = /^```\w*$/.test(line) ? [] : undefined;
    else if (!line.endsWith(FENCE)) open.push(line);
    else {
      blocks.push([...open, line.slice(0, -FENCE.length)].join('\n'));
      open = undefined;
    }
  }
  return blocks;
}
