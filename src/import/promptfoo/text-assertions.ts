import { isObject, type JsonObject } from '../../core/json.js';
import { escapePattern } from '../../text/matching.js';
import { compilePattern } from '../../text/pattern.js';
import { append, type CarryTarget, isText, NOT_TEXT, readType } from './carry.js';

/** An assertion that searches the answer, as patterns that match exactly what promptfoo does. */
export interface PatternSearch {
  sources: string[];
  /** Set when the patterns stand for plain texts. */
  texts?: string[];
  needsAll: boolean;
  ignoresCase: boolean;
  isInverse: boolean;
}

/** Where a phrase would mean something else: it keeps a number whole, ends at a word, and looks past Markdown. */
const UNLIKE_A_PHRASE = /^[\s\p{N}\p{Sc}.,]|[\s\p{N}]$|\d[.,]$|[*`~|\\]|\{\{|^\P{L}*$/u;

const LIST_ITEM = /[\s,]*(?:"((?:\\["\\]|""|[^"])*)"\s*(?=,|$)|([^\s,"][^,]*)|$)/gy;

/** At commas, except inside double quotes, where `\"` and `""` are a quote. Undefined if the quotes do not pair up. */
function splitAtCommas(value: string): string[] | undefined {
  const found = [...value.matchAll(LIST_ITEM)];
  if (found.reduce((length, [whole]) => length + whole.length, 0) < value.length) return undefined;
  return found.flatMap(([, quoted, bare]) => quoted?.replace(/\\(["\\])|"(")/g, '$1$2') ?? bare?.trim() ?? []);
}

const toSource = (text: string): string =>
  escapePattern(text).replace(/[\p{C}\u2028\u2029]/gu, (mark) => {
    const escaped = JSON.stringify(mark).slice(1, -1);
    if (/^\\[nrt]$/.test(escaped) || mark.length > 1) return escaped;
    return `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });

/** Undefined for another kind of assertion, and a reason for one that cannot be read. */
export function readSearch(assertion: JsonObject): PatternSearch | string | undefined {
  const { kind, isInverse } = readType(assertion);
  const { value } = assertion;
  const one = (source: string): PatternSearch => ({ sources: [source], needsAll: true, ignoresCase: false, isInverse });
  const [isContains, caseMark, quantity] = /^(i?)contains(?:-(all|any))?$/.exec(kind) ?? [];
  if (isContains) {
    const items = quantity && typeof value === 'string' ? splitAtCommas(value) : quantity ? [value].flat() : [value];
    if (!items) return 'the quotes in its list do not pair up';
    if (items.length === 0 || !items.every(isText)) return NOT_TEXT;
    const texts = items.map(String);
    return {
      sources: texts.map(toSource),
      texts,
      needsAll: quantity !== 'any',
      ignoresCase: caseMark === 'i',
      isInverse,
    };
  }
  if (kind === 'word-count') {
    const { min = 0, max = '' } = isObject(value) ? value : { min: value, max: value };
    const range = `${min},${max}`;
    return /^\d+,\d*$/.test(range) ? one(`^\\s*(?:\\S+(?:\\s+|$)){${range}}$`) : 'its value is no count';
  }
  if (!/^(regex|starts-with|equals)$/.test(kind) || (kind === 'equals' && typeof value === 'object')) return undefined;
  if (!isText(value)) return NOT_TEXT;
  if (kind !== 'regex') return one(`^${toSource(String(value))}${kind === 'equals' ? '$' : ''}`);
  const source = String(value).replaceAll('\n', '\\n');
  const compiled = compilePattern(`/${source}/`);
  return typeof compiled === 'string' ? `it ${compiled.replace(/\.$/, '')}` : one(source);
}

/** Between slashes, unless it reads the same without them. */
const writePattern = (source: string, ignoresCase: boolean): string =>
  ignoresCase || /^[\s/]|\s$/.test(source) ? `/${source}/${ignoresCase ? 'i' : ''}` : source;

const requireAll = (sources: string[]): string => `^${sources.map((source) => `(?=[\\s\\S]*${source})`).join('')}`;

/** One pattern that matches when the assertion, without its `not-`, holds. */
export const joinSources = ({ sources, needsAll }: PatternSearch): string =>
  needsAll && sources.length > 1 ? requireAll(sources) : sources.join('|');

export function carrySearch(search: PatternSearch, target: CarryTarget): undefined {
  const { sources, texts, needsAll, ignoresCase, isInverse } = search;
  const isEach = sources.length === 1 || needsAll !== isInverse;
  const isPhrase = (index: number): boolean => ignoresCase && !UNLIKE_A_PHRASE.test(texts?.[index] ?? '');
  const addPattern = (source: string): undefined =>
    append(target.checks, isInverse ? 'must_not_match' : 'must_match', [
      writePattern(source, ignoresCase && /\p{L}/u.test(source)),
    ]);
  target.remarks.add('An empty answer can pass a text assertion in promptfoo. Here it never does.');
  if (!texts) noteHabits(sources.join(), target.notes);

  const phrases = texts?.filter((_, index) => isPhrase(index)) ?? [];
  if (isEach) {
    append(target.checks, isInverse ? 'must_not_contain' : 'must_contain', phrases);
    for (const source of sources.filter((_, index) => !isPhrase(index))) addPattern(source);
  } else if (isInverse || phrases.length < sources.length) return addPattern(joinSources(search));
  else append(target.checks, 'must_contain', [phrases]);
  if (phrases.length > 0) {
    target.remarks.add(
      'icontains became phrases, which also look past spacing, Markdown and the kinds of quote and dash.',
    );
  }
}

function noteHabits(source: string, notes: string[]): void {
  if (/^\/.+\/[a-z]*$/s.test(source))
    notes.push(`promptfoo looks for the slashes of ${source} as text, and so does this case`);
  if (/^\(\?[ims]+\)|\\[pPu]\{/.test(source))
    notes.push(`promptfoo does not know the flags or classes in ${source}; here they work`);
}

/** One search that holds when any of these does, or undefined where a pattern cannot say that. */
export function joinEither(searches: PatternSearch[]): PatternSearch | undefined {
  const ignoresCase = searches.every((search) => search.ignoresCase);
  const isPlain = ({ texts, needsAll, isInverse }: PatternSearch): boolean =>
    !!texts && !isInverse && (!needsAll || texts.length === 1);
  const either = { needsAll: false, ignoresCase, isInverse: false };
  if (ignoresCase && searches.every(isPlain)) {
    return {
      ...either,
      sources: searches.flatMap(({ sources }) => sources),
      texts: searches.flatMap(({ texts = [] }) => texts),
    };
  }
  // Groups are numbered across the whole pattern, and flags hold for all of it.
  if (searches.some(({ texts, sources }) => !texts && /\\[1-9k]|^\(\?[ims]/.test(sources.join()))) return undefined;
  const sources = searches.map((search) => {
    const spelled = search.ignoresCase && !ignoresCase ? search.sources.map(inEitherCase) : search.sources;
    const source = joinSources({ ...search, sources: spelled });
    return search.isInverse ? `^(?![\\s\\S]*(?:${source}))` : source;
  });
  return { ...either, sources };
}

const inEitherCase = (source: string): string =>
  source.replace(/\\u.{4}|\\.|\p{L}/gu, (one) => {
    const [lower, upper] = [one.toLowerCase(), one.toUpperCase()];
    return one.length > 1 || upper.length > 1 || lower === upper ? one : `[${lower}${upper}]`;
  });
