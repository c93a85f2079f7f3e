import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createProject } from '../../rig/project.js';

const { VISION_PYTHON } = process.env;
const locate = (name) => join(import.meta.dirname, name);

async function startModel() {
  const env = { ...process.env, HF_HUB_DISABLE_TELEMETRY: '1' };
  const server = spawn(VISION_PYTHON, [locate('server.py')], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void server.kill());
  const [port] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit').then(() => [])]);
  if (!port) throw new Error('The model did not start.');
  return `http://127.0.0.1:${Number(port)}`;
}

test('cases about pictures pass, and a release that loses the pictures is blocked', async () => {
  const url = await startModel();
  const agent = { protocol: 'openai-chat', url: '${DEPLOYMENT_URL}', model: 'SmolVLM-256M-Instruct', timeout: '5m' };
  const project = createProject({ settings: { concurrency: 1, agent }, cases: readFileSync(locate('cases.yml')) });
  execFileSync(VISION_PYTHON, [locate('draw.py'), join(project.folder, 'agent-tests')]);

  async function release(version) {
    const start = performance.now();
    const run = await project.run('--url', `${url}/${version}`, '--agent-version', version);
    const seconds = Math.round((performance.now() - start) / 1000);
    console.log(
      `${version}: ${run.verdict}, ${run.score.passed} of ${run.score.total}, ${run.credits.spent} calls, ${seconds} s`,
    );
    for (const { id, status, actual_output } of run.cases) console.log(`  ${id}: ${status}: ${actual_output}`);
    return run;
  }
  expect(await release('seeing')).toMatchObject({ code: 0, score: { passed: 5 } });
  expect(await release('blind')).toMatchObject({ code: 1, verdict: 'blocked' });
});
