import { escapePattern } from './matching.js';
import { findShapes, passesLuhn } from './shapes.js';

// Personal data in a log. This looks wider than the masking of a run does, since a false find costs only a stand-in.

export type PersonalKind = 'e-mail address' | 'phone number' | 'card number' | 'IBAN' | 'secret' | 'name';

interface PersonalData {
  kind: PersonalKind;
  start: number;
  end: number;
}

const EMAIL = /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+'-]{1,64}@(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu;
const IBAN = /\b[A-Za-z]{2}\d\d(?:[A-Za-z\d]{11,30}|(?: [A-Za-z\d]{4}){2,7}(?: [A-Za-z\d]{1,3})?)\b/g;
/** Digits with the marks that group a card's or a phone's. */
const DIGITS =
  /(?<![\p{sc=Latin}\p{Nd}_#\p{Sc}/]|\p{Nd}[.,:]|[A-Za-z\d]-)[+(]{0,2}\p{Nd}(?:(?:\) ?|[ .\u00a0-]?\(|[ .\u00a0-])?\p{Nd}){6,22}(?:x\d{1,6})?(?![\p{sc=Latin}\p{Nd}_%]|[,:]\p{Nd})/gu;
const DATE_OR_AMOUNT =
  /^(?:(?:19|20)\d\d[.-]\d\d?[.-]\d\d?\b|\d\d?[.-]\d\d?[.-](?:19|20)\d\d$|(?:19|20)\d\d-(?:19|20)\d\d$|\d+\.\d+$|\d{1,3}(?:[ .]000)+$|(?:\d{1,3}\.){3}\d{1,3}$)/;
const AFTER_REFERENCE =
  /(order|invoice|ticket|tracking|ref(erence)?|booking|sku|case|طلبي?|فاتورة)(\W{1,3}(number|no|id|is|رقم)\b){0,2}\W{0,3}$/iu;
const AFTER_PHONE = /(phone|mobile|cell|call|tel|fax|whatsapp|text|reach|number|جوال|هاتف|رقم|اتصل)\D{0,24}$/iu;
const AFTER_CARD = /(card|cc|visa|amex|بطاق)\D{0,16}$/iu;
/** What only the words before it give away: a card's code, expiry or last digits, and a password that someone states. */
const ANNOUNCED: [PersonalKind, RegExp][] = [
  ['secret', /(?<=\b(?:cv[vc]2?|security code|pin)(?: is)?\W{1,3})\d{3,6}\b/gi],
  ['secret', /(?<=\b(?:exp\w{0,7}(?: date)?|valid thru)\W{1,3}|\d{4} \d{4},? )[01]\d\/(?:20)?\d\d\b(?!\/)/gi],
  ['secret', /(?<=\bpass(?:word|code)(?: is| was|:|=) ?["']?)(?=[^\s"']{0,64}[\d!@#$%&*])[^\s"']{4,64}(?<![.,])/gi],
  ['card number', /(?<=\b(?:ending|ends)(?: in| with)? |last (?:4|four)(?: digits)?(?: are)?:? |[*•]{4} ?)\d{4}\b/gi],
];
const INTRODUCTION =
  /(?<=\b(?:[Mm]y name(?: is|'s|’s)|Name:|Dear|Mrs?\.|Ms\.|Dr\.) )(?!Customer|Sir|Madam|Team|Support)\p{Lu}[\p{L}'-]{1,30}(?: (?:\p{Lu}\.? )?\p{Lu}[\p{L}'-]{1,30})?/gu;
/** What a help desk calls someone whose name it does not know. */
const NO_NAME =
  /^(web|user|visitor|customer|guest|support|team|agent|admin|anonymous|unknown|the|and|van|von|bin|del)$/i;

function passesMod97(iban: string): boolean {
  const plain = iban.replaceAll(' ', '');
  const digits = [...plain.slice(4), ...plain.slice(0, 4)].map((char) => Number.parseInt(char, 36)).join('');
  return BigInt(digits) % 97n === 1n;
}

/** The pattern may have taken in a short word after the number. One whose check digits are wrong is still someone's. */
function measureIban(written: string): number | undefined {
  const groups = written.split(' ');
  const candidates = groups.map((_, cut) => groups.slice(0, groups.length - cut).join(' '));
  const valid = candidates.find((one) => one.replaceAll(' ', '').length >= 15 && passesMod97(one));
  return (valid ?? /^[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?\d){10,26}/.exec(written)?.[0])?.length;
}

function classifyDigits(written: string, before: string): PersonalKind | undefined {
  const count = written.replace(/x\d+$/, '').match(/\p{Nd}/gu)?.length ?? 0;
  const isReference = AFTER_REFERENCE.test(before);
  const isCardLike = count >= 12 && count <= 19 && /^[\p{Nd} .\u00a0-]+$/u.test(written);
  if (
    isCardLike &&
    (AFTER_CARD.test(before) || (!isReference && (passesLuhn(written) || /^(\p{Nd}{4}\D){3}\p{Nd}{4}$/u.test(written))))
  )
    return 'card number';
  if (written.startsWith('+')) return 'phone number';
  if (count > 15 || isReference || DATE_OR_AMOUNT.test(written)) return undefined;
  const isGrouped = /\P{Nd}/u.test(written);
  return isGrouped || AFTER_PHONE.test(before) || (count >= 9 && /^[0٠۰]/.test(written)) ? 'phone number' : undefined;
}

/** The names that a user gives, in words or in an address such as `maria.keller@`. */
export const listIntroducedNames = (text: string): string[] => [
  ...(text.match(INTRODUCTION) ?? []),
  ...(text.match(EMAIL) ?? []).flatMap(
    (email) => /^\p{L}{3,}[._]\p{L}{3,}/u.exec(email)?.[0].replace(/[._]/, ' ') ?? [],
  ),
];

/** Finds the words of these names where they are written with a capital, and a whole name however it is written. */
export function compileNames(names: string[]): RegExp | undefined {
  const parts = names
    .flatMap((name) => name.match(/\p{L}[\p{L}\p{M}'-]{2,}/gu) ?? [])
    .filter((part) => !NO_NAME.test(part));
  const forms = parts.flatMap((part) => [part.charAt(0).toUpperCase() + part.slice(1), part.toUpperCase()]);
  const whole = names
    .filter((name) => /^\p{L}+( \p{L}+)+$/u.test(name) && !NO_NAME.test(name.split(' ')[0] ?? ''))
    .map((name) => name.toLowerCase());
  const choices = [...new Set([...whole, ...forms])].sort((a, b) => b.length - a.length).map(escapePattern);
  return choices.length > 0 ? new RegExp(`(?<!\\p{L})(?:${choices.join('|')})(?!\\p{L})`, 'gu') : undefined;
}

/** In the order of the text, and none overlaps another. */
export function findPersonalData(text: string, names?: RegExp): PersonalData[] {
  const found = findShapes(text).map(
    ({ kind, start, end }): PersonalData => ({ kind: kind === 'card' ? 'card number' : kind, start, end }),
  );
  const add = (kind: PersonalKind | undefined, start: number, length: number | undefined): unknown =>
    kind && length && found.push({ kind, start, end: start + length });
  for (const { 0: match, index } of text.matchAll(EMAIL)) add('e-mail address', index, match.length);
  for (const { 0: match, index } of text.matchAll(IBAN)) add('IBAN', index, measureIban(match));
  for (const { 0: match, index } of text.matchAll(DIGITS))
    add(classifyDigits(match, text.slice(Math.max(0, index - 40), index)), index, match.length);
  for (const [kind, pattern] of ANNOUNCED)
    for (const { 0: match, index } of text.matchAll(pattern)) add(kind, index, match.length);
  for (const { 0: match, index } of names ? text.matchAll(names) : []) add('name', index, match.length);
  const apart: PersonalData[] = [];
  for (const one of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = apart.at(-1);
    if (last && one.start < last.end) last.end = Math.max(last.end, one.end);
    else apart.push(one);
  }
  return apart;
}
