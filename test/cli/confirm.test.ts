import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { main } from '../../src/cli/main.js';
import { useQuickGate } from '../rig/folder.js';
import { createRemote, gitEnv } from '../rig/git.js';
import { startAgent } from '../rig/servers.js';

useQuickGate();

test.each([
  ['a yes', { typed: 'y\n' }, { isAsked: true, code: 0 }],
  ['a bare Enter', { typed: '\n' }, { isAsked: true, code: 2 }],
  ['the end of input', { typed: '' }, { isAsked: true, code: 2 }],
  ['a script', { isTTY: false }, { isAsked: false, code: 0 }],
  ['a CI job with a terminal', { env: { CI: 'true' } }, { isAsked: false, code: 0 }],
  ['--preview', { flags: ['--preview'] }, { isAsked: false, code: 0 }],
  ['--release', { flags: ['--release'] }, { isAsked: false, code: 0 }],
])("run --history git before replacing the team's baseline: %s", async (_, session, expected) => {
  const agent = await startAgent(() => 'right');
  const remote = createRemote({
    'agent-gate.yml': { agent: { url: agent.url } },
    'agent-tests/cases.yml': [{ input: 'a', must_contain: 'right' }],
  });
  const cwd = remote.clone().folder;
  async function run({ typed = '', isTTY = true, env = {}, flags = [] }) {
    let printed = '';
    const output = { isTTY, write: (text) => (printed += text) };
    const stdin = Object.assign(Readable.from([typed]), { isTTY });
    const { signal } = new AbortController();
    const terminal = { cwd, env: { ...gitEnv, ...env }, stdin, stdout: output, stderr: output, signal };
    const code = await main(['run', '--history', 'git', ...flags], terminal);
    return { code, isAsked: printed.includes("replaces v1 as the team's baseline") };
  }
  expect(await run({})).toEqual({ code: 0, isAsked: false });
  agent.requests.length = 0;
  expect(await run(session)).toEqual(expected);
  expect(agent.requests.length > 0).toBe(expected.code === 0);
});
