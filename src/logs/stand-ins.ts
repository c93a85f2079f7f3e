import { isContainer, type JsonObject } from '../core/json.js';
import { compileNames, findPersonalData, listIntroducedNames, type PersonalKind } from '../text/personal-data.js';
import { createMask, type Mask, maskDeep } from '../text/secrets.js';
import { readDigit } from '../text/shapes.js';
import { counted, snakeCase } from '../text/words.js';
import type { LoggedConversation } from './log.js';

const NAMES = ['Alex', 'Doe', 'Robin', 'Roe', 'Sam', 'Poe', 'Kim', 'Loe'];

/** Writes `fill` into the digits of `written`, from the right and in their own script. */
function replaceDigits(written: string, fill: string, pad: string): string {
  const count = written.match(/\p{Nd}/gu)?.length ?? 0;
  const digits = [...fill.padStart(count, pad).slice(-count)].values();
  return written.replace(/\p{Nd}/gu, (digit) =>
    String.fromCodePoint((digit.codePointAt(0) as number) - readDigit(digit) + Number(digits.next().value)),
  );
}

/** `number` counts the values of one kind in a conversation, from 1. No card that is issued starts with a 0. */
const STAND_INS: Record<PersonalKind, (written: string, number: number) => string> = {
  'e-mail address': (_, number) => `person${number}@example.com`,
  'phone number': (written, number) => replaceDigits(written, `${100 + number}`.padStart(4, '0'), '5'),
  'card number': (written, number) => replaceDigits(written, `${number}`, '0'),
  IBAN: (written, number) =>
    written.slice(0, 2) + replaceDigits(written.slice(2).replace(/[a-z]/gi, 'X'), `${number}`, '0'),
  secret: (written) => (/^[A-Za-z]{2,10}[_-]/.exec(written)?.[0] ?? '').padEnd(written.length, 'x'),
  name: (_, number) => `${NAMES[(number - 1) % NAMES.length]}${number > NAMES.length ? number : ''}`,
};

/** Under such a key, digits or a word that would pass anywhere else are personal. */
const TELLING_KEY =
  /\b((?:tele)?phone|mobile|fax|whatsapp|card number|cv[vc]|security code|pin|pass(?:word|code))s?\d*\b/;
/** Under such a key, any text is a secret. */
const SECRET_KEY = /\b(pass(word|code|phrase)|passwd|pwd|secret|api ?key|token)s? ?\d*$/;

/** `lead` is taken to be said before the text. With `isSecret`, all of it is replaced. */
type Replace = (text: string, about?: { lead?: string; isSecret?: boolean }) => string;

/** Redacts a tool's arguments or result. A value under a telling key, at any depth, is read as if that were said before it. */
function redactData(value: unknown, replace: Replace, keys: string[] = []): unknown {
  if (Array.isArray(value)) return value.map((item) => redactData(item, replace, keys));
  if (isContainer(value))
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [
        replace(name),
        redactData(item, replace, [snakeCase(name).replaceAll('_', ' '), ...keys]),
      ]),
    );
  if (typeof value === 'string' && value !== '' && SECRET_KEY.test(keys[0] ?? ''))
    return replace(value, { isSecret: true });
  const telling = TELLING_KEY.exec(keys.join(', '))?.[1];
  if (!telling) return maskDeep(value, (text) => replace(text));
  const replaced = replace(String(value), { lead: `${telling}: ` });
  return replaced === String(value) ? value : replaced;
}

/** Replaces personal data by stand-ins of the same shape, and counts what it has replaced. */
export class StandIns {
  readonly #counts = new Map<PersonalKind, number>();
  readonly #mask: Mask;

  /** `secrets` are those of the settings and the environment. */
  constructor(secrets: string[]) {
    this.#mask = createMask(secrets);
  }

  /** A value gets the same stand-in throughout the conversation. `standIns` are those that it got. */
  redact<Logged extends Pick<LoggedConversation, 'turns' | 'names'> & { unknownRoles?: string[] }>(
    conversation: Logged,
  ): Logged & { standIns: string[] } {
    const { turns } = conversation;
    const names = compileNames([...conversation.names, ...turns.flatMap(({ input }) => listIntroducedNames(input))]);
    const known = new Map<PersonalKind, Map<string, number>>();
    const standIns = new Set<string>();

    const replace: Replace = (own, { lead = '', isSecret } = {}) => {
      const text = lead + own;
      let result = '';
      let position = lead.length;
      const found = isSecret
        ? [{ kind: 'secret' as const, start: 0, end: text.length }]
        : findPersonalData(text, names);
      for (const { kind, start, end } of found) {
        if (start < position) continue;
        const written = text.slice(start, end);
        const numbers = known.get(kind) ?? new Map<string, number>();
        const plain = written.toLowerCase().replace(/[\s().-]/g, '');
        // A card is also named by its last digits.
        const value = kind === 'card number' ? plain.slice(0, 16).slice(-4) : plain;
        if (!numbers.has(value)) {
          known.set(kind, numbers.set(value, numbers.size + 1));
          this.#counts.set(kind, (this.#counts.get(kind) ?? 0) + 1);
        }
        const standIn = isSecret ? 'x'.repeat(written.length) : STAND_INS[kind](written, numbers.get(value) as number);
        standIns.add(standIn);
        result += text.slice(position, start) + standIn;
        position = end;
      }
      return this.#mask(result + text.slice(position));
    };
    const redacted = turns.map((turn) => ({
      ...turn,
      input: replace(turn.input),
      answer: turn.answer && replace(turn.answer),
      calls: turn.calls.map(({ name, args, result }) => ({
        name,
        args: redactData(args, replace) as JsonObject,
        result: redactData(result, replace),
      })),
    }));
    // In place of a role, a log may have the sender's address.
    const unknownRoles = conversation.unknownRoles?.map((role) => replace(role));
    return { ...conversation, turns: redacted, names: [], unknownRoles, standIns: [...standIns] };
  }

  /** Such as `2 e-mail addresses, 1 name`, or nothing. */
  describe(): string {
    return [...this.#counts]
      .map(([kind, count]) => counted(count, kind, kind.endsWith('s') ? `${kind}es` : undefined))
      .join(', ');
  }
}
