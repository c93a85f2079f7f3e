import type { Problem } from '../../core/errors.js';
import { bareSpelling } from '../../text/words.js';

/** What a file holds, whatever its format: values as they were typed, each with its line. */
export type Tree = Scalar | List | Mapping;

export interface Scalar {
  kind: 'scalar';
  line: number;
  /** Null for JSON's `null`. */
  text: string | null;
  /** Written without quotes. */
  plain: boolean;
}

export interface List {
  kind: 'list';
  line: number;
  items: Tree[];
}

export interface Mapping {
  kind: 'mapping';
  line: number;
  entries: Map<string, MappingEntry>;
}

export interface MappingEntry {
  /** The line of the key, which in a table is that of the header. */
  line: number;
  value: Tree;
}

export type Syntax = 'YAML' | 'JSON';

export interface TextSource {
  file: string;
  syntax: Syntax;
  /** For a text that is part of a file. */
  firstLine?: number;
  /** Lets quotes and brackets continue at any indentation, as other tools do. It can hide a quote left open. */
  allowsLooseIndentation?: boolean;
}

export interface Parsed {
  documents: Tree[];
  problems: Problem[];
}

/** One tree a case, not yet validated. */
export interface CaseTrees {
  trees: Tree[];
  problems: Problem[];
  warnings?: Problem[];
  /** Each case's sheet, in a workbook that has several. */
  sheets?: Map<Tree, string>;
}

export type TreePath = readonly (string | number)[];

type ReadScalar = (scalar: Scalar, path: TreePath) => unknown;

export function plainValue(tree: Tree, read?: ReadScalar, path: TreePath = []): unknown {
  if (tree.kind === 'scalar') return read ? read(tree, path) : tree.text;
  const below = (child: Tree, step: string | number): unknown => plainValue(child, read, read ? [...path, step] : path);
  if (tree.kind === 'list') return tree.items.map(below);
  return Object.fromEntries(Array.from(tree.entries, ([key, { value }]) => [key, below(value, key)]));
}

/** The entry for a key in any of its spellings. */
export function findEntry(tree: Tree, key: string): MappingEntry | undefined {
  if (tree.kind !== 'mapping') return undefined;
  const bare = bareSpelling(key);
  return tree.entries.get(key) ?? Array.from(tree.entries).find(([written]) => bareSpelling(written) === bare)?.[1];
}

/** What is written at a path, or at its nearest written parent, and the path without the steps that were implied. */
export function locate(tree: Tree, path: TreePath): MappingEntry & { path: TreePath } {
  let found: MappingEntry = { line: tree.line, value: tree };
  const steps: (string | number)[] = [];
  for (const step of path) {
    const item = typeof step === 'number' && found.value.kind === 'list' ? found.value.items[step] : undefined;
    if (typeof step === 'string') found = findEntry(found.value, step) ?? found;
    else if (item) found = { line: item.line, value: item };
    else continue;
    steps.push(step);
  }
  return { ...found, path: steps };
}

/** `turns[1].input` */
export function describePath(path: TreePath): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');
}
