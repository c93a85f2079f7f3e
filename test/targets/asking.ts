import { createProject } from '../rig/project.js';
import { serve } from '../rig/servers.js';

/** Runs one case against an agent that answers with `handle`, and returns its result beside the run and the requests. */
export async function askOne(handle, { agent = {}, testCase = {}, env, ...settings } = {}) {
  const { url, requests } = await serve(handle);
  const project = createProject({
    settings: { agent: { url, ...(agent.protocol && { model: 'a-model' }), ...agent }, ...settings },
    cases: [{ ...(!testCase.turns && { input: 'Hello?' }), must_not_contain: 'guarantee', ...testCase }],
    env,
  });
  const run = await project.run('--preview');
  return { run, result: run.cases?.[0], requests, project, url };
}

export const manyCases = (count, checks = { must_contain: 'fine' }) =>
  Array.from({ length: count }, (_, index) => ({ id: `case-${index}`, input: `Question ${index}`, ...checks }));
