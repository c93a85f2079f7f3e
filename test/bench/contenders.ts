// The commands that the speed benchmark times, each set up in a folder of its own.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { systemClock } from '../../src/core/clock.js';
import { openHistory } from '../../src/history/open.js';

const root = mkdtempSync(join(tmpdir(), 'agent-gate-speed-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

export const CLI = resolve(process.env.AGENT_GATE_CLI ?? 'dist/cli/index.js');
export const env = { PATH: process.env.PATH, HOME: root };

const suiteOf = (count, more = {}) =>
  Array.from({ length: count }, (_, index) => ({
    id: `case-${index}`,
    input: `How long do I have to return order ${index}?`,
    must_contain: '14 days',
    ...more,
  }));

export function folderWith(files) {
  const folder = mkdtempSync(join(root, 'run-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export function gitIn(cwd) {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];
  return (...args) => execFileSync('git', [...identity, ...args], { cwd, env, stdio: 'pipe', encoding: 'utf8' }).trim();
}

/** Seconds from start to exit, and peak memory by GNU time. A command that ends otherwise is no measurement. */
export async function timed(cwd, command, moreEnv = {}, expectedCode = 0) {
  const usage = join(root, 'usage');
  const started = performance.now();
  const child = spawn('/usr/bin/time', ['-q', '-f', '%M', '-o', usage, ...command], {
    cwd,
    env: { ...env, ...moreEnv },
  });
  const [[code], ...output] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  const seconds = (performance.now() - started) / 1000;
  if (code !== expectedCode) throw new Error(`${command.join(' ')} exited with ${code}:\n${output.join('\n')}`);
  return { seconds, mebibytes: Number(readFileSync(usage, 'utf8')) / 1024 };
}

export function bareFetch(url, cases) {
  const folder = folderWith({ 'cases.json': JSON.stringify(suiteOf(cases)) });
  return () => timed(folder, [process.execPath, resolve('test/bench/bare-fetch.mjs'), url, 'cases.json']);
}

export function promptfoo(url, cases, path) {
  const config = {
    prompts: ['{{input}}'],
    providers: [
      { id: 'http', config: { url, method: 'POST', body: { input: '{{prompt}}' }, transformResponse: 'json.answer' } },
    ],
    tests: suiteOf(cases).map(({ input, must_contain }) => ({
      vars: { input },
      assert: [{ type: 'icontains', value: must_contain }],
    })),
  };
  const folder = folderWith({ 'promptfooconfig.yaml': stringify(config) });
  const quiet = { PROMPTFOO_DISABLE_TELEMETRY: '1', PROMPTFOO_DISABLE_UPDATE: '1', PROMPTFOO_CONFIG_DIR: folder };
  const flags = ['--no-cache', '--no-table', '--no-progress-bar', '--max-concurrency', '8'];
  return () => timed(folder, [process.execPath, path, 'eval', ...flags], quiet);
}

/**
 * A release on YAML cases, after `earlier` recorded ones, so the warm-up of the first is never timed. With `brokenUrl`
 * the timed release asks that agent, and must be blocked. The history is put back before each measurement.
 */
export async function agentGate(
  url,
  cases,
  { earlier = 1, store = 'folder', passes_if, brokenUrl, attempts, cli = CLI } = {},
) {
  const folder = folderWith({
    'agent-gate.yml': 'cases: cases.yml\nagent:\n  url: ${DEPLOYMENT_URL}\n',
    'cases.yml': stringify(suiteOf(cases, { passes_if })),
    'checks.py': 'def mentions_days(attempt):\n    return "14 days" in attempt["actual_output"]\n',
  });
  const git = gitIn(folder);
  const run = (history, asked, ...flags) =>
    timed(
      folder,
      [process.execPath, cli, 'run', '--history', history, '--url', asked, ...flags],
      {},
      asked === url ? 0 : 1,
    );
  mkdirSync(join(folder, 'seed'));
  await run('seed', url, ...(attempts ? ['--repeat', `${attempts}`] : []));
  const history = await openHistory({ clock: systemClock, location: 'seed', folder, cwd: folder, agent: 'agent', env });
  const [first] = await history.load([1]);
  const states = await history.loadStates((await history.runs())[0]);
  for (let run = 2; run <= earlier; run++) {
    const deployed_at = new Date().toISOString();
    await history.append(() => ({
      states,
      record: { ...first, version: `v${run}`, deployed_at, started_at: deployed_at },
    }));
  }
  if (store === 'git') {
    git('init');
    git('init', '--bare', 'seed.git');
    git('remote', 'add', 'origin', join(folder, 'live'));
    git('--git-dir=seed.git', '--work-tree=seed', 'add', '.');
    git('--git-dir=seed.git', '--work-tree=seed', 'commit', '-m', 'Earlier runs');
    git('--git-dir=seed.git', 'update-ref', 'refs/agent-gate/history', 'HEAD');
  }
  return () => {
    rmSync(join(folder, 'live'), { recursive: true, force: true });
    cpSync(join(folder, store === 'git' ? 'seed.git' : 'seed'), join(folder, 'live'), { recursive: true });
    // So that the run's own flush does not wait for that copy.
    execFileSync('sync');
    return store === 'git' ? run('git', url, '--release') : run('live', brokenUrl ?? url);
  };
}
