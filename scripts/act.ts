// Started by act.sh.
import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createHostedProject, inProject, payloadOf, REGRESSED } from '../test/rig/action.js';
import { scratchFolder } from '../test/rig/folder.js';
import { gitEnv } from '../test/rig/git.js';
import { REPOSITORY, TOKENS } from '../test/rig/github.js';

if (
  Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
) {
  throw new Error('act must not reach a network. Start this with "npm run act".');
}

const WORKFLOW = '.github/workflows/agent-gate.yml';
const pages = [
  'README.md',
  ...readdirSync(inProject('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const workflows = pages.flatMap((page) =>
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
  for (const part of ['action.yml', 'dist/action/index.js']) cpSync(inProject(part), join(cwd, 'gate', part));
  expect(await run('actionlint', [], { cwd })).toEqual({ code: 0, output: '' });
});

test("the README's workflow, unchanged, passes a release and blocks a regression under act", async () => {
  const { text } = workflows.find(({ page, file }) => page === 'README.md' && file === WORKFLOW);
  const { remote, origin, github, tip, deployment, propose } = await createHostedProject({
    files: { [WORKFLOW]: text },
  });
  const action = scratchFolder();
  for (const part of ['action.yml', 'dist/action']) cpSync(inProject(part), join(action, part), { recursive: true });

  async function act(sha, options) {
    const { payload } = await deployment(options);
    const home = scratchFolder({ 'event.json': JSON.stringify(payloadOf('deployment_status', sha, payload)) });
    const args = [
      ['deployment_status', '--eventpath', join(home, 'event.json'), '--platform', 'ubuntu-latest=-self-hosted'],
      ['--local-repository', `OWNER/agent-gate@main=${action}`, '--action-offline-mode', '--no-cache-server'],
      ['--cache-server-addr', '127.0.0.1', '--artifact-server-addr', '127.0.0.1', '--container-daemon-socket', '-'],
      ['--secret', `GITHUB_TOKEN=${TOKENS.workflow}`, '--env', `GITHUB_REPOSITORY=${REPOSITORY}`],
      ['--env', `GITHUB_API_URL=${github.url}`],
    ].flat();
    const env = { ...gitEnv, HOME: home, ACT_DISABLE_VERSION_CHECK: '1', DOCKER_HOST: `unix://${home}/none.sock` };
    return run('act', args, { cwd: remote.clone({ ref: sha, url: origin.url }).folder, env });
  }

  const release = await act(tip());
  expect(release.code, release.output).toBe(0);
  const { sha, number } = await propose('cheaper');
  const preview = await act(sha, { environment: 'Preview', answers: REGRESSED });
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
