// `defaults` and `each` are worked into the trees before validation, so that a fault keeps the line where it is written.
import { splitNames } from '../../schema/collections.js';
import { bareSpelling } from '../../text/words.js';
import { type CaseTrees, findEntry, type MappingEntry, type Tree } from '../files/tree.js';

/** A case that adds one ban or tag of its own must not lose those of its file. */
const ADDING_TEXTS = /^(must(not)?(contain|match)|rubric|passesif)$/;
const ADDING_NAMES = /^((forbidden|ignore)tools|tags|skip)$/;
const UNSHARABLE = /^(id|each)$/;
const QUESTION = /^(input|turns)$/;

const isSupplied = (entry: MappingEntry | undefined): entry is MappingEntry =>
  entry !== undefined && !(entry.value.kind === 'scalar' && entry.value.text === null);

/** The case with the file's defaults. Its own values win, `fields` merge by name, and lists of assertions add up. */
export function applyDefaults(testCase: Tree, defaults: Tree): Tree {
  if (testCase.kind !== 'mapping' || defaults.kind !== 'mapping') return testCase;
  const entries = new Map(testCase.entries);
  const asks = ['input', 'turns'].some((key) => isSupplied(findEntry(testCase, key)));
  for (const [spelt, shared] of defaults.entries) {
    const key = bareSpelling(spelt);
    if (!isSupplied(shared) || UNSHARABLE.test(key) || (asks && QUESTION.test(key))) continue;
    const [ownSpelling = spelt, own] = [...testCase.entries].find(([other]) => bareSpelling(other) === key) ?? [];
    entries.set(ownSpelling, isSupplied(own) ? { ...own, value: merge(key, shared.value, own.value) } : shared);
  }
  return { ...testCase, entries };
}

/** The defaults that `applyDefaults` gives to no case. */
export function keepUnsharable(defaults: Tree): Tree {
  if (defaults.kind !== 'mapping') return defaults;
  return { ...defaults, entries: new Map([...defaults.entries].filter(([key]) => UNSHARABLE.test(bareSpelling(key)))) };
}

function merge(key: string, shared: Tree, own: Tree): Tree {
  if (key === 'fields' && shared.kind === 'mapping' && own.kind === 'mapping') {
    return { ...own, entries: new Map([...shared.entries, ...own.entries]) };
  }
  const isNames = ADDING_NAMES.test(key);
  // An empty list adds nothing, and would seem to switch the default off. Left alone, it is refused where that matters.
  if ((!isNames && !ADDING_TEXTS.test(key)) || (own.kind === 'list' && own.items.length === 0)) return own;
  const listItems = (tree: Tree): Tree[] => {
    if (tree.kind === 'list') return tree.items;
    return isNames && tree.kind === 'scalar' ? splitNames(tree.text ?? '').map((text) => ({ ...tree, text })) : [tree];
  };
  // Its own come first, so that a fault in one is reported under the number that it has in the file.
  return { kind: 'list', line: own.line, items: [...listItems(own), ...listItems(shared)] };
}

/** One case for each row of `each`, at the row's line and with that row alone. */
export function expandRows(content: CaseTrees): CaseTrees {
  const sheets = new Map<Tree, string>();
  const trees = content.trees.flatMap((tree) => {
    const rows = splitRows(tree);
    const sheet = content.sheets?.get(tree);
    if (sheet !== undefined) for (const row of rows) sheets.set(row, sheet);
    return rows;
  });
  return { ...content, trees, sheets };
}

function splitRows(testCase: Tree): Tree[] {
  const each = findEntry(testCase, 'each');
  if (testCase.kind !== 'mapping' || each?.value.kind !== 'list' || each.value.items.length === 0) return [testCase];
  return each.value.items.map((row) => {
    const entries = Array.from(
      testCase.entries,
      ([key, entry]) => [key, entry === each ? { line: row.line, value: row } : entry] as const,
    );
    return { ...testCase, line: row.line, entries: new Map(entries) };
  });
}
