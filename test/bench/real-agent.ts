// An agent whose replies have the size of real ones: 2 to 4 KB of prose that is never the same twice, two tool calls
// with results, and three chunks.

let seed = 1;
export function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

const pick = (list) => list[Math.floor(random() * list.length)];
const SYLLABLES = [...'bcdfghlmnprstvw'].flatMap((first) => [...'aeiou'].map((second) => first + second));
const WORDS = Array.from({ length: 8000 }, (_, rank) =>
  Array.from({ length: 1 + Math.floor(Math.log10(rank + 1) * (0.6 + random() * 0.6)) }, () => pick(SYLLABLES)).join(''),
);

/** Words are as common as Zipf's law has it, so the text compresses about as English does. */
export function writeProse(length) {
  let text = '';
  while (text.length < length) text += WORDS[Math.floor(WORDS.length ** random()) - 1] + (random() < 0.07 ? '. ' : ' ');
  return text;
}

const PASSAGES = Array.from({ length: 1000 }, () => writeProse(800));

export const REPLY_PATHS = { tools: '$.tools', retrieved: '$.sources' };

export const writeCases = (count) =>
  Array.from({ length: count }, (_, order) => ({
    id: `return-order-${order}`,
    input: `How long do I have to return order ${order}?`,
    tags: [`area-${order % 8}`],
    must_contain: '14 days',
    expected_tools: [{ name: 'find_order', args: { order } }, { name: 'search_policies' }],
  }));

/** The curly apostrophe matters: it makes JavaScript keep the whole answer in two bytes a character. */
export function writeReply(input, { isBroken = false } = {}) {
  const order = Number(input.match(/\d+/));
  return {
    answer: `You’ve ${isBroken ? 30 : 14} days. ${writeProse(2000 + random() * 2000)}`,
    tools: [
      { name: 'find_order', args: { order }, result: { order, status: 'delivered', note: writeProse(150) } },
      { name: 'search_policies', args: { query: writeProse(40) }, result: { found: 3 } },
    ],
    sources: [1, 7, 31].map((step, index) => PASSAGES[(order * step + index) % PASSAGES.length]),
  };
}
