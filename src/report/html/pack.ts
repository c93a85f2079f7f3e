import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Html } from './tag.js';
import type { RowData } from './viewer/search.js';
import type { Batch } from './viewer/viewer.js';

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
  #batch: Batch = { rows: [], details: [], texts: [] };
  #characters = 0;
  #plainCharacters = 0;
  #packedBytes = 0;

  get isFull(): boolean {
    return this.#packedBytes >= PACKED_BYTES;
  }

  get hasPackedDetails(): boolean {
    return this.#plainCharacters > PLAIN_CHARACTERS;
  }

  /** Returns what to write in the detail's place. */
  add(row: RowData, detail: Html): Html | undefined {
    this.#plainCharacters += detail.markup.length;
    const isPlain = this.#plainCharacters <= PLAIN_CHARACTERS;
    this.#batch.rows.push(row);
    if (!isPlain)
      this.#batch.details.push(detail.markup.replace(LONG_TEXT, (text) => `<!--${this.#numberText(text)}-->`));
    this.#characters += detail.markup.length;
    if (this.#characters >= BATCH_CHARACTERS) this.#closeBatch();
    return isPlain ? detail : undefined;
  }

  render(): Html[] {
    if (this.#batch.rows.length > 0) this.#closeBatch();
    return this.#batches.map((data) => new Html(`<script type="application/gzip">${data}</script>\n`));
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
    const data = gzipSync(JSON.stringify(this.#batch), { level: 3 }).toString('base64');
    this.#batches.push(data);
    this.#packedBytes += data.length;
    this.#batch = { rows: [], details: [], texts: [] };
    this.#characters = 0;
  }
}
