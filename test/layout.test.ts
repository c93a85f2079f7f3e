import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** What each folder may import beside `model`, types and lazy imports included. */
const MAY_IMPORT = {
  model: [],
  checks: [],
  gate: [],
  budget: [],
  report: [],
  net: [],
  config: ['checks'],
  agents: ['net'],
  history: ['net'],
  run: ['checks', 'gate', 'budget', 'report', 'net', 'config', 'agents', 'history'],
  authoring: ['config', 'run'],
  cli: ['run', 'report', 'authoring'],
  github: ['run', 'report'],
};

const topFolder = (name) => name.split('/')[0];
const files = readdirSync('src', { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((path) => {
    const [name, text] = [path.replaceAll('\\', '/'), readFileSync(`src/${path}`, 'utf8')];
    const imports = [...text.matchAll(/(?:from |import[ (])'(\.[^']*)\.js'/g)].map(([, to]) =>
      posix.join(name, '..', `${to}.ts`),
    );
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

test('each folder imports only what the table allows', () => {
  expect(new Set(files.map(({ folder }) => folder))).toEqual(new Set(Object.keys(MAY_IMPORT)));
  const forbidden = files.flatMap(({ name, folder, imports }) =>
    imports
      .filter((to) => ![folder, 'model', ...MAY_IMPORT[folder]].includes(topFolder(to)))
      .map((to) => `${name} → ${to}`),
  );
  expect(forbidden).toEqual([]);
});

test('there is no import cycle among files or folders', () => {
  expect(findCycle({ a: ['b'], b: ['a'] })).toEqual(['a', 'b', 'a']);
  expect(findCycle(MAY_IMPORT)).toBeUndefined();
  expect(findCycle(Object.fromEntries(files.map(({ name, imports }) => [name, imports])))).toBeUndefined();
});

test.each([
  ['uses GitHub’s toolkit', /from '@(actions|octokit)\//, ['github']],
  ['touches the process', /\bprocess\.\w/, ['cli', 'github']],
  ['reads or writes files', /'node:fs/, ['cli', 'github', 'config', 'authoring', 'history']],
  ['starts programs', /'node:child_process'/, ['net']],
  ['signals programs', /'node:process'/, ['net']],
  ['uses the HTTP library', /'undici/, ['net']],
])('only the right folder %s', (_, pattern, allowed) => {
  expect(
    files.filter(({ folder, text }) => pattern.test(text) && !allowed.includes(folder)).map(({ name }) => name),
  ).toEqual([]);
});

test.each(['Verdict', 'Outcome', 'Conclusion', 'Turn', 'Case', 'Agent', 'Check', 'Attempt', 'Policy', 'Run'])(
  '%s means one thing',
  (word) => {
    const definition = new RegExp(`^(export )?(type|interface|class) ${word}\\b`, 'm');
    expect(files.filter(({ text }) => definition.test(text)).map(({ name }) => name)).toHaveLength(1);
  },
);
