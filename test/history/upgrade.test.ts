import { execFile, execSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../rig/folder.js';
import { createRemote, gitEnv, workTree } from '../rig/git.js';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';
import { REF } from './places.js';

// Each release's own bundle wrote a history of PAST, and gave the verdicts of FUTURE when it went on from there.
// RELEASED_BUNDLES=1, in a clone that has those commits, writes the histories again and checks their verdicts too.

const PAST = [
  { fails: 'de' },
  { fails: 'e' },
  { fails: 'ae', flags: ['--preview'] },
  { fails: 'be' },
  { fails: 'be', flags: ['--accept', 'Meant'] },
];
const FUTURE = [
  ['nothing changes', 'be', 'passed'],
  ['a steady case breaks', 'abe', 'blocked'],
  ['a fix is lost', 'bde', 'blocked'],
];
const toFixture = (release) => join(import.meta.dirname, '../../fixtures/history', release);

async function createTeam() {
  const live = { fails: '' };
  const agent = await startAgent((id) => (live.fails.includes(id) ? 'wrong' : 'right'));
  return { live, ...createProject({ settings: { agent: { url: agent.url } }, cases: casesNamed([...'abcde']) }) };
}

function runBundle(folder, cwd, flags = []) {
  const args = [join(folder, 'dist/cli/index.js'), 'run', '--json', '--history', 'history', ...flags];
  return new Promise((resolve) =>
    execFile(process.execPath, args, { cwd, env: gitEnv }, (_, stdout) => resolve(JSON.parse(stdout))),
  );
}

test.runIf(process.env.RELEASED_BUNDLES).each(['df55796', '2d87a9d'])('%s gives these verdicts', async (release) => {
  const [bundle, { live, folder }] = [scratchFolder(), await createTeam()];
  execSync(`git archive ${release} dist | tar -x -C ${bundle}`);
  for (const { fails, flags } of PAST) {
    live.fails = fails;
    await runBundle(bundle, folder, flags);
  }
  rmSync(toFixture(release), { recursive: true, force: true });
  cpSync(join(folder, 'history/agents'), join(toFixture(release), 'agents'), { recursive: true });
  for (const [, fails, verdict] of FUTURE) {
    const team = await createTeam();
    cpSync(toFixture(release), join(team.folder, 'history'), { recursive: true });
    team.live.fails = fails;
    expect((await runBundle(bundle, team.folder)).verdict).toBe(verdict);
  }
});

function placeInGit(folder, release) {
  const [remote, stored, checkout] = [createRemote(), workTree(scratchFolder()), workTree(folder)];
  cpSync(toFixture(release), stored.folder, { recursive: true });
  for (const { git } of [stored, checkout]) git('init', '--quiet');
  stored.git('push', '--quiet', remote.path, `${stored.commit()}:${REF}`);
  checkout.git('remote', 'add', 'origin', remote.path);
}

const STORIES = ['df55796', '2d87a9d'].flatMap((release) =>
  ['history', 'git'].flatMap((place) => FUTURE.map((future) => [release, place, ...future])),
);

test.each(STORIES)('a history of %s in "%s" opens whole and goes on: %s', async (release, place, _, fails, verdict) => {
  const { live, folder, run, json } = await createTeam();
  if (place === 'git') placeInGit(folder, release);
  else cpSync(toFixture(release), join(folder, place), { recursive: true });
  live.fails = fails;
  expect(await run('--history', place, '--release')).toMatchObject({ run: 6, verdict, baseline: 'v4' });
  const { entries } = await json('audit', '--history', place);
  expect(entries.flatMap((entry) => entry.verdict ?? [])).toEqual([
    'passed',
    'passed',
    'blocked',
    'blocked',
    'passed',
    verdict,
  ]);
  expect((await json('show', 'v1', '--history', place)).cases.map((one) => one.actual_output).join()).toBe(
    'right,right,right,wrong,wrong',
  );
});
