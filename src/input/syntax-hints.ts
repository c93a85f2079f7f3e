export type Syntax = 'YAML' | 'JSON';

export const quotePlaceholder = (name: string): string =>
  `Put a value that starts with {{ in quotes, as in "{{${name}}}".`;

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
export function syntaxHint(text: string, line: string, syntax: Syntax): string {
  const hintFor = (part: string, hints: [RegExp, string][]): string | undefined =>
    hints.find(([pattern]) => pattern.test(part))?.[1];
  return (
    hintFor(text, PASTED) ??
    (syntax === 'JSON' ? hintFor(text, JSON_HINTS) : hintFor(line.slice(0, 500), YAML_HINTS)) ??
    `Check the ${syntax === 'JSON' ? 'commas' : 'indentation'}, quotes and brackets here and just above.`
  );
}
