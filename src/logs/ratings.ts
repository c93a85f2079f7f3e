import { InvalidInput } from '../core/errors.js';
import { asNumber, type JsonObject } from '../core/json.js';
import { counted, quoteInput } from '../text/words.js';

// No product has a standard thumbs-down. It is a score whose name and scale the team chose.

export type UserRating = 'good' | 'bad';

const USUAL_NAME = /feedback|thumb|rating|csat|user.?score|satisf|reward|helpful|vote|^liked?$/i;
const BAD = /^(false|no|bad|poor|negative|incorrect|unhelpful|not.helpful|disliked?|(thumbs?.?)?down(vote)?|👎.*)$/iu;
const GOOD = /^(true|yes|good|positive|correct|helpful|liked?|(thumbs?.?)?up(vote)?|👍.*)$/iu;
const TOPS = [1, 5, 10, 100];

/** By name, a number, or whether a word such as `thumbs_up` is praise. */
export type Scores = Record<string, number | boolean>;

function readScore(value: unknown): number | boolean | undefined {
  const word = String(value).trim();
  const number = asNumber(word.replace(/^(\d+),(\d\d?)$/, '$1.$2'));
  if (number !== undefined) return number <= 100 ? number : undefined;
  return GOOD.test(word) || (BAD.test(word) ? false : undefined);
}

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
  learn(scores: JsonObject = {}): Scores | undefined {
    let kept: Scores | undefined;
    for (const [name, value] of Object.entries(scores)) {
      const score = readScore(value);
      if (score === undefined) continue;
      this.#highest.set(name, Math.max(this.#highest.get(name) ?? 0, typeof score === 'number' ? score : 0));
      if (this.#counts(name)) kept = { ...kept, [name]: score };
    }
    return kept;
  }

  requireNamed(): void {
    if (this.#named === undefined || this.used.length > 0) return;
    const known = this.names.length > 0 ? `It has: ${this.names.slice(0, 20).join(', ')}.` : 'It has none.';
    throw new InvalidInput(`The log has no score named ${quoteInput(this.#named)}. ${known}`);
  }

  /** From 0 to 1. A scale of five starts at 1, and the others at 0. */
  #toShare(name: string, score: number | boolean): number {
    if (typeof score === 'boolean') return Number(score);
    const top = TOPS.find((one) => one >= (this.#highest.get(name) ?? 0)) as number;
    return top === 5 ? (score - 1) / 4 : score / top;
  }

  /** One bad rating makes a conversation bad. The middle of a scale is no rating. */
  read(all: (Scores | undefined)[]): UserRating | undefined {
    const shares = all.flatMap((scores = {}) => Object.entries(scores).map((score) => this.#toShare(...score)));
    return shares.some((share) => share < 0.5) ? 'bad' : shares.some((share) => share > 0.5) ? 'good' : undefined;
  }

  describe(bad: number): string {
    const { names, used } = this;
    if (used.length > 0) {
      // An export of one-star conversations looks the same as one of thumbs up.
      const isUnsure = bad === 0 && used.some((name) => this.#highest.get(name) === 1);
      const doubt = isUnsure
        ? ' A 1 counts as good, since none is higher. If it means one star, replace it by "bad".'
        : '';
      return `${counted(bad, 'conversation')} went badly, going by ${used.slice(0, 5).join(', ')}.${doubt}`;
    }
    const hint = ` If one of its scores is that, name it with --rating: ${names.slice(0, 10).join(', ')}.`;
    return `No rating by users was found.${names.length > 0 ? hint : ''}`;
  }
}
