import { listWords } from './facts.js';

/** As `listWords`, and twice as quick: its pattern is needed only where a piece holds more than ASCII. */
function collectWords(text: string): Set<string> {
  const words = new Set(text.toLowerCase().split(/[^a-z\d\u0080-\uffff]+/));
  words.delete('');
  const mixed = [...words].filter((piece) => /[\u0080-\uffff]/.test(piece));
  for (const piece of mixed) words.delete(piece);
  for (const word of listWords(mixed.join(' '))) words.add(word);
  return words;
}

/** From 0 to 1: the share of their words that two texts have in common. */
export function measureLikeness(first: string, second: string): number {
  if (first === second) return 1;
  const [some, others] = [collectWords(first), collectWords(second)];
  let shared = 0;
  for (const word of some) if (others.has(word)) shared += 1;
  return some.size + others.size === 0 ? 1 : shared / (some.size + others.size - shared);
}
