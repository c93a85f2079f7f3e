import * as z from 'zod/mini';
import { MAX_PROBLEMS } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { bareSpelling, nearestWord, quoteInput } from '../text/words.js';
import { type Reader, Refusal, refusable, trimmedText, UNSET } from './values.js';

export const IGNORED_KEY = /^([xX]-|\$schema$)/;

/** A section as it was written, before its values are read. */
export type Keys = JsonObject;

export interface KeyFault {
  /** From the section to the key at fault; without one, the whole section. */
  path?: (string | number)[];
  message: string;
}

interface SectionRules {
  /** The key that a bare text in place of the section stands for. */
  shorthand?: string;
  /** Keys that people try, each with what to tell them. */
  refused?: Record<string, string>;
  /** Lets in `$schema`, and `x-…` keys as a place for notes and anchors. */
  topLevel?: boolean;
  /** Faults between keys. It sees the values unread, so that its faults are listed beside theirs. */
  check?(keys: Keys, unknown: string[]): KeyFault[];
}

/** The value of one of our keys, however it is spelt, before the schema has read it. */
export function valueAt(keys: unknown, key: string): unknown {
  if (!isObject(keys)) return undefined;
  return Object.entries(keys).find(([spelt]) => bareSpelling(spelt) === bareSpelling(key))?.[1] ?? undefined;
}

export function described<T extends z.ZodMiniType>(schema: T, description: string): T {
  return schema.check(z.meta({ ...z.globalRegistry.get(schema), description }));
}

export function optional<T>(schema: Reader<T>, description: string): z.ZodMiniOptional<Reader<T>> {
  return z.optional(schema).check(z.meta({ description }));
}

/** The default is given as a user would write it. */
export function defaulted<T>(schema: Reader<T>, written: unknown, description: string): Reader<T> {
  const asTyped = typeof written === 'object' ? written : String(written);
  return z.prefault(schema, asTyped).check(z.meta({ description, default: written })) as Reader<T>;
}

/** A set of our own keys, in any spelling. */
export function section<Shape extends z.core.$ZodLooseShape>(
  shape: Shape,
  rules: SectionRules = {},
): Reader<z.output<z.ZodMiniObject<Shape, z.core.$strip>>> {
  const known = Object.keys(shape);
  const bySpelling = new Map(known.map((key) => [bareSpelling(key), key]));

  const sortKeys = z.transform((input: unknown, { issues }): Keys => {
    const written = asKeys(input, rules.shorthand);
    if (!written) {
      const message = `must be a set of keys, such as ${known.slice(0, 3).join(', ')}.`;
      issues.push({ code: 'custom', input, message });
      return z.NEVER;
    }
    // The one kind of issue after which zod goes on, so that a misspelt key hides no other fault.
    const report = ({ path = [], message }: KeyFault): void => {
      issues.push({ code: 'unrecognized_keys', input: written, keys: [], path, message });
    };
    const keys: Keys = {};
    const unknown: string[] = [];
    const isAlone = Object.keys(written).length === 1;
    for (const [spelt, value] of Object.entries(written)) {
      const key = Object.hasOwn(shape, spelt) ? spelt : bySpelling.get(bareSpelling(spelt));
      if (value === null || (rules.topLevel && IGNORED_KEY.test(spelt))) continue;
      if (key === undefined) unknown.push(spelt);
      else if (key in keys) report({ path: [spelt], message: `${key} is set twice, in two spellings. Keep one.` });
      else keys[key] = value;
    }
    unknownKeys(unknown.slice(0, MAX_PROBLEMS + 1), known, rules, isAlone).forEach(report);
    // What a lone misspelt key leaves missing is the same slip, and is not said twice.
    if (isAlone && issues.length > 0) return rules.shorthand ? { [rules.shorthand]: UNSET } : keys;
    rules.check?.(keys, unknown).forEach(report);
    return keys;
  });
  const { shorthand, topLevel } = rules;
  const object = z.object(shape).check(z.meta({ section: { shorthand, topLevel } }));
  return z.pipe(sortKeys, object as never) as never;
}

function asKeys(input: unknown, shorthand: string | undefined): Keys | undefined {
  if (isObject(input)) return input;
  if (shorthand && (typeof input === 'string' || input === UNSET)) return { [shorthand]: input };
  return input === '' || input === undefined ? {} : undefined;
}

function unknownKeys(
  unknown: string[],
  known: string[],
  { refused = {}, shorthand }: SectionRules,
  isAlone: boolean,
): KeyFault[] {
  const colon = shorthand && isAlone ? ' If this is text that holds a colon, put it in quotes.' : '';
  const ownValue = known.includes('fields')
    ? ' Start the name of a note with x-, and put values of your own under fields.'
    : '';
  let listed = 0;
  const describeKey = (spelt: string): string => {
    const advice = Object.entries(refused).find(([key]) => bareSpelling(key) === bareSpelling(spelt))?.[1];
    if (advice) return `${quoteInput(spelt)} ${advice}${colon}`;
    const nearest = nearestWord(spelt, known);
    if (nearest) return `Unknown key ${quoteInput(spelt)}. Did you mean ${nearest}?`;
    const keys = listed++ === 0 ? ` The keys here are ${known.join(', ')}.` : '';
    return `Unknown key ${quoteInput(spelt)}.${colon}${ownValue}${keys}`;
  };
  return unknown.map((spelt) => ({ path: [spelt], message: describeKey(spelt) }));
}

/** The same advice for each of the keys, for `refused`. */
export const adviseOn = (keys: string[], advice: string): Record<string, string> =>
  Object.fromEntries(keys.map((key) => [key, advice]));

const MAX_ITEMS = 10_000;
const lists = new WeakSet<object>();

interface ListRules {
  mayBeEmpty?: boolean;
  /** Names hold no commas, so a single text with commas or line breaks is several of them. */
  ofNames?: boolean;
  /** A text of several lines, written in place of the list, has one item on each. */
  ofLines?: boolean;
}

/** A list, or one item written alone. */
export function oneOrMany<T>(
  item: Reader<T>,
  { mayBeEmpty = false, ofNames = false, ofLines = false }: ListRules = {},
): Reader<T[]> {
  const asList = refusable((value): unknown[] | Refusal => {
    if (ofLines && typeof value === 'string' && value.trim().includes('\n')) return splitItems(value);
    if (!Array.isArray(value)) return ofNames && typeof value === 'string' ? splitNames(value) : [value];
    if (value.length > MAX_ITEMS) return new Refusal('is past the limit of 10,000 items. Shorten it.');
    return value.length > 0 || mayBeEmpty ? value : new Refusal('is an empty list. Add an item, or remove it.');
  });
  const list = z.pipe(asList, z.array(item).check(z.meta({ oneOrMany: true, minItems: mayBeEmpty ? 0 : 1 })));
  lists.add(list);
  return list;
}

export function splitNames(typed: string): string[] {
  // Braces and brackets keep their commas, for globs such as {get,list}_*.
  const names = /[{([]/.test(typed) ? typed.split('\n') : typed.split(/[,;\n]/);
  const filled = names.filter((name) => name.trim());
  return filled.length > 0 ? filled : [typed];
}

/** The user's own keys, which are kept as written. */
export const ownKeys = refusable((value): Keys | Refusal => {
  if (value === '') return {};
  return isObject(value) ? value : new Refusal('must be a set of keys and values, as in { plan: pro }.');
}).check(z.meta({ type: ['object', 'null'] }));

/** Picks a reader by the value's shape. A union would list the faults of every option. */
export function either<Options extends Reader<unknown>[]>(
  options: [...Options],
  pick: (value: unknown) => number,
): Reader<z.output<Options[number]>> {
  const readPicked = z.transform((input: unknown, { issues }): unknown => {
    const result = (options[pick(input)] as Reader<unknown>).safeParse(input);
    for (const issue of result.error?.issues ?? []) issues.push({ ...issue, input } as z.core.$ZodRawIssue);
    return result.data;
  });
  return readPicked.check(z.meta({ options })) as never;
}

export const names = oneOrMany(trimmedText, { mayBeEmpty: true, ofNames: true });

/** Whether an optional key takes a list. */
export const takesList = (key: z.ZodMiniOptional): boolean => lists.has(key.def.innerType);

const BULLET = /^(?:[•◦▪●·]\s*|[-–*]\s+)(?=\S)/;
const NUMBERED = /^\d{1,2}[.)]\s+/;

/** The items of a list that was typed as one text: its lines, without their bullets or numbers. */
export function splitItems(cell: string): string[] {
  const lines = cell.split(cell.startsWith('•') ? /\n|(?=•)/ : '\n').map((line) => line.trim());
  const items = lines.filter(Boolean);
  const isNumbered = items.every((item, index) => NUMBERED.test(item) && Number.parseInt(item, 10) === index + 1);
  return items.map((item) => item.replace(isNumbered && items.length > 1 ? NUMBERED : BULLET, ''));
}
