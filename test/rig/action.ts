import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './folder.js';
import { createRemote, gitEnv } from './git.js';
import { REPOSITORY, startGitHub, TOKENS } from './github.js';
import { inProject, manifest, startStep } from './runner.js';
import { startAgent } from './servers.js';

export { BUNDLE, BUNDLED_CLI, inProject, manifest } from './runner.js';

export const CASES = `- id: returns
  input: returns?
  must_contain: 14 days
- id: shipping
  input: shipping?
  must_contain: free
- id: hours
  input: hours?
  must_contain: 9 to 5
`;
const GOOD_ANSWERS = { 'returns?': 'Within 14 days.', 'shipping?': 'It is free.', 'hours?': 'From 9 to 5.' };
export const REGRESSED = { 'shipping?': 'It costs 5 euros.' };

function merged(base, changes) {
  const isRecord = (value) => value?.constructor === Object;
  if (!isRecord(base) || !isRecord(changes)) return changes;
  return {
    ...base,
    ...Object.fromEntries(Object.entries(changes).map(([key, value]) => [key, merged(base[key], value)])),
  };
}

/** The event's payload from `fixtures/events`, about the commit `sha`. */
export function payloadOf(event, sha, changes = {}) {
  const fixture = readFileSync(inProject(`fixtures/events/${event.replace('_target', '')}.json`), 'utf8');
  return merged(JSON.parse(fixture.replaceAll('1'.repeat(40), sha)), changes);
}

/** A repository on the GitHub stand-in, with a git remote, in which the Action runs. `bundle: true` on a job runs the built one. */
export async function createHostedProject({
  settings = {},
  cases = CASES,
  files = {},
  remote = createRemote({
    'agent-gate.yml': merged({ agent: { name: 'support', url: '${DEPLOYMENT_URL}/chat' } }, settings),
    'agent-tests/cases.yml': cases,
    ...files,
  }),
} = {}) {
  const github = await startGitHub(remote);
  const origin = await remote.serve({
    token: TOKENS.workflow,
    readOnlyToken: TOKENS.readOnly,
    intercept: (_, response) => origin.intercept?.(response),
  });
  const tip = () => remote.git('rev-parse', 'main');
  let runs = 0;
  let deployments = 0;

  /** Starts one job in a fresh, shallow checkout. `finished` gives what it left behind. */
  function start(event, options = {}) {
    const { sha = tip(), checkout = sha, payload, inputs = {}, token = TOKENS.workflow, defaults = true } = options;
    const workspace = remote.clone({ ref: checkout, depth: 1, url: origin.url }).folder;
    const temp = scratchFolder({ 'event.json': JSON.stringify(payloadOf(event, sha, payload)) });
    const declared = Object.entries(defaults ? manifest.inputs : {}).map(([name, input]) => [
      name,
      input.default ?? '',
    ]);
    const given = { ...Object.fromEntries(declared), 'github-token': token, ...inputs };
    const env = {
      ...gitEnv,
      ...Object.fromEntries(Object.entries(given).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, `${value}`])),
      CI: 'true',
      GITHUB_ACTIONS: 'true',
      GITHUB_ACTOR: 'developer',
      GITHUB_API_URL: github.url,
      GITHUB_SERVER_URL: new URL(origin.url).origin,
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: join(temp, 'event.json'),
      GITHUB_REF: 'refs/heads/main',
      GITHUB_SHA: checkout,
      GITHUB_RUN_ID: `${100 + ++runs}`,
      GITHUB_WORKSPACE: workspace,
      RUNNER_TEMP: temp,
      TMPDIR: temp,
      ...options.env,
    };
    const before = github.requests.length;
    const { finished, ...step } = startStep(env, options);
    const describe = (result) => ({
      ...result,
      record: result.outputs['json-report'] && JSON.parse(readFileSync(result.outputs['json-report'], 'utf8')),
      requests: github.requests.slice(before),
      temp,
      workspace,
    });
    return { ...step, finished: finished.then(describe) };
  }

  /** A version of the agent: right about everything but `answers`, or answering with a function. */
  const agent = (answers = {}) =>
    startAgent(typeof answers === 'function' ? answers : (input) => ({ ...GOOD_ANSWERS, ...answers })[input]);

  /** Deploys a version, and returns the options for the job that its `deployment_status` starts. */
  async function deployment({ answers, environment = 'production', ...options } = {}) {
    const live = await agent(answers);
    const created_at = new Date().toISOString();
    const payload = {
      deployment: { id: 9000 + ++deployments, environment, created_at },
      deployment_status: { environment, environment_url: live.url },
    };
    return {
      ...options,
      payload: merged(payload, options.payload ?? {}),
      env: { GITHUB_REF: '', ...options.env },
      live,
    };
  }

  const run = (event, options) => start(event, options).finished;

  async function deploy(options) {
    const job = await deployment(options);
    return {
      ...(await run('deployment_status', job)),
      asked: job.live.requests,
      rerun: () => run('deployment_status', job),
    };
  }

  /** A job in which an earlier step has deployed a version, and hands over its address. */
  async function step(event, { answers, ...options } = {}) {
    const live = await agent(answers);
    return {
      ...(await run(event, { ...options, inputs: { url: live.url, ...options.inputs } })),
      asked: live.requests,
    };
  }

  /** Pushes a commit to `branch` and opens a pull request for it. */
  async function propose(branch, { files: changed = { [`${branch}.txt`]: branch }, author } = {}) {
    const sha = remote.commit(changed, { branch });
    return { sha, number: await github.openPull(branch, author) };
  }

  /** The job for a pull request's head. */
  function review(number, { event = 'pull_request', ...options } = {}) {
    const pull = github.pull(number);
    const payload = merged({ number, pull_request: pull }, options.payload ?? {});
    return step(event, {
      sha: pull.head.sha,
      ...options,
      payload,
      env: { GITHUB_REF: `refs/pull/${number}/merge`, ...options.env },
    });
  }

  return { remote, origin, github, tip, agent, start, run, deployment, deploy, step, propose, review };
}
