import { readFileSync } from 'node:fs';
import { inProject } from './action.js';
import { createProject } from './project.js';
import { serve } from './servers.js';

let deployments = 0;

function deploymentStatus(environment, environment_url, login) {
  const creator = { login, type: 'Bot' };
  const created_at = new Date().toISOString();
  const deployment = { id: 7000 + ++deployments, environment, production_environment: false, created_at, creator };
  const payload = { deployment, deployment_status: { environment, environment_url, creator } };
  return { event: 'deployment_status', payload };
}

/** For each recipe: the event that announces a production deployment at `url`, and the variables that its user sets. */
export const PLATFORMS = {
  github: async (url) => deploymentStatus('prod', url, 'deployer[bot]'),
  vercel: async (url) => ({
    event: 'repository_dispatch',
    payload: {
      action: 'vercel.deployment.ready',
      client_payload: { id: `dpl_${++deployments}`, url, state: { type: 'ready' } },
    },
  }),
  async railway(url) {
    const dashboard = `${(await serve(() => ({}))).url}/project/7f3a?environmentId=9c1d`;
    return { ...deploymentStatus('shop / production', dashboard, 'railway-app[bot]'), vars: { PRODUCTION_URL: url } };
  },
  render: async (url) => deploymentStatus('main - shop', url, 'render[bot]'),
  heroku: async (url) => ({
    ...deploymentStatus('shop-api', `${url}/`, 'heroku[bot]'),
    vars: { PRODUCTION_APP: 'shop-api' },
  }),
  netlify: async (url) => ({ event: 'push', vars: { PRODUCTION_URL: url } }),
};

/** The workflow that `init` writes. */
export async function writeRecipe(platform) {
  const project = createProject();
  const { wrote } = await project.json('init', '--platform', platform);
  return project.read(wrote.find((file) => file.startsWith('.git') && file.endsWith('.yml')));
}

/** The workflow that the docs give for a platform. */
export function readRecipe(platform) {
  const sections = readFileSync(inProject('docs/workflows.md'), 'utf8').split(/^## /m);
  const section = sections.find((text) => text.includes(`init --platform ${platform}\``));
  return /^```yaml\n(.*?)^```/ms.exec(section)[1];
}
