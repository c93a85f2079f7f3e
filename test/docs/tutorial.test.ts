import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BUNDLE, createHostedProject, manifest } from '../rig/action.js';
import { scratchFolder } from '../rig/folder.js';
import { createRemote, workTree } from '../rig/git.js';
import { expectShown, listBlocks, openTerminal } from '../rig/manual.js';

const tutorial = readFileSync('docs/tutorial.md', 'utf8');

/** What a fresh clone has of the command and the Action. */
function cloneGate() {
  const clone = workTree(join(scratchFolder(), 'agent-gate'));
  cpSync(dirname(dirname(BUNDLE)), join(clone.folder, 'dist'), { recursive: true });
  for (const name of ['package.json', 'action.yml', '.gitignore']) cpSync(name, join(clone.folder, name));
  clone.git('init', '--quiet');
  clone.commit();
  return clone.folder;
}

test('the tutorial leads from a fresh clone and a log to a blocked pull request, and on to a green one', async () => {
  const { remote, github, run, review } = await createHostedProject({ remote: createRemote() });
  const [copy, prefix, clone] = [createRemote(), scratchFolder(), cloneGate()];
  const terminal = openTerminal(clone, {
    PATH: `${prefix}/bin:${process.env.PATH}`,
    npm_config_prefix: prefix,
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    GIT_ALLOW_PROTOCOL: 'file',
  });
  for (const [name, { path }] of Object.entries({ 'agent-gate': copy, 'shop-agent': remote }))
    await terminal.type(`git config --global url.${path}.insteadOf https://github.com/your-account/${name}.git`);
  const [untilMain, pullRequest] = tutorial.split('## 7. ');

  expect(await terminal.follow(untilMain)).toEqual([0, 0, 0, 0, 1, 0]);
  const [shownCase] = parse(listBlocks(untilMain).find(({ language }) => language === 'yaml').text);
  expect(parse(remote.git('show', 'main:agent-tests/drafted.yml'))).toContainEqual(expect.objectContaining(shownCase));

  // The jobs below stand for this workflow: it listens to both events and gives the pushed Action no input.
  const { on, jobs } = parse(remote.git('show', 'main:.github/workflows/agent-gate.yml'));
  expect(on).toEqual({ pull_request: null, push: { branches: ['main'] } });
  expect(jobs.gate.steps).toEqual([
    expect.objectContaining({ uses: 'actions/checkout@v5' }),
    { uses: 'your-account/agent-gate@main' },
  ]);
  expect(copy.git('ls-tree', '--name-only', 'main', manifest.runs.main)).toBe(manifest.runs.main);
  expect(await run('push')).toMatchObject({ code: 0, record: { kind: 'release', version: 'v1' } });

  const [push, comment] = listBlocks(pullRequest);
  expect(await terminal.type(push.text)).toMatchObject({ code: 0 });
  const number = await github.openPull('longer-returns');
  const runJob = () => review(number, { inputs: { url: '' } });
  expect(await runJob()).toMatchObject({ code: 1, record: { warnings: [] } });
  expect(github.checks().at(-1)).toMatchObject({ name: 'agent-gate report (agent)', conclusion: 'failure' });
  expect(github.statuses().at(-1)).toMatchObject({ context: 'agent-gate (agent)', state: 'failure' });
  expectShown((await github.comments(number))[0].body, comment.text);

  await terminal.type(
    `perl -pi -e 's/14 days/30 days/' agent-tests/drafted.yml; git commit -am 30; git push origin HEAD`,
  );
  expect(await runJob()).toMatchObject({ code: 0 });
  expect(github.checks().at(-1)).toMatchObject({ name: 'agent-gate report (agent)', conclusion: 'success' });
  expect(github.statuses().at(-1)).toMatchObject({ context: 'agent-gate (agent)', state: 'success' });
}, 120_000);
