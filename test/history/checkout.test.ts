import { userInfo } from 'node:os';
import { expect, test } from 'vitest';
import { openCheckout } from '../../src/io/git/checkout.js';
import { scratchFolder } from '../rig/folder.js';
import { createRemote, createRepository, gitEnv } from '../rig/git.js';

const at = ({ folder }) => openCheckout(folder, gitEnv);

test('a full clone tells what a commit contains, and a shallow one only what it can see', async () => {
  const remote = createRemote();
  const [first, second, third] = ['1', '2', '3'].map((text) => remote.commit({ file: text }));
  const side = remote.commit({ file: 'side' }, { branch: 'side', from: first });
  const shallow = remote.clone({ depth: 2 });
  shallow.git('fetch', '--quiet', '--depth=1', 'origin', first, side);
  const full = remote.clone();
  for (const [commit, ancestor, inFull, inShallow] of [
    [third, third, true, true],
    [third, second, true, true],
    [third, first, true, undefined],
    [second, third, false, false],
    [third, side, false, undefined],
    [third, 'f'.repeat(40), undefined, undefined],
    ['--help', third, undefined, undefined],
    [third, '--all', undefined, undefined],
  ]) {
    const answers = [await at(full).contains(commit, ancestor), await at(shallow).contains(commit, ancestor)];
    expect(answers, `${commit} ${ancestor}`).toEqual([inFull, inShallow]);
  }
});

test('head and user come from the checkout', async () => {
  const repository = createRepository();
  expect(await at(repository).head()).toBeUndefined();
  const commit = repository.commit();
  repository.git('config', 'user.name', 'مُراجِع');
  expect([await at(repository).head(), await at(repository).user()]).toEqual([commit, 'مُراجِع']);
});

test.each([
  ['outside git', gitEnv],
  ['without git', { PATH: import.meta.dirname }],
])('%s there is no commit, and the user is the system user', async (_, env) => {
  const checkout = openCheckout(scratchFolder(), env);
  const answers = [await checkout.head(), await checkout.contains('a', 'b'), await checkout.user()];
  expect(answers).toEqual([undefined, undefined, userInfo().username]);
});
