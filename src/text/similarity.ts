const listWords = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{sc=Han}]|[\p{L}\p{M}\p{N}]+/gu));

/** From 0 to 1: the share of their words that two texts have in common. */
export function measureLikeness(first: string, second: string): number {
  if (first === second) return 1;
  const [some, others] = [listWords(first), listWords(second)];
  let shared = 0;
  for (const word of some) if (others.has(word)) shared += 1;
  return some.size + others.size === 0 ? 1 : shared / (some.size + others.size - shared);
}
