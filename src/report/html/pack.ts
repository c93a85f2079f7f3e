import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Html } from './tag.js';

/** Of markup that is written as it is, and so reads without a script. */
const PLAIN_CHARACTERS = 500_000;
const BATCH_CHARACTERS = 500_000;
/** Beyond this many bytes, the caller is told to keep details short. The rows and short details of 2,000 cases add 3 MB. */
const PACKED_BYTES = 4_500_000;
const LONG_TEXT = /(?<=>)[^<]{160,}/g;

/**
 * Keeps a large report small. The first details stay plain. The others are compressed for the page's script to unpack,
 * and a long text that repeats in them, such as a chunk, is kept once: `<!--7-->` stands for the seventh.
 */
export class Pack {
  readonly #numbers = new Map<string, number>();
  readonly #batches: string[] = [];
  #batch = { texts: [] as string[], details: [] as string[], characters: 0 };
  #plainCharacters = 0;
  #packedBytes = 0;

  get isFull(): boolean {
    return this.#packedBytes >= PACKED_BYTES;
  }

  /** Returns what to write in the detail's place. */
  add(detail: Html): Html | undefined {
    this.#plainCharacters += detail.markup.length;
    if (this.#plainCharacters <= PLAIN_CHARACTERS) return detail;
    this.#batch.details.push(detail.markup.replace(LONG_TEXT, (text) => `<!--${this.#numberText(text)}-->`));
    this.#batch.characters += detail.markup.length;
    if (this.#batch.characters >= BATCH_CHARACTERS) this.#closeBatch();
    return undefined;
  }

  render(): Html {
    if (this.#batch.details.length > 0) this.#closeBatch();
    return new Html(this.#batches.map((data) => `<script type="application/gzip">${data}</script>\n`).join(''));
  }

  #numberText(text: string): number {
    // By its hash, since the text is a slice that would keep its whole detail in memory.
    const key = createHash('sha256').update(text).digest('base64');
    if (!this.#numbers.has(key)) {
      this.#numbers.set(key, this.#numbers.size);
      this.#batch.texts.push(text);
    }
    return this.#numbers.get(key) as number;
  }

  #closeBatch(): void {
    const data = gzipSync(JSON.stringify(this.#batch)).toString('base64');
    this.#batches.push(data);
    this.#packedBytes += data.length;
    this.#batch = { texts: [], details: [], characters: 0 };
  }
}
