import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const files = readdirSync('src', { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => ({ name, folder: name.split(/[\\/]/)[0], text: readFileSync(`src/${name}`, 'utf8') }));

test.each([
  ['imports the command line', /(from |import\()'[./]+\/cli\//, ['cli']],
  ['imports the Action', /(from |import\()'[./]+\/action\//, ['action']],
  ['imports the pipeline', /(from |import\()'[./]+\/run\//, ['cli', 'action']],
  ['uses GitHub’s toolkit', /from '@(actions|octokit)\//, ['action']],
  ['touches the process', /\bprocess\.\w/, ['cli', 'action']],
  ['reads or writes files', /'node:fs/, ['cli', 'action', 'input', 'settings', 'cases', 'history']],
  ['starts programs', /'node:child_process'/, ['history']],
  ['uses the HTTP library', /'undici/, ['http']],
])('only the right folder %s', (_, pattern, allowed) => {
  expect(
    files.filter(({ folder, text }) => pattern.test(text) && !allowed.includes(folder)).map(({ name }) => name),
  ).toEqual([]);
});
