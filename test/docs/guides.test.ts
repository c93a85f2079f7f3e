import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUNDLE } from '../rig/action.js';
import { scratchFolder } from '../rig/folder.js';
import { listBlocks, openTerminal } from '../rig/manual.js';

const readGuide = (name) => readFileSync(`docs/guides/${name}.md`, 'utf8');
const readOpening = (name) => readGuide(name).split(/^## /m)[0];

/** The files that a page shows, each named by the comment on its first line. */
const listFiles = (markdown) =>
  Object.fromEntries(
    listBlocks(markdown).flatMap(({ text }) => {
      const name = /^(?:#|\/\/) (\S+)\n/.exec(text)?.[1];
      return name ? [[name, text]] : [];
    }),
  );

async function openFolder(files = {}) {
  const terminal = openTerminal(scratchFolder(files), { CLI: join(BUNDLE, '../../cli/index.js') });
  await terminal.type(`mkdir ~/bin; printf '#!/bin/sh\\nexec node "$CLI" "$@"' > ~/bin/agent-gate
    chmod +x ~/bin/agent-gate; PATH=~/bin:$PATH`);
  return terminal;
}

/** The tutorial's agent, with its first release recorded. */
async function openShop() {
  const terminal = await openFolder();
  await terminal.type('mkdir clone; cd clone');
  const steps = readFileSync('docs/tutorial.md', 'utf8').split(/^## /m);
  expect(await terminal.follow(steps.slice(2, 5).join(''))).toEqual([0, 0, 0]);
  return terminal;
}

test('a blocked deploy is explained, and passes once its case is brought up to date', async () => {
  const terminal = await openShop();
  await terminal.type(`perl -pi -e 's/14 days/30 days/' agent.mjs`);
  expect(await terminal.follow(readGuide('blocked-deploy'))).toEqual([1, 0, 0]);
}, 60_000);

test('a flaky case does not block, and the fix that is shown steadies it', async () => {
  const terminal = await openShop();
  await terminal.type(`cat > agent.mjs <<'END'
let asked = 0;
export const answer = () => (++asked % 4 ? 'Shipping is free over $50.' : 'Shipping is free over fifty dollars.');
END`);
  const guide = readGuide('flaky-case');
  expect(await terminal.follow(guide)).toEqual([0]);

  await terminal.type(`cat > agent-tests/drafted.yml <<'END'\n${listFiles(guide)['agent-tests/drafted.yml']}END`);
  const { code, printed } = await terminal.type(listBlocks(guide)[0].text);
  expect(code).toBe(0);
  expect(printed).toContain('20 of 20');
}, 60_000);

test('a log becomes cases that pass and are measured', async () => {
  const terminal = await openShop();
  expect(await terminal.follow(readGuide('from-a-log'))).toEqual([0, 0]);
}, 60_000);

test('a change of model is compared, blocked as a trade, accepted and released', async () => {
  const guide = readGuide('model-change');
  const terminal = await openFolder(listFiles(guide));
  expect(await terminal.follow(guide)).toEqual([0, 1, 0]);
  expect(await terminal.type('agent-gate run; rm -r agent-gate-accepted; agent-gate run')).toMatchObject({ code: 0 });
}, 60_000);

test('the skill adds a case and runs it, and a block has the keys that it names', async () => {
  const skill = readFileSync('SKILL.md', 'utf8');
  const terminal = await openShop();
  expect(await terminal.follow(skill)).toEqual([0, 0, 0]);

  await terminal.type(`perl -pi -e 's/14 days/30 days/' agent.mjs; agent-gate run --preview`);
  const brief = JSON.parse((await terminal.type(listBlocks(skill).at(-1).text)).printed);
  const blocking = brief.cases.find((one) => one.blocking);
  const [, named] = /^Start with (.*?)The answers/ms.exec(skill);
  expect([...Object.keys(brief), ...Object.keys(blocking)]).toEqual(
    expect.arrayContaining([...named.matchAll(/`(\w+)`/g)].map(([, key]) => key)),
  );
}, 60_000);

test.each([
  ['tools', 1],
  ['no-deployment', 0],
  ['from-promptfoo', 0],
])(
  'the example that opens %s prints what is shown',
  async (name, code) => {
    const opening = readOpening(name);
    const terminal = await openFolder(listFiles(opening));
    expect(await terminal.follow(opening)).toEqual([code]);
  },
  60_000,
);

test('the example that opens troubleshooting prints what is shown', async () => {
  const terminal = await openFolder({
    'agent.mjs': `export const answer = () => ({ result: { text: 'Hi there' } });`,
    'agent-gate.yml': 'agent: { run: "agent.mjs:answer" }',
    'agent-tests/cases.yml': '- { id: hello, input: Hello, must_contain: hi }',
  });
  expect(await terminal.follow(readOpening('troubleshooting'))).toEqual([expect.stringContaining('Incomplete')]);
}, 60_000);
