import { listWords } from '../text/facts.js';
import { foldLetters } from '../text/letters.js';

/** How alike a text is to itself. A pair takes one byte, as there may be 20 million pairs. */
export const IDENTICAL = 255;

/** How alike every two of `size` texts are, from 0 to `IDENTICAL`. */
export interface Matrix {
  size: number;
  /** Row by row. */
  values: Uint8ClampedArray;
}

export interface Likeness extends Matrix {
  /** From here, a text is about the same thing as another. */
  near: number;
  /** From here, it asks the same. */
  same: number;
}

const GRAM_LENGTHS = [2, 3, 4];
/** Of a long text only its rarest pieces are kept, which bounds the work. */
const MOST_GRAMS = 160;

/** Pieces of words find `refund` in `refunded`, and need no list of any language's endings. */
function countGrams(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  const words = listWords(foldLetters(text).replace(/\d+/g, '0'));
  const spaced = ` ${words.join(' ')} `;
  for (const padded of /\p{sc=Han}/u.test(spaced) ? [spaced] : words.map((word) => ` ${word} `)) {
    for (const length of GRAM_LENGTHS) {
      for (let start = 0; start + length <= padded.length; start++) {
        const gram = padded.slice(start, start + length);
        counts.set(gram, (counts.get(gram) ?? 0) + 1);
      }
    }
  }
  return counts;
}

/** The cosine of TF-IDF over pieces of words. The root of IDF keeps one rare word from outweighing the topic. */
export function compareByWords(texts: string[]): Likeness {
  const size = texts.length;
  const frequencies = new Map<string, number>();
  for (const text of texts)
    for (const gram of countGrams(text).keys()) frequencies.set(gram, (frequencies.get(gram) ?? 0) + 1);
  const values = new Uint8ClampedArray(size * size);
  const products = new Float32Array(size);
  const postings = new Map<string, { rows: number[]; weights: number[] }>();
  for (const [row, text] of texts.entries()) {
    const weighted = [...countGrams(text)]
      .map(([gram, count]) => ({
        gram,
        weight: (1 + Math.log(count)) * Math.sqrt(Math.log((1 + size) / (frequencies.get(gram) as number))),
      }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MOST_GRAMS);
    const length = Math.hypot(...weighted.map(({ weight }) => weight));
    products.fill(0);
    for (const { gram, weight } of weighted) {
      const posting = postings.get(gram) ?? { rows: [], weights: [] };
      const [{ rows, weights }, own] = [posting, weight / length];
      for (let index = 0; index < rows.length; index++)
        (products[rows[index] as number] as number) += IDENTICAL * own * (weights[index] as number);
      rows.push(row);
      weights.push(own);
      postings.set(gram, posting);
    }
    values.set(products, row * size);
  }
  return mirror({ size, values, near: 0.35 * IDENTICAL, same: 0.8 * IDENTICAL });
}

/** Some models put all texts close together, so most of what they share is taken out first. */
const CENTRING = 0.9;

/** The cosine of embeddings. */
export function compareByMeaning(embeddings: number[][]): Likeness {
  const size = embeddings.length;
  const normalize = (vector: ArrayLike<number>): Float32Array => {
    const copy = Float32Array.from(vector);
    const length = Math.sqrt(copy.reduce((total, value) => total + value * value, 0)) || 1;
    return copy.map((value) => value / length);
  };
  const units = embeddings.map(normalize);
  const mean = units.reduce(
    (total, unit) => total.map((value, index) => value + (unit[index] as number) / size),
    new Float32Array(units[0]?.length ?? 0),
  );
  const vectors = units.map((unit) =>
    normalize(unit.map((value, index) => value - CENTRING * (mean[index] as number))),
  );
  const values = new Uint8ClampedArray(size * size);
  for (const [row, one] of vectors.entries()) {
    for (let column = 0; column < row; column++) {
      const other = vectors[column] as Float32Array;
      let product = 0;
      for (let index = 0; index < one.length; index++) product += (one[index] as number) * (other[index] as number);
      values[row * size + column] = IDENTICAL * product;
    }
  }
  return mirror({ size, values, near: 0.45 * IDENTICAL, same: 0.92 * IDENTICAL });
}

function mirror(likeness: Likeness): Likeness {
  const { size, values } = likeness;
  for (let row = 0; row < size; row++) {
    values[row * size + row] = IDENTICAL;
    for (let column = 0; column < row; column++) values[column * size + row] = values[row * size + column] as number;
  }
  return likeness;
}
