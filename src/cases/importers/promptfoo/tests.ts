import { isKeys } from '../../../input/collections.js';
import { InvalidInput } from '../../../input/problem.js';
import { isTrue, listOf, type Mapping, mappingOf } from '../loose-values.js';
import type { References } from './references.js';
import { testOfRow } from './row.js';

/** A test with its defaults and files merged in, and one value for each variable. */
export interface Test extends Mapping {
  vars: Mapping;
  assert: unknown[];
  options: Mapping;
  metadata: Mapping;
}

const MAX_TESTS = 100_000;

function limit(count: number): void {
  if (count <= MAX_TESTS) return;
  throw new InvalidInput(
    `The list variables and scenarios multiply to over ${MAX_TESTS} tests. Shorten them, or set options.disableVarExpansion.`,
  );
}

/** A row has promptfoo's `__` columns, or nothing but variables. */
function isRow(entry: Mapping): boolean {
  const keys = Object.keys(entry);
  if (keys.some((key) => key.startsWith('__'))) return true;
  const isStructured =
    'vars' in entry || ['assert', 'options', 'metadata'].some((key) => typeof entry[key] === 'object');
  return !isStructured && keys.some((key) => !/^(description|threshold|provider)$/.test(key));
}

function load(entry: unknown, references: References): Test {
  const test = isRow(mappingOf(entry)) ? testOfRow(mappingOf(entry)) : mappingOf(entry);
  const withFiles = (value: unknown): unknown => (Array.isArray(value) ? value.map(withFiles) : references.text(value));
  const assertion = (item: unknown): unknown =>
    isKeys(item) ? { ...item, value: withFiles(item.value), assert: listOf(item.assert).map(assertion) } : item;
  const varSets = isKeys(test.vars) ? [test.vars] : references.entries(test.vars);
  const vars = varSets.flatMap((set) => Object.entries(mappingOf(set)));
  return {
    ...test,
    vars: Object.fromEntries(vars.map(([name, value]) => [name, withFiles(value)])),
    assert: references.entries(test.assert).map(assertion),
    options: mappingOf(test.options),
    metadata: mappingOf(test.metadata),
  };
}

const written = (mapping: Mapping): Mapping =>
  Object.fromEntries(Object.entries(mapping).filter(([, value]) => value !== undefined));

const merge = (base: Test, test: Test): Test => ({
  ...base,
  ...written(test),
  vars: { ...base.vars, ...test.vars },
  assert: [...(isTrue(test.options.disableDefaultAsserts) ? [] : base.assert), ...test.assert],
  options: { ...base.options, ...written(test.options) },
  metadata: { ...base.metadata, ...test.metadata },
});

/** promptfoo runs a test once for each combination of its lists of text. */
function expand(test: Test): Test[] {
  if (isTrue(test.options.disableVarExpansion)) return [test];
  return Object.entries(test.vars).reduce(
    (tests, [name, values]) => {
      if (!Array.isArray(values) || typeof values[0] !== 'string') return tests;
      limit(tests.length * values.length);
      return tests.flatMap((each) => values.map((value) => ({ ...each, vars: { ...each.vars, [name]: value } })));
    },
    [test],
  );
}

export function testsOf(config: Mapping, references: References): Test[] {
  const loadAll = (list: unknown): Test[] => references.entries(list).map((entry) => load(entry, references));
  const blank = load({}, references);
  const [defaults = blank] = loadAll(config.defaultTest);
  const tests = config.tests || config.scenarios ? loadAll(config.tests) : [blank];
  for (const scenario of references.entries(config.scenarios).map(mappingOf)) {
    const [variants, shared] = [loadAll(scenario.config ?? {}), loadAll(scenario.tests ?? {})];
    limit(tests.length + variants.length * shared.length);
    for (const variant of variants) for (const test of shared) tests.push(merge(variant, test));
  }
  let count = 0;
  return tests.flatMap((test) => {
    const expanded = expand(merge(defaults, test));
    count += expanded.length;
    limit(count);
    return expanded;
  });
}
