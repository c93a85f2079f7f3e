// Started by act.sh.
import { execFile } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BUNDLE, createHostedProject, inProject, payloadOf, REGRESSED } from '../test/rig/action.js';
import { scratchFolder } from '../test/rig/folder.js';
import { gitEnv } from '../test/rig/git.js';
import { REPOSITORY, TOKENS } from '../test/rig/github.js';
import { PAGES } from '../test/rig/manual.js';
import { PLATFORMS, writeRecipe } from '../test/rig/platforms.js';

if (
  Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
) {
  throw new Error('act must not reach a network. Start this with "npm run act".');
}

const WORKFLOW = '.github/workflows/agent-gate.yml';
const workflows = PAGES.flatMap((page) =>
  [...readFileSync(inProject(page), 'utf8').matchAll(/^```yaml\n(# (\.github\/workflows\/\S+)\n[\s\S]*?)^```/gm)].map(
    ([, text, file]) => ({ page, file, text }),
  ),
);

const run = (command, args, options) =>
  new Promise((resolve) => {
    execFile(command, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, output: stdout + stderr }),
    );
  });

test.each(workflows)('$page: $file passes actionlint', async ({ file, text }) => {
  // As a local action, so that its inputs and outputs are checked too.
  const local = text.replaceAll('OWNER/agent-gate@main', './gate');
  const cwd = scratchFolder({ [file]: text, '.github/workflows/local.yml': local, '.git/HEAD': '' });
  for (const part of ['action.yml', 'dist/action'])
    cpSync(inProject(part), join(cwd, 'gate', part), { recursive: true });
  expect(await run('actionlint', [], { cwd })).toEqual({ code: 0, output: '' });
});

/** A repository with the workflow in it, and `act(sha, { event, payload, vars })` to send it an event. */
async function hostWorkflow(text) {
  const project = await createHostedProject({ files: { [WORKFLOW]: text } });
  const { remote, origin, github } = project;
  const action = scratchFolder();
  cpSync(inProject('action.yml'), join(action, 'action.yml'));
  cpSync(dirname(dirname(BUNDLE)), join(action, 'dist'), { recursive: true });

  function act(sha, { event = 'deployment_status', payload, vars = {} }) {
    const home = scratchFolder({ 'event.json': JSON.stringify(payloadOf(event, sha, payload)) });
    const args = [
      [event, '--eventpath', join(home, 'event.json'), '--platform', 'ubuntu-latest=-self-hosted'],
      ['--local-repository', `OWNER/agent-gate@main=${action}`, '--action-offline-mode', '--no-cache-server'],
      ['--local-repository', `actions/checkout@v5=${standInForCheckout(remote, origin)}`],
      ['--cache-server-addr', '127.0.0.1', '--artifact-server-addr', '127.0.0.1', '--container-daemon-socket', '-'],
      ['--secret', `GITHUB_TOKEN=${TOKENS.workflow}`, '--env', `GITHUB_REPOSITORY=${REPOSITORY}`],
      ['--env', `GITHUB_API_URL=${github.url}`],
      ...Object.entries(vars).map(([name, value]) => ['--var', `${name}=${value}`]),
    ].flat();
    const env = { ...gitEnv, HOME: home, ACT_DISABLE_VERSION_CHECK: '1', DOCKER_HOST: `unix://${home}/none.sock` };
    return run('act', args, { cwd: remote.clone({ ref: sha, url: origin.url }).folder, env });
  }
  return { ...project, act };
}

/** act copies the work tree for a plain checkout, and would download the real action for one that names a `ref`. */
function standInForCheckout(remote, origin) {
  const script = `git clone -q "${remote.path}" . && git checkout -q --detach "$REF" && git remote set-url origin "${origin.url}"`;
  const steps = [{ shell: 'bash', env: { REF: '${{ inputs.ref }}' }, run: script }];
  const inputs = { ref: { description: 'ref' }, 'fetch-depth': { description: 'ignored' } };
  return scratchFolder({ 'action.yml': { name: 'checkout', inputs, runs: { using: 'composite', steps } } });
}

test("the README's workflow, unchanged, passes a release and blocks a regression under act", async () => {
  const { text } = workflows.find(({ page, file }) => page === 'README.md' && file === WORKFLOW);
  const { github, tip, deployment, propose, act } = await hostWorkflow(text);
  const release = await act(tip(), await deployment());
  expect(release.code, release.output).toBe(0);
  const { sha, number } = await propose('cheaper');
  const preview = await act(sha, await deployment({ environment: 'Preview', answers: REGRESSED }));
  expect(preview.code, preview.output).toBe(1);
  expect(github.checks(), preview.output).toMatchObject([
    { conclusion: 'success', output: { title: expect.stringMatching(/^Passed.* · v1: 3\/3$/) } },
    {
      conclusion: 'failure',
      output: { title: expect.stringMatching(`^Blocked: .* · v2-pr${number}: 2/3 · v1: 3/3$`) },
    },
  ]);
  expect(await github.comments(number)).toMatchObject([{ body: expect.stringContaining('Blocked') }]);
});

test.each(Object.keys(PLATFORMS))("init's workflow for %s blocks a bad release under act", async (platform) => {
  const { remote, github, tip, agent, act } = await hostWorkflow(await writeRecipe(platform));
  const first = await act(tip(), await PLATFORMS[platform]((await agent()).url));
  expect(first.code, first.output).toBe(0);
  const second = await act(remote.commit({ prompt: 'worse' }), await PLATFORMS[platform]((await agent(REGRESSED)).url));
  expect(second.code, second.output).toBe(1);
  expect(github.statuses().at(-1)).toMatchObject({ context: 'agent-gate (support, release)', state: 'failure' });
  const name = 'agent-gate report (support, release)';
  expect(github.checks(), second.output).toMatchObject([
    { name, conclusion: 'success' },
    { name, conclusion: 'failure', output: { title: expect.stringMatching(/^Blocked/) } },
  ]);
});
