import { DEFAULT_CONFIG } from '../../config/settings/settings.js';
import { InvalidInput } from '../../core/errors.js';
import { writeScalar } from './settings-text.js';

/** How one platform starts the gate. The lists are lines of YAML. */
interface Recipe {
  on: string[];
  condition?: string;
  /** The expression that gives the deployed commit. */
  commit: string;
  /** The steps that prepare an agent which runs in the job. */
  install?: string[];
  inputs?: string[];
  env?: string[];
  /** What is left for the user to do. */
  steps?: string[];
}

const ON_DEPLOYMENT: Recipe = {
  on: ['on: deployment_status'],
  condition: "github.event.deployment_status.state == 'success'",
  commit: 'github.event.deployment.sha',
};

const IN_THE_JOB: Recipe = {
  on: ['on:', '  pull_request:', '  push:', '    branches: [main] # the default branch, whose runs are the baseline'],
  commit: 'github.event.pull_request.head.sha || github.sha',
  steps: ["Pass your agent's keys under env in the workflow, and see that it installs what the agent needs."],
};

const SET_PRODUCTION_URL = "Set the repository's variable PRODUCTION_URL to the address of the production service.";

const RECIPES: Record<string, Recipe> = {
  github: ON_DEPLOYMENT,
  vercel: {
    on: ['on:', '  repository_dispatch:', '    types: [vercel.deployment.ready]'],
    commit: 'github.event.client_payload.git.sha',
    env: ['VERCEL_BYPASS: ${{ secrets.VERCEL_AUTOMATION_BYPASS_SECRET }}'],
    steps: [
      'For protected deployments, set the secret VERCEL_AUTOMATION_BYPASS_SECRET, and add x-vercel-protection-bypass: ${VERCEL_BYPASS} to agent.headers.',
    ],
  },
  railway: {
    ...ON_DEPLOYMENT,
    inputs: ['environments: "* / production"'],
    env: ['DEPLOYMENT_URL: ${{ vars.PRODUCTION_URL }} # the event names only the dashboard'],
    steps: [SET_PRODUCTION_URL],
  },
  render: ON_DEPLOYMENT,
  heroku: {
    ...ON_DEPLOYMENT,
    inputs: ['release-environments: ${{ vars.PRODUCTION_APP }}'],
    steps: ["Set the repository's variable PRODUCTION_APP to the name of the production app."],
  },
  netlify: {
    on: ['on:', '  status: # deploy previews', '  push: # production', '    branches: [main]'],
    condition:
      "github.event_name == 'push' || (github.event.state == 'success' && contains(github.event.context, 'netlify'))",
    commit: 'github.event.sha || github.sha',
    inputs: ["url: ${{ github.event_name == 'push' && vars.PRODUCTION_URL || '' }}"],
    steps: [SET_PRODUCTION_URL, 'Set agent.version, so that the run for a push waits until Netlify has published it.'],
  },
};

interface Pipeline {
  /** From the repository's root. */
  folder: string;
  /** `name` tells it from another agent's; `config` is relative to the root; `secrets` are what the settings read. */
  write(name: string, config: string, secrets: string[]): string;
  steps(file: string): string[];
}

/** `install` is given for an agent that runs in the job, and so has no deployment. */
export function choosePipeline(platform = 'github', install?: string[]): Pipeline {
  if (platform === 'gitlab') {
    const task = install ? "install your agent's packages in it" : 'have the deploy job pass on DEPLOYMENT_URL';
    const steps = (file: string): string[] => [
      `Include ${file} in .gitlab-ci.yml, ${task}, and let job tokens push.`,
      'Turn on merge request pipelines with workflow: rules in .gitlab-ci.yml itself, since rules in an included file do not.',
    ];
    return { folder: '.gitlab', write: (name, config) => writeGitLabJob(name, config, !install), steps };
  }
  if (!Object.hasOwn(RECIPES, platform)) {
    const known = [...Object.keys(RECIPES), 'gitlab'].join(', ');
    throw new InvalidInput(`There is no recipe for the platform "${platform}". Use one of: ${known}.`);
  }
  if (install && platform !== 'github') {
    throw new InvalidInput(`The agent runs in the job and not on ${platform}, so leave out --platform.`);
  }
  const recipe = install ? { ...IN_THE_JOB, install } : (RECIPES[platform] as Recipe);
  return {
    folder: '.github/workflows',
    write: (...args) => writeWorkflow(recipe, ...args),
    steps: () => recipe.steps ?? [],
  };
}

const fromSecrets = (name: string): string => `${name}: \${{ secrets.${name} }}`;
const under = (key: string, lines: string[]): string[] =>
  lines.length > 0 ? [`${key}:`, ...lines.map((line) => `  ${line}`)] : [];

function writeWorkflow(recipe: Recipe, name: string, config: string, secrets: string[]): string {
  const inputs = [...(config === DEFAULT_CONFIG ? [] : [`config: ${writeScalar(config)}`]), ...(recipe.inputs ?? [])];
  const own = recipe.env ?? [];
  const env = [...own, ...secrets.filter((one) => !own.some((line) => line.startsWith(`${one}:`))).map(fromSecrets)];
  const hint = ['# Pass each secret that the settings read:', '# env:', `#   ${fromSecrets('OPENAI_API_KEY')}`];
  const prepare = recipe.install
    ? ['    persist-credentials: false # keeps the token from your code', ...recipe.install]
    : [];
  return `name: ${name}

${recipe.on.join('\n')}

permissions:
  contents: write # the history, kept on the ref refs/agent-gate/history
  statuses: write # the commit status, which is the one to require
  checks: write # the check run
  pull-requests: write # the comment

jobs:
  gate:
${recipe.condition ? `    if: ${recipe.condition}\n` : ''}    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: \${{ ${recipe.commit} }} # ${recipe.install ? 'the commit under test' : 'the cases as they were deployed'}
          fetch-depth: 0 # lets the audit log name who changed a case
${prepare.map((line) => `      ${line}\n`).join('')}      # Replace OWNER with the account that holds your copy of agent-gate.
      - uses: OWNER/agent-gate@main
${[...under('with', inputs), ...(env.length > 0 ? under('env', env) : hint)].map((line) => `        ${line}\n`).join('')}`;
}

function writeGitLabJob(name: string, config: string, isDeployed: boolean): string {
  // A pipeline whose only jobs are in the stage .post does not run.
  const place = isDeployed ? 'deploy\n  needs: [deploy] # the job that deploys, and passes on DEPLOYMENT_URL' : 'test';
  return `${name}:
  stage: ${place}
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    AGENT_GATE_CONFIG: ${writeScalar(config.replaceAll('$', () => '$$'))}
  before_script:
    # Replace OWNER with the account that holds your copy of agent-gate.
    - git clone --depth 1 https://github.com/OWNER/agent-gate.git /tmp/agent-gate
  script:
    - >-
      node /tmp/agent-gate/dist/cli/index.js run --config "$AGENT_GATE_CONFIG"
      ${isDeployed ? '--url "$DEPLOYMENT_URL" ' : ''}--commit "$CI_COMMIT_SHA" --history git
      --junit agent-gate.xml --html agent-gate.html
  artifacts:
    when: always
    paths: [agent-gate.html]
    reports:
      junit: agent-gate.xml
`;
}
