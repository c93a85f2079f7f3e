import { InvalidInput } from '../../core/errors.js';
import { isContainer, isObject, type JsonObject } from '../../core/json.js';
import { bareSpelling, quoteInput, snakeCase } from '../../text/words.js';
import { decodeLiteral, isSupplied, readMapping } from '../loose-values.js';

/** One value of a record: a cell, or what a wrapper such as `inputs` holds. */
export interface Column {
  /** As `--map` takes it: `Answer`, `inputs.question`. */
  path: string;
  /** In snake case, and without its wrapper. */
  name: string;
  /** What it is called if it is kept under `fields`. */
  field: string;
  wrapper?: 'input' | 'output' | 'metadata';
  value: unknown;
}

const INPUT_WRAPPER = /^((session|test|agent|user)_)?inputs?$/;
const OUTPUT_WRAPPER = /^(outputs?|checks|expect(ed|ations)?|(expected|reference)_outputs?)$/;
const METADATA = /^((additional_)?metadata|custom_column_key_values)$/;
/** LangSmith's CSV export spells `inputs.question` as `input_question`. */
const PREFIXED = /^(input|output)s?_(?!text$)(.+)$/;

/** `Expected answer (EN)` and `expectedAnswer` are both `expected_answer`. */
export const toName = (header: string): string =>
  snakeCase(header.replace(/\s\(.*\)\s*$/, ''))
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');

/** The headers whose value holds a usual name in some record. Any other expected object is a JSON answer. */
export function findWrappers(records: JsonObject[], isUsual: (name: string) => boolean): Set<string> {
  const holders = records
    .flatMap(Object.entries)
    .filter(
      ([header, value]) =>
        OUTPUT_WRAPPER.test(toName(header)) && Object.keys(readMapping(value)).map(toName).some(isUsual),
    );
  return new Set(holders.map(([header]) => header));
}

const toColumn = (holder: string, key: string, value: unknown, wrapper: Column['wrapper']): Column => ({
  path: `${holder}.${key}`,
  name: toName(key),
  field: key,
  wrapper,
  value,
});

export function listColumns(record: JsonObject, isTable: boolean, wrappers: Set<string>): Column[] {
  const entries = Object.entries(record).filter(([header, value]) => header !== '' && isSupplied(value));
  const wrapsInput = entries.some(
    ([header, value]) => INPUT_WRAPPER.test(toName(header)) && isObject(decodeLiteral(value)),
  );

  return entries.flatMap(([path, value]): Column[] => {
    const name = toName(path);
    // Only a table has to spell a wrapper as text.
    const inner = isTable || isObject(value) || METADATA.test(name) ? readMapping(value) : {};
    const names = Object.keys(inner).map(toName);
    const unwrap = (wrapper: Column['wrapper'], only?: string): Column[] =>
      Object.entries(inner)
        .filter(([, item]) => isSupplied(item))
        .map(([key, item]) => ({ ...toColumn(path, key, item, wrapper), name: only ?? toName(key) }));
    // As in `expect: { reply: { contains: […] } }`, where the inner keys are checks of the answer.
    const replyKey = Object.keys(inner).find((key) => /^(reply|answer|response|output)$/i.test(key));
    const ofReply =
      OUTPUT_WRAPPER.test(name) && replyKey && isObject(inner[replyKey]) ? Object.entries(inner[replyKey]) : [];
    if (ofReply.length > 0 && ofReply.every(([key]) => /^(not_)?contains(_any|_all)?$/.test(toName(key)))) {
      const checks = ofReply.map(([key, item]) => toColumn(`${path}.${replyKey}`, key, item, 'output'));
      return [...checks, ...unwrap('output').filter(({ field }) => field !== replyKey)];
    }
    const isMessage = names.includes('role') && names.includes('content');

    if (METADATA.test(name) && isObject(decodeLiteral(value))) return unwrap('metadata');
    if (INPUT_WRAPPER.test(name) && names.length > 0 && !isMessage) {
      return unwrap('input', names.length === 1 ? 'input' : undefined);
    }
    if (OUTPUT_WRAPPER.test(name) && !isMessage && (isObject(value) || wrapsInput)) {
      // A bare `output` is as often what a run answered, so it gives its values no more weight than they have.
      if (wrappers.has(path) && names.length > 0) return unwrap(name === 'output' ? undefined : 'output');
      if (name === 'outputs' && names.length > 0) return unwrap('output', names.length === 1 ? 'output' : undefined);
    }
    const [, wrapper, bare = name] = PREFIXED.exec(name) ?? [];
    return [{ path, name: bare, field: snakeCase(path), wrapper: wrapper as Column['wrapper'], value }];
  });
}

/** The value at a column's name or a nested path, such as `input.messages[0].content`, in any spelling. */
export function findValue(value: unknown, path: string): unknown {
  const container = decodeLiteral(value);
  if (!isContainer(container)) return undefined;
  const wanted = path.replace(/\[(\d+)\]/g, '.$1');
  for (const [key, item] of Object.entries(container)) {
    if (bareSpelling(key) === bareSpelling(path) || bareSpelling(key) === bareSpelling(wanted)) return item;
  }
  const [first = '', ...rest] = wanted.split('.');
  return rest.length === 0 ? undefined : findValue(findValue(container, first), rest.join('.'));
}

/** One `--map COLUMN=KEY`. */
export interface Mapped {
  path: string;
  key: string;
}

/** The flag as a note suggests it. */
export const showMap = ({ path, key }: Mapped): string => `--map ${JSON.stringify(`${path}=${key}`)}`;

/** A misspelt column would otherwise lose its checks without a word. */
export function refuseUnknownColumns(maps: Mapped[], records: JsonObject[], known: string[]): void {
  const unknown = maps.find(({ path }) => records.every((record) => findValue(record, path) === undefined));
  if (!unknown) return;
  throw new InvalidInput(`--map names ${quoteInput(unknown.path)}, which the file lacks. It has: ${known.join(', ')}.`);
}
