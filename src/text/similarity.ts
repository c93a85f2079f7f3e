import { listWords } from './facts.js';

/** From 0 to 1: the share of their words that two texts have in common. */
export function measureLikeness(first: string, second: string): number {
  if (first === second) return 1;
  const [some, others] = [new Set(listWords(first)), new Set(listWords(second))];
  let shared = 0;
  for (const word of some) if (others.has(word)) shared += 1;
  return some.size + others.size === 0 ? 1 : shared / (some.size + others.size - shared);
}
