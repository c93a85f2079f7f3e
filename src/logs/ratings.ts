import { InvalidInput } from '../core/errors.js';
import { asNumber, type JsonObject } from '../core/json.js';
import { quoteInput } from '../text/words.js';

// No product has a standard thumbs-down. It is a score whose name and scale the team chose.

export type UserRating = 'good' | 'bad';

const USUAL_NAME = /feedback|thumb|rating|csat|user.?score|satisf|reward|helpful|vote|^liked?$/i;
const BAD = /^(false|no|bad|poor|negative|incorrect|unhelpful|not.helpful|disliked?|(thumbs?.?)?down(vote)?|👎.*)$/iu;
const GOOD = /^(true|yes|good|positive|correct|helpful|liked?|(thumbs?.?)?up(vote)?|👍.*)$/iu;
const TOPS = [1, 5, 10, 100];

/** Learns which scores a log has and on what scale, and then reads the users' rating from them. */
export class Ratings {
  /** By name, the highest number seen. */
  readonly #highest = new Map<string, number>();
  readonly #named: string | undefined;

  constructor(named: string | undefined) {
    this.#named = named;
  }

  get names(): string[] {
    return [...this.#highest.keys()];
  }

  /** The names that count as the users' rating. */
  get used(): string[] {
    return this.names.filter((name) => this.#counts(name));
  }

  #counts(name: string): boolean {
    return this.#named === undefined
      ? USUAL_NAME.test(name) && !/(^|[._])(id|at|count)$/i.test(name)
      : name.toLowerCase() === this.#named.toLowerCase();
  }

  /** Returns the scores that count. */
  learn(scores: JsonObject = {}): JsonObject | undefined {
    let kept: JsonObject | undefined;
    for (const [name, value] of Object.entries(scores)) {
      const [number, word] = [asNumber(value), String(value).trim()];
      if ((number === undefined && !BAD.test(word) && !GOOD.test(word)) || (number ?? 0) > 100) continue;
      this.#highest.set(name, Math.max(this.#highest.get(name) ?? 0, number ?? 0));
      if (this.#counts(name)) kept = { ...kept, [name]: value };
    }
    return kept;
  }

  requireNamed(): void {
    if (this.#named === undefined || this.used.length > 0) return;
    const known = this.names.length > 0 ? `It has: ${this.names.slice(0, 20).join(', ')}.` : 'It has none.';
    throw new InvalidInput(`The log has no score named ${quoteInput(this.#named)}. ${known}`);
  }

  /** One bad rating makes a conversation bad. The middle of a scale is no rating. */
  read(all: (JsonObject | undefined)[]): UserRating | undefined {
    const shares = all.flatMap((scores = {}) =>
      Object.entries(scores).map(([name, value]) => {
        const top = TOPS.find((one) => one >= (this.#highest.get(name) ?? 0)) as number;
        const number = asNumber(value);
        return number === undefined
          ? Number(GOOD.test(String(value).trim()))
          : top === 5
            ? (number - 1) / 4
            : number / top;
      }),
    );
    return shares.some((share) => share < 0.5) ? 'bad' : shares.some((share) => share > 0.5) ? 'good' : undefined;
  }
}
