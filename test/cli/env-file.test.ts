import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

async function createWithKey(files, env = {}) {
  const agent = await startAgent((_, { headers }) => `right, ${headers['x-api-key']}`);
  const settings = { agent: { url: agent.url, headers: { 'x-api-key': '${SHOP_KEY}' } } };
  const project = createProject({ settings, cases: [{ input: 'a', must_contain: 'right' }], files, env });
  return { ...project, lastKey: () => agent.requests.at(-1)?.headers['x-api-key'] };
}

test.each([
  ['plain', 'SHOP_KEY=sk-from-the-file'],
  ['from Notepad', '\ufeffSHOP_KEY=sk-from-the-file\r\nOTHER=1\r\n'],
  ['for a shell', '# Keys\nexport SHOP_KEY="sk-from-the-file" # staging\n'],
  ['with stray spaces', 'OTHER=1\n \n# Keys\n  SHOP_KEY = sk-from-the-file \n'],
])('a file written %s fills the settings, and its secret is masked', async (_, text) => {
  const { cli, lastKey } = await createWithKey({ '.env': text });
  const { code, output } = await cli('run', '--env-file', '.env');
  expect([code, lastKey()]).toEqual([0, 'sk-from-the-file']);
  expect(output).toContain('right, ***');
});

test('the environment wins, then the last file, and no file is read unasked', async () => {
  const files = { '.env': 'SHOP_KEY=first', '.env.local': 'SHOP_KEY=second' };
  const [plain, exported] = [await createWithKey(files), await createWithKey(files, { SHOP_KEY: 'exported' })];
  expect((await plain.cli('run')).code).toBe(2);
  for (const { cli } of [plain, exported]) await cli('run', '--env-file', '.env', '--env-file=.env.local');
  expect([plain.lastKey(), exported.lastKey()]).toEqual(['second', 'exported']);
});

test('a file that PowerShell saved as UTF-16 is refused with the fix', async () => {
  const { cli } = await createWithKey({ '.env': Buffer.from('\ufeffSHOP_KEY=sk-from-the-file', 'utf16le') });
  expect(await cli('run', '--env-file', '.env')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('.env: This file is not UTF-8'),
  });
});
