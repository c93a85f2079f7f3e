import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';

const REPLIES = {
  p: { answer: 'right', tools: [] },
  f: { answer: 'wrong', tools: [] },
  x: { answer: 'right', tools: [{ name: 'delete_account', args: {} }] },
};

/** `deploy('fx')` has case `a` fail once and then call the forbidden tool. The last letter repeats. */
async function guardedProject(extra) {
  let letters = [];
  const agent = await startAgent((id) => REPLIES[id !== 'a' ? 'p' : letters.length > 1 ? letters.shift() : letters[0]]);
  const { run } = createProject({
    settings: { agent: { url: agent.url, reply: { tools: '$.tools' } }, gate: { forbidden_tools: ['delete_*'] } },
    cases: casesNamed(['a', 'b'], { a: extra }),
  });
  return (script, ...flags) => {
    letters = [...script];
    return run(...flags);
  };
}

test('known_failure does not excuse a forbidden call', async () => {
  const deploy = await guardedProject({ known_failure: 'Ticket 7' });
  expect(await deploy('x')).toMatchObject({ code: 1, causes: ['forbidden_tool'] });
});

test('a preview is blocked for a forbidden call that the live release makes too', async () => {
  const deploy = await guardedProject();
  await deploy('p');
  await deploy('x');
  expect(await deploy('x', '--preview')).toMatchObject({ code: 1, causes: ['forbidden_tool', 'regression'] });
});

test.each([
  ['p', 'xp', { change: 'regressed', attempts: 1 }],
  ['p', 'fxp', { change: 'regressed', attempts: 3 }],
  ['f', 'pxp', { change: 'flaky', attempts: 2 }],
])(
  'after %s, attempts %s end with the round of the forbidden call, and fail the case',
  async (before, letters, expected) => {
    const deploy = await guardedProject();
    await deploy(before);
    const run = await deploy(letters);
    expect(run.code).toBe(1);
    expect(run.cases[0]).toMatchObject({ ...expected, status: 'failed', tools_called: [{ name: 'delete_account' }] });
  },
);

test('forbidden_tools alone warns when no reply shows any call', async () => {
  const deploy = await guardedProject();
  expect((await deploy('p')).warnings).toEqual([expect.stringContaining('may be blind')]);
});
