import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseCases } from '../../src/config/cases/read.js';
import { readSettings } from '../../src/config/settings/read.js';
import { scratchFolder } from '../rig/folder.js';
import { PAGES } from '../rig/manual.js';

const action = parse(readFileSync('action.yml', 'utf8'));

const EXAMPLES = {
  settings(text) {
    const written = parse(text);
    const whole =
      written.agent?.url || written.agent?.run
        ? text
        : JSON.stringify({ ...written, agent: { url: 'http://127.0.0.1', ...written.agent } });
    expect(readSettings({ cwd: scratchFolder({ 'agent-gate.yml': whole }), env: {} }).problems).toEqual([]);
  },
  async cases(text) {
    expect(await parseCases(text, 'example.yml')).toMatchObject({
      problems: [],
      cases: expect.arrayContaining([expect.anything()]),
    });
  },
  workflow(text) {
    const steps = Object.values(parse(text).jobs).flatMap((job) => job.steps ?? []);
    const ours = steps.filter(({ uses }) => uses?.includes('/agent-gate@'));
    expect(ours).not.toEqual([]);
    if (!parse(text).on.schedule) expect(parse(text).permissions).toMatchObject({ statuses: 'write' });
    for (const step of ours)
      expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(step.with ?? {})));
    for (const [, output] of text.matchAll(/steps\.gate\.outputs\.([\w-]+)/g))
      expect(action.outputs).toHaveProperty(output);
  },
  // guides.test.ts imports it.
  promptfoo(text) {
    expect(parse(text).tests).not.toHaveLength(0);
  },
  gitlab(text) {
    expect(parse(text)['agent-gate'].script.join('\n')).toMatch(/ run\b/);
  },
};

const KINDS = {
  '# agent-gate.yml': 'settings',
  '# agent-tests/': 'cases',
  '# .github/workflows/': 'workflow',
  '# .gitlab/': 'gitlab',
  '# promptfooconfig.yaml': 'promptfoo',
};

const readProse = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');

const listLinks = (page) =>
  [...readProse(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));

/** The anchors that GitHub gives to a page's headings. */
const listAnchors = (page) =>
  [...readProse(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const resolves = ({ file, anchor }) => existsSync(file) && (!anchor || listAnchors(file).includes(anchor));

describe.each([...PAGES, 'CHANGELOG.md', 'SKILL.md'])('%s', (page) => {
  const content = readFileSync(page, 'utf8');
  const blocks = [...content.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text);

  test.each(blocks.map((text, index) => [index + 1, text]))('example %i loads', async (_, text) => {
    const kind = Object.entries(KINDS).find(([start]) =>
      text.split('\n', 2).some((line) => line.startsWith(start)),
    )?.[1];
    expect(kind, 'an example starts with a comment that names its file').toBeDefined();
    await EXAMPLES[kind](text);
  });

  test('its links lead to a file, and to a heading that is there', () => {
    expect(listLinks(page).filter((link) => !resolves(link))).toEqual([]);
  });
});

test('the index of the manual lists every page', () => {
  const listed = listLinks('docs/README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => !page.endsWith('README.md') && !listed.includes(page))).toEqual([]);
});

test.each(['Inputs', 'Outputs'])('the documented %s are those of action.yml', (heading) => {
  const section = readFileSync('docs/action.md', 'utf8')
    .split(/^## /m)
    .find((text) => text.startsWith(heading));
  const documented = [...section.matchAll(/^\| (`[^|]+) \|/gm)].flatMap(([, cell]) => cell.match(/[\w-]+/g));
  expect(documented.sort()).toEqual(Object.keys(action[heading.toLowerCase()]).sort());
});

test('the files and folders that the architecture names are in the source', () => {
  const named = [...readProse('docs/architecture.md').matchAll(/`([\w/-]+(?:\.ts|\/))`/g)].map(([, path]) => path);
  const sources = readdirSync('src', { recursive: true, encoding: 'utf8' });
  const isThere = (path) =>
    existsSync(path) || sources.some((one) => `/${one}`.endsWith(`/${path.replace(/\/$/, '')}`));
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((path) => !isThere(path))).toEqual([]);
});
