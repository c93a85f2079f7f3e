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

/** Each outermost `{…}` in a text, unparsed, in one pass. A brace that never closes is prose. */
export function listObjectTexts(text: string): string[] {
  const opened: number[] = [];
  const spans: [number, number][] = [];
  let isInString = false;
  for (const { 0: mark, index } of text.matchAll(/\\.|[{}"]/gs)) {
    if (mark === '"') isInString = !isInString && opened.length > 0;
    else if (isInString) continue;
    else if (mark === '{') opened.push(index);
    else if (mark === '}' && opened.length > 0) {
      const start = opened.pop() as number;
      while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
      spans.push([start, index + 1]);
    }
  }
  return spans.map(([start, end]) => text.slice(start, end));
}
