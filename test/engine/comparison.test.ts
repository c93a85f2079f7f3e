import { expect, test } from 'vitest';
import { gitEnv, workTree } from '../rig/git.js';
import { scriptedProject } from '../rig/scripted.js';

/** Releases v1, v2, … from one commit each. `previewFrom(n)` previews a branch made at vN, or at 0 before them all. */
async function releasedFromGit(scripts) {
  const { deploy, folder } = await scriptedProject({ ids: ['a', 'b', 'c'], env: gitEnv });
  const { git, commit } = workTree(folder);
  git('init', '--quiet', '--initial-branch=main');
  const commits = [commit(), ...scripts.map(() => commit())];
  for (const [index, script] of scripts.entries()) await deploy(script, '--commit', commits[index + 1]);
  const branchFrom = (release) => git('commit-tree', '-p', commits[release], '-m', 'Branch', 'HEAD^{tree}');
  const previewFrom = (release, script) => deploy(script, '--preview', '--commit', branchFrom(release));
  return { deploy, previewFrom };
}

test('a preview answers for a fix only if its branch has it', async () => {
  const { previewFrom } = await releasedFromGit([{ a: 'f' }, {}]);
  expect(await previewFrom(1, { a: 'f' })).toMatchObject({ code: 0, baseline: 'v1' });
  expect(await previewFrom(2, { a: 'f' })).toMatchObject({ code: 1, baseline: 'v2' });
});

test('a preview answers for a fix from a release that was incomplete', async () => {
  const { previewFrom } = await releasedFromGit([{ a: 'f' }, { b: 'e' }]);
  expect(await previewFrom(2, { a: 'f' })).toMatchObject({ code: 1, baseline: 'v1' });
});

test('a branch older than every baseline is measured against the first', async () => {
  const { previewFrom } = await releasedFromGit([{ a: 'f' }, {}]);
  expect(await previewFrom(0, { a: 'f', b: 'f' })).toMatchObject({ code: 1, baseline: 'v1', regressions: 1 });
});

test('a commit that the clone does not know is measured against the newest baseline', async () => {
  const { deploy } = await releasedFromGit([{ a: 'f' }, {}]);
  expect(await deploy({ a: 'f' }, '--preview', '--commit', 'd'.repeat(40))).toMatchObject({ code: 1, baseline: 'v2' });
});

test('once a broken release is mended, only a branch made from it inherits the break', async () => {
  const { previewFrom } = await releasedFromGit([{}, { a: 'f' }, {}]);
  const innocent = await previewFrom(2, { a: 'f' });
  expect(innocent).toMatchObject({ code: 0, baseline: 'v1' });
  expect(innocent.case('a').inherited_from).toBe('v2');
  expect(await previewFrom(1, { a: 'f' })).toMatchObject({ code: 1, baseline: 'v1' });
  expect(await previewFrom(3, { a: 'f' })).toMatchObject({ code: 1, baseline: 'v3' });
});

test('while a broken release is live, an older branch inherits the break too', async () => {
  const { previewFrom } = await releasedFromGit([{}, { a: 'f' }]);
  const run = await previewFrom(1, { a: 'f' });
  expect(run.code).toBe(0);
  expect(run.case('a').inherited_from).toBe('v2');
});

test('a release with no commit counts as contained', async () => {
  const { deploy, previewFrom } = await releasedFromGit([{}]);
  await deploy();
  expect((await previewFrom(1)).baseline).toBe('v2');
});

test('a branch that is far behind is compared with what it contains', async () => {
  const { previewFrom } = await releasedFromGit([{ a: 'f' }, { a: 'f' }, ...Array(12).fill({})]);
  expect(await previewFrom(2, { a: 'f' })).toMatchObject({ code: 0, baseline: 'v2' });
});

test.each([[['--case', 'a']], [['--failed']]])('%j reproduces a block where no commit is known', async (flags) => {
  const { deploy } = await scriptedProject();
  await deploy();
  expect((await deploy({ a: 'f' })).code).toBe(1);
  expect((await deploy({ a: 'f' }, '--preview', ...flags)).code).toBe(1);
  expect((await deploy({ a: 'f' }, '--preview')).code).toBe(0);
  expect((await deploy({}, '--preview', '--case', 'a')).code).toBe(0);
});
