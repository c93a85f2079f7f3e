import { isMap, isNode, isScalar, isSeq, type Node, parseAllDocuments, type YAMLMap, type YAMLSeq } from 'yaml';
import { type NewCase, writeCaseYaml } from '../new-case.js';

const getStart = (node: Node): number => node.range?.[0] ?? 0;
const getEnd = (node: Node): number => node.range?.[1] ?? 0;
const lineStart = (text: string, at: number): number => text.slice(0, at).lastIndexOf('\n') + 1;
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at)))?.[0] ?? '';
const indentLines = (lines: string, indent: string): string => lines.replace(/(^|\n)(?=[^\r\n])/g, `$1${indent}`);
const onlyComments = (text: string): boolean => text.split('\n').every((line) => /^\s*(#|$)/.test(line));

export const detectNewline = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';

function insert(text: string, at: number, added: string): string {
  return text.slice(0, at) + added.replaceAll('\n', detectNewline(text)) + text.slice(at);
}

/** Adds an item on the lines after `end`, or after the comments that close the file. */
function withBlockItem(text: string, end: number, indent: string, written: NewCase): string[] {
  const lineEnd = text.indexOf('\n', end - 1) + 1 || text.length;
  const at = onlyComments(text.slice(lineEnd)) ? text.length : lineEnd;
  const before = text.slice(0, at);
  const opening = before === '' || before.endsWith('\n') ? '' : '\n';
  const item = indentLines(writeCaseYaml(written), indent);
  const isSpaced = /\n\r?\n *(#.*\r?\n *)*- /.test(before) && !/\n\r?\n$/.test(before);
  // The blank line is tried first and may be refused: after `|+` it would join the text above.
  return (isSpaced ? ['\n', ''] : ['']).map((gap) => insert(text, at, opening + gap + item));
}

function withFlowItem(text: string, list: YAMLSeq, written: NewCase): string {
  const last = list.items.at(-1);
  if (!isNode(last)) {
    const indent = indentAt(text, getStart(list));
    return insert(
      text,
      getStart(list) + 1,
      `\n${indentLines(JSON.stringify(written, null, 2), `${indent}  `)}\n${indent}`,
    );
  }
  const indent = indentAt(text, getStart(last));
  const hasOwnLine = text.slice(lineStart(text, getStart(last)), getStart(last)) === indent;
  const step = /\n([ \t]+)/.exec(text.slice(getStart(last), getEnd(last)))?.[1]?.slice(indent.length);
  const item = JSON.stringify(written, null, step);
  if (!hasOwnLine) return insert(text, getEnd(last), `, ${item}`);
  // A comma or a comment after the last item stays on that item's line.
  const [tail = '', comma] = /^([ \t]*,)?([ \t]+#.*)?/.exec(text.slice(getEnd(last))) ?? [];
  return insert(
    insert(text, getEnd(last) + tail.length, `\n${indentLines(item, indent)}`),
    getEnd(last),
    comma ? '' : ',',
  );
}

/** A lone case has to become the first item of a list. */
function asList(text: string, single: YAMLMap): string {
  const [start, end] = [getStart(single), getEnd(single)];
  if (single.flow) return `${text.slice(0, start)}[${text.slice(start, end)}]${text.slice(end)}`;
  const from = lineStart(text, start);
  return `${text.slice(0, from)}- ${indentLines(text.slice(from, end), '  ').slice(2)}${text.slice(end)}`;
}

/** Ways to add the case to YAML or JSON by inserting text, best first. */
export function appendToDocument(text: string, written: NewCase, isJson: boolean): string[] {
  if (isJson && text.trim() === '') return [`${JSON.stringify([written], null, 2)}\n`];
  const documents = parseAllDocuments(text, { uniqueKeys: false });
  const root = documents.findLast(({ contents }) => isMap(contents) || isSeq(contents))?.contents;
  if (!root) return withBlockItem(text, text.length, '', written);
  const pair = isMap(root)
    ? root.items.find(({ key }) => isScalar(key) && /^cases$/i.test(String(key.value)))
    : undefined;
  if (isMap(root) && !pair) return appendToDocument(asList(text, root), written, isJson);

  const list = pair ? pair.value : root;
  if (!isSeq(list)) {
    const key = pair?.key as Node;
    return withBlockItem(text, getEnd(key), `${indentAt(text, getStart(key))}  `, written);
  }
  if (!list.flow)
    return withBlockItem(text, getEnd(list.items.at(-1) as Node), indentAt(text, getStart(list)), written);
  const isPlaceholder = !isJson && text.slice(getStart(list), getEnd(list)) === '[]' && !(isMap(root) && root.flow);
  if (!isPlaceholder) return [withFlowItem(text, list, written)];
  return appendToDocument(text.slice(0, getStart(list)).replace(/ $/, '') + text.slice(getEnd(list)), written, isJson);
}
