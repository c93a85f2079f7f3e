import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { InvalidInput } from '../../core/errors.js';
import { withUnixLineEnds } from './text-file.js';
import type { Parsed, Syntax, TextSource } from './tree.js';
import { MAX_DEPTH, quotePlaceholder, TOO_DEEP, TreeBuilder } from './tree-builder.js';

const MAX_SEPARATORS = 500_000;
/** In characters. Each loosely indented line costs one more pass over the text. */
const MAX_PARSED_AGAIN = 100_000_000;

/** JSON goes through the YAML parser too, because `JSON.parse` loses lines, repeated keys and the 0 of `1.10`. */
export function parseDocuments(written: string, origin: TextSource): Parsed {
  try {
    const text = withUnixLineEnds(written);
    refuseTooManyValues(text, origin.file);
    const read = readEvents(text, origin);
    return new TreeBuilder(read.text, read.events, origin).build();
  } catch (error) {
    if (error instanceof InvalidInput) return { documents: [], problems: error.problems };
    throw error;
  }
}

/** Memory goes by the number of values, not of bytes, and a count of separators bounds it before parsing. */
export function refuseTooManyValues(text: string, file: string): void {
  if (text.length <= MAX_SEPARATORS) return;
  const separator = /[,{[]\n?|[\n;|]|[-?:] |":|\S\t|\t\t/g;
  for (let count = 1; separator.test(text); count++) {
    if (count <= MAX_SEPARATORS) continue;
    const message = 'This file is past the limit of 500,000 lines and separators. Split it into several.';
    throw new InvalidInput([{ file, message }]);
  }
}

/** The events, and the text that their offsets are in. */
function readEvents(written: string, origin: TextSource): { text: string; events: Event[] } {
  let text = written;
  for (let parsed = 0; ; parsed += text.length) {
    try {
      // The builder holds the exact limit; this one only keeps the parser's stack short.
      return { text, events: parseEvents(text, { maxDepth: 2 * MAX_DEPTH }) };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const lines = text.split('\n');
      const index = error.mark?.line ?? 0;
      const isLoose = origin.allowsLooseIndentation && error.reason === 'deficient indentation';
      if (!isLoose || !lines[index]?.trim() || parsed > MAX_PARSED_AGAIN) throw describeSyntax(error, text, origin);
      // Spaces at the start of a line mean nothing inside quotes or brackets, which is where this error arises.
      lines[index] = ' '.repeat(40) + lines[index];
      text = lines.join('\n');
    }
  }
}

function describeSyntax(error: YAMLException, text: string, { file, syntax, firstLine = 1 }: TextSource): InvalidInput {
  const lines = text.trimEnd().split('\n');
  const index = Math.min(error.mark?.line ?? 0, lines.length - 1);
  const message = error.reason.includes('maxDepth')
    ? TOO_DEEP
    : `This is not valid ${syntax} (${error.reason}). ${findSyntaxHint(text, lines[index] ?? '', syntax)}`;
  return new InvalidInput([{ file, line: firstLine + index, message }]);
}

const PASTED: [RegExp, string][] = [
  [/^(<{7}|={7}|>{7})/m, 'Resolve the merge conflict.'],
  [/^```/m, 'Remove the ``` lines around the content.'],
  [/^[ -]*\u00a0|:\u00a0/m, 'Replace the non-breaking spaces after colons and in indents with ordinary ones.'],
];

const JSON_HINTS: [RegExp, string][] = [
  [/^[ \t]*\/[/*]|", \/[/*]/m, 'JSON has no comments.'],
  [/”:|: “/, 'Use straight double quotes around keys and text.'],
];

const YAML_HINTS: [RegExp, string][] = [
  [/^ *\t/, 'Indent with spaces, not tabs.'],
  [/[:,[-]\s+\{\{/, quotePlaceholder('input')],
  [/[^$][{[][^"']*\$\{/, 'Inside { } or [ ], put a value with ${…} in quotes.'],
  [/^[\s-]*[\w ]+:\s+[^\s"'[{].*:(\s|$)/, 'Put text that holds a colon in quotes.'],
  [/:\s+"[^"]*\\/, 'In double quotes, write a backslash as \\\\, or use single quotes.'],
  [/(:|^\s*-)\s+([@`%*!&|>]\S|["'[{].*["'\]}]\s*[^\s,\]}#])/, 'Put the whole text in quotes.'],
  [/^[\s-]*\w+:[^\s/]/, 'Put a space after the colon.'],
];

/** The likely fix for the line that the parser stopped at. It never quotes the line, which may hold a key. */
function findSyntaxHint(text: string, line: string, syntax: Syntax): string {
  const findHint = (part: string, hints: [RegExp, string][]): string | undefined =>
    hints.find(([pattern]) => pattern.test(part))?.[1];
  return (
    findHint(text, PASTED) ??
    (syntax === 'JSON' ? findHint(text, JSON_HINTS) : findHint(line.slice(0, 500), YAML_HINTS)) ??
    `Check the ${syntax === 'JSON' ? 'commas' : 'indentation'}, quotes and brackets here and just above.`
  );
}
