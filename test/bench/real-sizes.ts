// What a suite with replies of a real size takes: through the Action, in a browser, and in the history.

import { once } from 'node:events';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { stringify } from 'yaml';
import { systemClock } from '../../src/core/clock.js';
import { openHistory } from '../../src/history/open.js';
import { BROWSER_NAMES, findBrowser, launchBrowser } from '../browser/launch.js';
import { CLI, env, folderWith, gitIn, timed } from './contenders.js';
import { REPLY_PATHS, writeCases, writeProse, writeReply } from './real-agent.js';

const ACTION = join(dirname(CLI), '../action/index.js');
const RELEASES = [...Array(6).fill('passes'), 'all broke', 'all fixed'];
const COMMANDS = [
  'validate',
  'estimate',
  'run',
  'history',
  'audit',
  'show --html report.html',
  'recheck',
  'coverage',
  'compare a b',
  'add --input Hi --must-contain days',
  'draft log.jsonl --cases 100',
];

const toMegabytes = (bytes) => (bytes / 1e6).toFixed(1);

/** The agent, and as much of GitHub's API as a push needs. */
async function startServer() {
  const server = createServer(async (request, response) => {
    const body = request.method === 'GET' ? undefined : await json(request);
    const fromGitHub = body ? { id: 1 } : request.url.includes('check-runs') ? { check_runs: [] } : [];
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify(
        request.url.startsWith('/repos') ? fromGitHub : writeReply(body.input, { isBroken: request.url === '/broken' }),
      ),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return `http://127.0.0.1:${server.unref().address().port}`;
}

function createRepository(cases) {
  const folder = folderWith({
    'agent-gate.yml': stringify({ cases: 'cases.yml', agent: { url: `\${DEPLOYMENT_URL}`, reply: REPLY_PATHS } }),
    'cases.yml': stringify(writeCases(cases)),
  });
  const [git, origin] = [gitIn(folder), folderWith({})];
  git('init', '--bare', origin);
  git('init');
  git('remote', 'add', 'origin', origin);
  git('add', '.');
  return { folder, origin, git };
}

async function runAction({ folder, git }, server, release) {
  git('commit', '--allow-empty', '-m', release);
  const sha = git('rev-parse', 'HEAD');
  const event = readFileSync('fixtures/events/push.json', 'utf8').replaceAll('1'.repeat(40), sha);
  const temp = folderWith({ 'event.json': event, output: '', summary: '' });
  const job = {
    'INPUT_GITHUB-TOKEN': 'ghs_benchmark0123456789',
    INPUT_URL: `${server}/${release === 'all broke' ? 'broken' : 'chat'}`,
    GITHUB_API_URL: server,
    GITHUB_SERVER_URL: server,
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_EVENT_NAME: 'push',
    GITHUB_EVENT_PATH: join(temp, 'event.json'),
    GITHUB_OUTPUT: join(temp, 'output'),
    GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    GITHUB_REF: 'refs/heads/main',
    GITHUB_SHA: sha,
    GITHUB_WORKSPACE: folder,
    RUNNER_TEMP: temp,
  };
  const usage = await timed(folder, [process.execPath, ACTION], job, release === 'all broke' ? 1 : 0);
  const readOutput = (name) => readFileSync(job.GITHUB_OUTPUT, 'utf8').match(new RegExp(`^${name}<<.*\\n(.*)`, 'm'))[1];
  return {
    ...usage,
    answers: readOutput('spent'),
    report: readOutput('html-report'),
    summary: job.GITHUB_STEP_SUMMARY,
  };
}

/** Until the page's script has unpacked every case and the rows respond. The median of three. */
async function timeOpening(name, file) {
  if (!findBrowser(name)) return 'not installed';
  const browser = await launchBrowser(name);
  const seconds = [];
  for (let round = 0; round < 3; round++) {
    const page = await browser.newPage();
    const started = performance.now();
    await page.goto(pathToFileURL(file).href);
    await page.evaluate(async () => {
      do await new Promise(requestAnimationFrame);
      while (!document.getElementById('count').textContent);
    });
    seconds.push((performance.now() - started) / 1000);
    await page.close();
  }
  await browser.close();
  return seconds.sort((a, b) => a - b)[1].toFixed(2);
}

/** Releases of 2,000 cases, one after another, with the history in git. */
export async function measureAction() {
  const server = await startServer();
  const repository = createRepository(2000);
  const titles = [
    'Release',
    'Answers',
    'Seconds',
    'Peak MB',
    'Summary KB',
    'Report MB',
    ...BROWSER_NAMES.map((name) => `Opens in ${name}, s`),
  ];
  console.log(`\n| ${titles.join(' | ')} |\n|${'---|'.repeat(titles.length)}`);
  for (const [index, release] of RELEASES.entries()) {
    const { answers, seconds, mebibytes, summary, report } = await runAction(repository, server, release);
    const sizes = [
      toMegabytes(mebibytes * 2 ** 20),
      (statSync(summary).size / 1000).toFixed(1),
      toMegabytes(statSync(report).size),
    ];
    const openings = [];
    for (const name of BROWSER_NAMES)
      openings.push(RELEASES[index + 1] === release ? '' : await timeOpening(name, report));
    console.log(`| ${[`v${index + 1} ${release}`, answers, seconds.toFixed(1), ...sizes, ...openings].join(' | ')} |`);
  }
}

/** A git history of 400 runs of 200 cases, before and after pruning. Only the first two runs ask the agent. */
export async function measurePruning() {
  const { folder, origin, git } = createRepository(200);
  const url = await startServer();
  for (let run = 1; run <= 2; run++)
    await timed(folder, [process.execPath, CLI, 'run', '--history', 'seed', '--url', url]);
  const history = await openHistory({ clock: systemClock, location: 'seed', folder, cwd: folder, agent: 'agent', env });
  const [record] = await history.load([2]);
  for (let run = 3; run <= 400; run++) {
    for (const turn of record.cases.flatMap(({ shown }) => shown.turns)) {
      const { answer, tools } = writeReply(turn.input);
      Object.assign(turn, { actual_output: answer, tools_called: tools });
    }
    await history.append(() => ({ record: { ...record, version: `v${run}`, deployed_at: new Date().toISOString() } }));
  }
  const inOrigin = (...args) => git(`--git-dir=${origin}`, '--work-tree=seed', ...args);
  inOrigin('add', '.');
  inOrigin('update-ref', 'refs/agent-gate/history', inOrigin('commit-tree', '-m', 'Runs', inOrigin('write-tree')));
  inOrigin('read-tree', '--empty');
  const measureOrigin = () => {
    inOrigin('gc', '--prune=now');
    return toMegabytes(Number(inOrigin('count-objects', '-v').match(/size-pack: (\d+)/)[1]) * 1024);
  };

  const before = measureOrigin();
  const { seconds } = await timed(folder, [
    process.execPath,
    CLI,
    'history',
    'prune',
    '--keep',
    '20',
    '--history',
    'git',
  ]);
  console.log(
    `\n400 runs of 200 cases: ${before} MB in git, and ${measureOrigin()} MB after --keep 20, which took ${seconds.toFixed(0)} s.`,
  );
}

function writeLog(file, conversations) {
  for (let count = 0; count < conversations; count++) {
    const messages = [100, 1100, 60, 600].map((length, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: writeProse(length),
    }));
    appendFileSync(file, `${JSON.stringify({ messages })}\n`);
  }
}

/** Each command once, on 200 cases and a log of 10,000 conversations, and on ten times as many. */
export async function measureCommands() {
  const url = await startServer();
  const rows = new Map();
  for (const cases of [200, 2000]) {
    const { folder } = createRepository(cases);
    writeLog(join(folder, 'log.jsonl'), cases * 50);
    appendFileSync(join(folder, 'agent-gate.yml'), `variants: { a: {}, b: { url: "${url}/b" } }\n`);
    const time = (command) => timed(folder, [process.execPath, CLI, ...command.split(' ')], { DEPLOYMENT_URL: url });
    await time('run --repeat 1');
    for (const command of COMMANDS) {
      const { seconds, mebibytes } = await time(command);
      rows.set(command, [
        ...(rows.get(command) ?? []),
        `${seconds.toFixed(1)} s, ${toMegabytes(mebibytes * 2 ** 20)} MB`,
      ]);
    }
  }
  console.log('\n| Command | 200 cases | 2,000 cases |\n|---|---|---|');
  for (const [command, cells] of rows) console.log(`| ${command} | ${cells.join(' | ')} |`);
}
