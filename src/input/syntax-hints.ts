export type Syntax = 'YAML' | 'JSON';

export const QUOTE_PLACEHOLDER = 'Put a value that starts with {{ in quotes, as in "{{fields.plan}}".';

const YAML_HINTS: [RegExp, string][] = [
  [/^(<{7}|={7}|>{7})/, 'Resolve the merge conflict.'],
  [/^ *\t/, 'Indent with spaces, not tabs.'],
  [/^ *\u00a0/, 'Indent with ordinary spaces; these are non-breaking ones.'],
  [/[:,[-]\s+\{\{/, QUOTE_PLACEHOLDER],
  [/[^$][{[][^"']*\$\{/, 'Inside { } or [ ], put a value with ${…} in quotes.'],
  [/^[\s-]*[\w ]+:\s+[^\s"'[{].*:(\s|$)/, 'Put text that holds a colon in quotes.'],
  [/:\s+"[^"]*\\/, 'In double quotes, write a backslash as \\\\, or use single quotes.'],
  [/(:|^\s*-)\s+([@`%*!&|>]\S|["'[{].*["'\]}]\s*[^\s,\]}#])/, 'Put the whole text in quotes.'],
  [/^[\s-]*\w+:[^\s/]/, 'Put a space after the colon.'],
];

/** The likely fix for a line that the parser stopped at. It never quotes the line, which may hold a key. */
export function syntaxHint(line: string, syntax: Syntax): string {
  if (syntax === 'JSON') return 'Check the quotes, commas and brackets here and just above.';
  const hint = YAML_HINTS.find(([pattern]) => pattern.test(line.slice(0, 500)))?.[1];
  return hint ?? 'Check the indentation, quotes and brackets here and just above.';
}
