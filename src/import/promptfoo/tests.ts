import { InvalidInput } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { isSupplied, isTrue, readList, readMapping } from '../loose-values.js';
import type { References } from './references.js';

/** A test with its defaults and files merged in, and one value for each variable. */
export interface Test extends JsonObject {
  vars: JsonObject;
  assert: unknown[];
  options: JsonObject;
  metadata: JsonObject;
}

const MAX_TESTS = 100_000;

function refuseTooMany(count: number): void {
  if (count <= MAX_TESTS) return;
  throw new InvalidInput(
    `The list variables and scenarios multiply to over ${MAX_TESTS} tests. Shorten them, or set options.disableVarExpansion.`,
  );
}

/** A row has promptfoo's `__` columns, or nothing but variables. */
function isRow(entry: JsonObject): boolean {
  const keys = Object.keys(entry);
  if (keys.some((key) => key.startsWith('__'))) return true;
  const isStructured =
    'vars' in entry || ['assert', 'options', 'metadata'].some((key) => typeof entry[key] === 'object');
  return !isStructured && keys.some((key) => !/^(description|threshold|provider)$/.test(key));
}

function load(entry: unknown, references: References): Test {
  const test = isRow(readMapping(entry)) ? readRowAsTest(readMapping(entry)) : readMapping(entry);
  const withFiles = (value: unknown): unknown => (Array.isArray(value) ? value.map(withFiles) : references.text(value));
  const assertion = (item: unknown): unknown =>
    isObject(item)
      ? { ...item, value: references.value(item.value), assert: readList(item.assert).map(assertion) }
      : item;
  const varSets = isObject(test.vars) ? [test.vars] : references.entries(test.vars);
  const vars = varSets.flatMap((set) => Object.entries(readMapping(set)));
  return {
    ...test,
    vars: Object.fromEntries(vars.map(([name, value]) => [name, withFiles(value)])),
    assert: references.entries(test.assert).map(assertion),
    options: readMapping(test.options),
    metadata: readMapping(test.metadata),
  };
}

const omitUndefined = (mapping: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(mapping).filter(([, value]) => value !== undefined));

const merge = (base: Test, test: Test): Test => ({
  ...base,
  ...omitUndefined(test),
  vars: { ...base.vars, ...test.vars },
  assert: [...(isTrue(test.options.disableDefaultAsserts) ? [] : base.assert), ...test.assert],
  options: { ...base.options, ...omitUndefined(test.options) },
  metadata: { ...base.metadata, ...test.metadata },
});

/** promptfoo runs a test once for each combination of its lists of text. */
function expand(test: Test): Test[] {
  if (isTrue(test.options.disableVarExpansion)) return [test];
  return Object.entries(test.vars).reduce(
    (tests, [name, values]) => {
      if (!Array.isArray(values) || typeof values[0] !== 'string') return tests;
      refuseTooMany(tests.length * values.length);
      return tests.flatMap((each) => values.map((value) => ({ ...each, vars: { ...each.vars, [name]: value } })));
    },
    [test],
  );
}

export function readTests(config: JsonObject, references: References): Test[] {
  const loadAll = (list: unknown): Test[] => references.entries(list).map((entry) => load(entry, references));
  const blank = load({}, references);
  const [defaults = blank] = loadAll(config.defaultTest);
  const tests = config.tests || config.scenarios ? loadAll(config.tests) : [blank];
  for (const scenario of references.entries(config.scenarios).map(readMapping)) {
    const [variants, shared] = [loadAll(scenario.config ?? {}), loadAll(scenario.tests ?? {})];
    refuseTooMany(tests.length + variants.length * shared.length);
    for (const variant of variants) for (const test of shared) tests.push(merge(variant, test));
  }
  let count = 0;
  return tests.flatMap((test) => {
    const expanded = expand(merge(defaults, test));
    count += expanded.length;
    refuseTooMany(count);
    return expanded;
  });
}

/** A cell is an assertion only if it starts with one of promptfoo's types; anything else must equal the answer. */
const TYPES = [
  'i?contains(?:-all|-any)?|(?:contains|is)-(?:json|html|sql|xml)|is-refusal|is-valid-[a-z-]+|equals|regex|starts-with',
  'javascript|python|ruby|webhook|fn|eval|grade|llm-rubric|search-rubric|g-eval|factuality|model-graded-[a-z]+|pi',
  'similar(?::(?:cosine|dot|euclidean))?|classifier|moderation|guardrails|answer-relevance|context-[a-z]+',
  'conversation-relevance|bleu|gleu|meteor|rouge-n|levenshtein|perplexity(?:-score)?|cost|latency|finish-reason',
  'word-count|tool-call-f1|skill-used|select-best|max-score|trace-[a-z-]+|trajectory:[a-z-]+',
];
const ASSERTION = new RegExp(`^((?:not-)?(?:${TYPES.join('|')}))(?:\\(([\\d.]+)\\))?(?::(.*))?$`, 's');

const OLDER_TYPES: Record<string, string> = { grade: 'llm-rubric', fn: 'javascript', eval: 'javascript' };

function readAssertion(cell: string): JsonObject {
  if (/^file:\/\/.+\.(py|[cm]?[jt]s)(:[\w.]+)?$/.test(cell))
    return { type: /\.py\b/.test(cell) ? 'python' : 'javascript', value: cell };
  const [, type, threshold, value] = ASSERTION.exec(cell) ?? [];
  if (type === undefined) return { type: 'equals', value: cell };
  return { type: OLDER_TYPES[type] ?? type, threshold, value: value?.trim() };
}

const readHeader = (written: string): string => written.trim().replace(/^__\w+/, (name) => name.toLowerCase());

/** A row of a CSV file as the test that promptfoo makes of it. */
function readRowAsTest(row: JsonObject): JsonObject {
  const cells = Object.entries(row).map(([header, cell]) => [readHeader(header), cell] as const);
  const special = new Map(cells.filter(([header, cell]) => header.startsWith('__') && isSupplied(cell)));
  const take = (header: string): unknown => {
    const cell = special.get(header);
    special.delete(header);
    return cell;
  };
  const assert = [...special.keys()]
    .filter((header) => header.startsWith('__expected'))
    .map((header) => {
      const assertion = readAssertion(String(take(header)).trim());
      return { ...assertion, threshold: take(`__config:${header}:threshold`) ?? assertion.threshold };
    });
  const test = {
    vars: Object.fromEntries(cells.filter(([header]) => header !== '' && !header.startsWith('__'))),
    assert,
    description: take('__description'),
    threshold: take('__threshold'),
    providerOutput: take('__provideroutput'),
    options: { prefix: take('__prefix'), suffix: take('__suffix') },
  };
  const metadata = [...special].map(([header, cell]) => [
    header.replace(/^__(metadata:)?|\[\]$/g, ''),
    header.endsWith('[]')
      ? String(cell)
          .split(/(?<!\\),/)
          .map((item) => item.trim().replaceAll('\\,', ','))
      : cell,
  ]);
  return { ...test, metadata: Object.fromEntries(metadata) };
}
