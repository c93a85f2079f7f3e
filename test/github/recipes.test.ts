import { exec, execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BUNDLED_CLI, createHostedProject, payloadOf, REGRESSED } from '../rig/action.js';
import { gitEnv } from '../rig/git.js';
import { TOKENS } from '../rig/github.js';
import { PLATFORMS, readRecipe, writeRecipe } from '../rig/platforms.js';
import { createProject } from '../rig/project.js';

const hosted = () => createHostedProject({ settings: { gate: { confirm_new: false } } });

/** The recipes keep to the part of GitHub's expressions that reads the same in JavaScript. `npm run act` has the rest. */
function evaluate(expression, github, vars) {
  const contains = (text, part) => text.includes(part);
  return new Function('github', 'vars', 'secrets', 'contains', `return ${expression}`)(github, vars, {}, contains);
}

/** Runs the workflow's job as GitHub would for this event. Undefined when it would not start. */
function runWorkflow(project, workflow, { event, payload, vars = {}, sha = project.tip() }) {
  const github = { event_name: event, event: payloadOf(event, sha, payload), sha: project.tip() };
  const { on, jobs } = parse(workflow);
  const fill = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        `${value}`.replace(/\$\{\{(.*)\}\}/, (_, expression) => evaluate(expression, github, vars) ?? ''),
      ]),
    );
  const listens = on === event || (event in Object(on) && (on[event]?.types?.includes(github.event.action) ?? true));
  if (!listens || !evaluate(jobs.gate.if ?? 'true', github, vars)) return undefined;
  const [checkout, step] = jobs.gate.steps;
  const env = { GITHUB_SHA: github.sha, ...fill(step.env) };
  return project.run(event, { sha, payload, checkout: fill(checkout.with).ref, inputs: fill(step.with), env });
}

test.each([...Object.keys(PLATFORMS), 'gitlab'])('init writes the documented recipe for %s', async (platform) => {
  expect(parse(await writeRecipe(platform))).toEqual(parse(readRecipe(platform)));
});

test.each(Object.keys(PLATFORMS))('the recipe for %s blocks the second release when it breaks a case', async (name) => {
  const project = await hosted();
  const deploy = async (answers) =>
    runWorkflow(project, readRecipe(name), await PLATFORMS[name]((await project.agent(answers)).url));
  expect(await deploy()).toMatchObject({ code: 0, record: { kind: 'release', warnings: [] } });
  const commit = project.remote.commit({ prompt: 'worse' });
  expect(await deploy(REGRESSED)).toMatchObject({ code: 1, record: { kind: 'release', baseline: 'v1', commit } });
  expect(project.github.checks().at(-1)).toMatchObject({
    name: 'agent-gate report (support, release)',
    head_sha: commit,
    conclusion: 'failure',
    output: { title: expect.stringMatching(/^Blocked: .* · v2: 2\/3 · v1: 3\/3$/) },
  });
});

test("Netlify's recipe compares a deploy preview with the release, and starts for no other status", async () => {
  const project = await hosted();
  const send = (job) => runWorkflow(project, readRecipe('netlify'), job);
  const production = await PLATFORMS.netlify((await project.agent()).url);
  await send(production);
  const { sha, number } = await project.propose('worse');
  const payload = { target_url: (await project.agent(REGRESSED)).url };
  const status = { ...production, event: 'status', sha, payload };

  expect(await send(status)).toMatchObject({ code: 1, record: { kind: 'preview', commit: sha, baseline: 'v1' } });
  expect(await project.github.comments(number)).toMatchObject([{ body: expect.stringContaining('Blocked') }]);
  expect(send({ ...status, payload: { ...payload, context: 'ci/circleci: test' } })).toBeUndefined();
});

test("Railway's recipe does not take production's answers for a pull request's", async () => {
  const project = await hosted();
  const { url, requests } = await project.agent();
  const job = await PLATFORMS.railway(url);
  job.payload.deployment_status.environment = 'shop / shop-pr-12';
  expect(await runWorkflow(project, readRecipe('railway'), job)).toMatchObject({ outputs: { verdict: 'skipped' } });
  expect(requests).toEqual([]);
});

test('the recipe for monitoring fails when the live version changes, with a headline for its alert', async () => {
  const project = await hosted();
  const [, recipe] = /^## Monitoring$.*?^```yaml\n(.*?)^```/ms.exec(readFileSync('docs/workflows.md', 'utf8'));
  const monitor = async (answers) =>
    runWorkflow(project, recipe, { event: 'schedule', vars: { PRODUCTION_URL: (await project.agent(answers)).url } });
  await project.deploy();
  expect(await monitor()).toMatchObject({ code: 0, record: { kind: 'monitor', version: 'v1' } });
  expect(await monitor(REGRESSED)).toMatchObject({
    code: 1,
    outputs: { headline: expect.stringMatching(/^v1 has changed since its release/) },
  });
});

test("GitLab's recipe records the default branch, and fails a merge request in JUnit", async () => {
  const { remote, origin, agent, tip } = await hosted();
  const { script, variables, artifacts } = parse(readRecipe('gitlab'))['agent-gate'];
  async function runJob(commit, answers, more) {
    const cwd = remote.clone({
      ref: commit,
      url: origin.url.replace('//', `//gitlab-ci-token:${TOKENS.workflow}@`),
    }).folder;
    const predefined = { CI: 'true', GITLAB_CI: 'true', CI_COMMIT_SHA: commit, CI_DEFAULT_BRANCH: 'main', ...more };
    const env = { ...gitEnv, ...predefined, ...variables, DEPLOYMENT_URL: (await agent(answers)).url };
    const command = script.join('\n').replace('/tmp/agent-gate/dist/cli/index.js', BUNDLED_CLI);
    const code = await new Promise((resolve) => exec(command, { cwd, env }, (error) => resolve(error?.code ?? 0)));
    return { code, junit: readFileSync(join(cwd, artifacts.reports.junit), 'utf8') };
  }
  expect(await runJob(tip(), {}, { CI_COMMIT_BRANCH: 'main' })).toMatchObject({ code: 0 });
  const commit = remote.commit({ prompt: 'worse' }, { branch: 'worse' });
  const { code, junit } = await runJob(commit, REGRESSED, { CI_MERGE_REQUEST_ID: '90210', CI_MERGE_REQUEST_IID: '7' });
  expect(code).toBe(1);
  expect(junit).toMatch(/failures="1".*value="v2-pr7".*name="baseline" value="v1"/s);
});

test('init in two folders gives each agent a name and a workflow, once', () => {
  const project = createProject({ files: { '.git/HEAD': '' } });
  function init(folder) {
    const cwd = join(project.folder, folder);
    mkdirSync(cwd, { recursive: true });
    return JSON.parse(execFileSync(process.execPath, [BUNDLED_CLI, 'init', '--json'], { cwd, encoding: 'utf8' }));
  }
  const agents = { 'support/agent': 'agent-gate', 'sales/agent': 'agent-gate-sales-agent' };
  for (const [folder, workflow] of Object.entries(agents)) {
    init(folder);
    expect(parse(project.read(`${folder}/agent-gate.yml`)).agent.name).toBe(folder.replace('/', '-'));
    const { name, jobs } = parse(project.read(`.github/workflows/${workflow}.yml`));
    expect([name, jobs.gate.steps.at(-1).with.config]).toEqual([workflow, `${folder}/agent-gate.yml`]);
  }
  for (const folder of Object.keys(agents)) expect(init(folder)).toMatchObject({ wrote: [] });
});

test('a platform without a recipe is refused, with those that have one', async () => {
  const { code, stderr } = await createProject().cli('init', '--platform', 'fly');
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/Use one of: github, vercel.*gitlab/) });
});
