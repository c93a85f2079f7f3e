import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { InvalidInput } from '../../core/errors.js';
import { quoteInput } from '../../text/words.js';
import type { List, Mapping, MappingEntry, Parsed, Scalar, TextSource, Tree } from './tree.js';
import { ProblemList } from './validate.js';

export const MAX_DEPTH = 50;
export const TOO_DEEP = `This is nested deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`;
export const JSON_LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?)$/;

/** A value weighs as much as this many characters, so that one limit covers many small values and a few long ones. */
const VALUE_WEIGHT = 50;
const MAX_ALIAS_WEIGHT = 500_000 * VALUE_WEIGHT;

/** Under these keys, text that is cut or joined would change what is checked, with no sign of it. */
const SAID = /^(must|expected.?output|input$|rubric$)/i;
const BANS = /^must.?not/i;

interface Anchor {
  tree: Tree;
  weight: number;
  height: number;
}

export const quotePlaceholder = (name: string): string =>
  `Put a value that starts with {{ in quotes, as in "{{${name}}}".`;

/** YAML reads an unquoted `{{name}}` as a set of keys whose own key is `{name}`. */
function placeholderName(key: List | Mapping): string {
  const [name = ''] = key.kind === 'mapping' ? key.entries.keys() : [];
  return /^[a-z_]+(\.\w+)*$/.test(name) ? name : 'input';
}

/** Turns the parser's events into trees. An alias shares its anchor's tree, and is weighed as if it were a copy. */
export class TreeBuilder {
  private readonly problems = new ProblemList();
  private readonly anchors = new Map<string, Anchor>();
  /** The key whose value is being read. */
  private key = '';
  private index = 0;
  private line: number;
  private lineEnd: number;
  private weight = 0;
  private aliasWeight = 0;
  private deepest = 0;

  constructor(
    private readonly text: string,
    private readonly events: Event[],
    private readonly origin: TextSource,
  ) {
    this.line = origin.firstLine ?? 1;
    this.lineEnd = text.indexOf('\n');
  }

  build(): Parsed {
    const documents: Tree[] = [];
    while (this.events[this.index++]) {
      while (!this.closes()) documents.push(this.value(0));
    }
    return {
      documents: documents.filter((tree) => tree.kind !== 'scalar' || tree.text),
      problems: this.problems.inLineOrder(),
    };
  }

  private closes(): boolean {
    const closes = this.events[this.index]?.type === EVENT_ID.POP;
    if (closes) this.index++;
    return closes;
  }

  private value(depth: number): Tree {
    const event = this.events[this.index++] as Exclude<Event, { type: 1 | 6 }>;
    const name = event.anchorStart < 0 ? undefined : this.text.slice(event.anchorStart, event.anchorEnd);
    this.moveTo(event.anchorStart);
    if (event.type === EVENT_ID.ALIAS) return this.alias(name ?? '', depth);

    this.moveTo(event.type === EVENT_ID.SCALAR ? event.valueStart : event.start);
    if (event.tagStart >= 0 && !this.text.startsWith('!!', event.tagStart)) {
      this.report('YAML reads a word that starts with ! as a tag and drops it. Put the text in quotes.');
    }
    const { weight, deepest } = this;
    this.deepest = 0;
    this.grow(VALUE_WEIGHT, depth);
    let tree: Tree;
    if (event.type === EVENT_ID.SCALAR) tree = this.scalar(event);
    else tree = event.type === EVENT_ID.SEQUENCE ? this.list(depth + 1) : this.mapping(depth + 1);
    if (name) this.anchors.set(name, { tree, weight: this.weight - weight, height: this.deepest - depth });
    this.deepest = Math.max(deepest, this.deepest);
    return tree;
  }

  private scalar(event: ScalarEvent): Scalar {
    const text = getScalarValue(this.text, event);
    const plain = event.style === SCALAR_STYLE.PLAIN && event.tagStart < 0;
    const isJson = this.origin.syntax === 'JSON';
    this.weight += text.length;
    if (plain && isJson && !JSON_LITERAL.test(text)) {
      const fix = /^(NaN|-?Infinity|None)$/.test(text)
        ? `It has no ${text}: write null for a missing value.`
        : 'Put keys and text in straight double quotes, and leave out comments.';
      this.stop(`This is not valid JSON. ${fix}`);
    }
    const cut = SAID.test(this.key) ? /^ #(\S| \d)/ : /^ #\d/;
    const isFolded = event.style === SCALAR_STYLE.FOLDED_BLOCK || plain;
    if (BANS.test(this.key) && isFolded && this.text.slice(event.valueStart, event.valueEnd).trim().includes('\n')) {
      this.report(
        'YAML joins these lines into one text, which no answer would hold. Start each with "- ", or put the one text in quotes.',
      );
    }
    if (plain && event.valueEnd > 0 && cut.test(this.text.slice(event.valueEnd, event.valueEnd + 4))) {
      this.report('YAML reads # as the start of a comment and drops the rest. Put the whole text in quotes.');
    }
    if (
      plain &&
      !isJson &&
      /contain/i.test(this.key) &&
      /\d$/.test(text) &&
      /^,\d{3}(?!\d)/.test(this.text.slice(event.valueEnd, event.valueEnd + 5))
    ) {
      this.report('YAML splits this number at its comma. Put it in quotes, or put a space after the comma.');
    }
    return { kind: 'scalar', line: this.line, text: plain && isJson && text === 'null' ? null : text, plain };
  }

  private list(depth: number): List {
    const list: List = { kind: 'list', line: this.line, items: [] };
    while (!this.closes()) list.items.push(this.value(depth));
    return list;
  }

  private mapping(depth: number): Tree {
    const mapping: Mapping = { kind: 'mapping', line: this.line, entries: new Map() };
    const merged: Tree[] = [];
    let placeholder: string | undefined;
    while (!this.closes()) {
      this.key = '';
      const key = this.value(depth);
      const line = this.line;
      this.key = key.kind === 'scalar' ? (key.text ?? '') : '';
      const value = this.value(depth);
      if (key.kind !== 'scalar') placeholder = placeholderName(key);
      else if (key.plain && key.text === '<<') merged.push(value);
      else this.add(mapping, String(key.text), { line, value });
    }
    for (const source of merged.flatMap((tree) => (tree.kind === 'list' ? tree.items : tree))) {
      this.merge(mapping, source);
    }
    if (!placeholder) return mapping;
    this.report(quotePlaceholder(placeholder), mapping.line);
    // Text in its place spares the author a second message about the same slip.
    return { kind: 'scalar', line: mapping.line, text: `{{${placeholder}}}`, plain: false };
  }

  private add({ entries }: Mapping, key: string, entry: MappingEntry): void {
    const first = entries.get(key);
    if (!first) entries.set(key, entry);
    else
      this.report(`${quoteInput(key)} is already set on line ${first.line}. Keep one, or make one list.`, entry.line);
  }

  private merge(mapping: Mapping, source: Tree): void {
    if (source.kind !== 'mapping') this.report('<< takes an alias of a set of keys, as in <<: *shared.', mapping.line);
    else for (const [key, entry] of source.entries) if (!mapping.entries.has(key)) mapping.entries.set(key, entry);
  }

  private alias(name: string, depth: number): Tree {
    const anchor = this.anchors.get(name);
    if (!anchor) this.stop('This alias has no finished anchor above it. Put text that starts with * in quotes.');
    this.aliasWeight += anchor.weight;
    if (this.aliasWeight > MAX_ALIAS_WEIGHT) {
      this.stop('The aliases in this file expand past the limit of 500,000 values or 25 MB. Use fewer.');
    }
    this.grow(anchor.weight, depth + anchor.height);
    return { ...anchor.tree, line: this.line };
  }

  private grow(weight: number, depth: number): void {
    if (depth > MAX_DEPTH) this.stop(TOO_DEEP);
    this.weight += weight;
    this.deepest = Math.max(this.deepest, depth);
  }

  /** Events come in the order of the text, so the line only moves forward. A blank value has the offset -1. */
  private moveTo(offset: number): void {
    while (this.lineEnd !== -1 && this.lineEnd < offset) {
      this.line++;
      this.lineEnd = this.text.indexOf('\n', this.lineEnd + 1);
    }
  }

  private report(message: string, line = this.line): void {
    this.problems.add([{ file: this.origin.file, line, message }]);
    if (this.problems.isFull) throw new InvalidInput(this.problems.inLineOrder());
  }

  private stop(message: string): never {
    this.report(message);
    throw new InvalidInput(this.problems.inLineOrder());
  }
}
