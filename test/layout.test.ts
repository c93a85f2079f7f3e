import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const topFolder = (name) => name.split('/')[0];
const listImports = (name, code) =>
  [...code.matchAll(/(?:from |import[ (])'(\.[^']*)\.js'/g)].map(([, to]) => posix.join(name, '..', `${to}.ts`));
const files = readdirSync('src', { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((path) => {
    const [name, text] = [path.replaceAll('\\', '/'), readFileSync(`src/${path}`, 'utf8')];
    // Types are gone at run time, so they make no cycle among files.
    const imports = listImports(name, text.replace(/^import type [^;]*;/gm, ''));
    return { name, folder: topFolder(name), text, imports };
  });

function findCycle(edges) {
  const done = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    if (done.has(node)) return undefined;
    done.add(node);
    return (edges[node] ?? []).map((next) => visit(next, [...path, node])).find(Boolean);
  };
  return Object.keys(edges)
    .map((node) => visit(node, []))
    .find(Boolean);
}

test('there is no import cycle among files', () => {
  expect(findCycle({ a: ['b'], b: ['a'] })).toEqual(['a', 'b', 'a']);
  expect(findCycle(Object.fromEntries(files.map(({ name, imports }) => [name, imports])))).toBeUndefined();
});

test('there is no import cycle among folders, not even of types', () => {
  const edges = {};
  for (const { name, folder, text } of files) {
    const others = listImports(name, text)
      .map(topFolder)
      .filter((other) => other !== folder);
    edges[folder] = [...(edges[folder] ?? []), ...others];
  }
  expect(findCycle(edges)).toBeUndefined();
});

test.each([
  ['uses GitHub’s toolkit', /from '@(actions|octokit)\//, ['github']],
  ['touches the process', /\bprocess\.\w/, ['cli', 'github', 'io']],
  ['starts programs', /'node:child_process'/, ['io']],
  ['signals programs', /'node:process'/, ['io']],
  ['uses the HTTP library', /'undici/, ['io']],
])('only the right folder %s', (_, pattern, allowed) => {
  expect(
    files.filter(({ folder, text }) => pattern.test(text) && !allowed.includes(folder)).map(({ name }) => name),
  ).toEqual([]);
});

test('the gate is pure: it reads no file, clock or random number', () => {
  const impure = /'node:(fs|timers)|Date\.now|new Date\(\)|performance\.now|Math\.random|\bawait\b/;
  expect(files.filter(({ folder, text }) => folder === 'gate' && impure.test(text)).map(({ name }) => name)).toEqual(
    [],
  );
});

test.each(['Verdict', 'Outcome', 'Conclusion', 'Turn', 'Case', 'Check', 'Attempt', 'CaseResult', 'Run'])(
  '%s means one thing',
  (word) => {
    const definition = new RegExp(`^(export )?(type|interface|class) ${word}\\b`, 'm');
    expect(files.filter(({ text }) => definition.test(text)).map(({ name }) => name)).toHaveLength(1);
  },
);
