// Times the built command beside a bare fetch script, and beside promptfoo or another build when given its entry file.
// Usage: npm run bench:speed [-- --promptfoo PATH] [--other-build PATH] [--rounds N] [--only TEXT]
import { once } from 'node:events';
import { createServer } from 'node:http';
import { cpus, networkInterfaces } from 'node:os';
import { resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { agentGate, bareFetch, promptfoo } from './contenders.js';
import { random } from './real-agent.js';
import { measureAction, measureCommands, measurePruning } from './real-sizes.js';

const { values: options } = parseArgs({
  options: {
    promptfoo: { type: 'string' },
    'other-build': { type: 'string' },
    rounds: { type: 'string', default: '9' },
    only: { type: 'string', default: '' },
  },
});
if (
  options.promptfoo &&
  Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
) {
  throw new Error('promptfoo tries an outside address: run this in a network namespace that has only loopback.');
}

/** Log-normal, with a median of 1 s and a σ of 1. Each case keeps its own. */
const LATENCIES = Array.from({ length: 200 }, () => {
  const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  return 1000 * Math.exp(normal);
});

let calls = 0;
const agent = createServer(async (request, response) => {
  calls++;
  const { input } = await json(request);
  if (request.url !== '/instant') await sleep(request.url === '/uneven' ? LATENCIES[input.match(/\d+/)[0]] : 200);
  const days = request.url === '/regressed' && input.endsWith(' order 10?') ? 30 : 14;
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ answer: `You asked: ${input} You can return it within ${days} days of delivery.` }));
}).listen(0, '127.0.0.1');
await once(agent, 'listening');
const [instant, slow, regressed, uneven] = ['instant', 'slow', 'regressed', 'uneven'].map(
  (path) => `http://127.0.0.1:${agent.address().port}/${path}`,
);

const againstOthers = (url, cases) => async () => ({
  'agent-gate': await agentGate(url, cases),
  'bare fetch': bareFetch(url, cases),
  ...(options.promptfoo && { promptfoo: promptfoo(url, cases, options.promptfoo) }),
  ...(options['other-build'] && {
    'the other build': await agentGate(url, cases, { cli: resolve(options['other-build']) }),
  }),
});
const againstShortHistory = (store) => async () => ({
  'after 1,000 runs': await agentGate(instant, 20, { store, earlier: 1000 }),
  'after 10 runs': await agentGate(instant, 20, { store, earlier: 10 }),
});

const RACES = {
  '20 cases': againstOthers(instant, 20),
  '2,000 cases': againstOthers(instant, 2000),
  '200 cases at 200 ms': againstOthers(slow, 200),
  'One regression': async () => ({
    '20 cases at 200 ms, one regressed': await agentGate(slow, 20, { brokenUrl: regressed }),
    '20 cases at 200 ms, clean': await agentGate(slow, 20),
  }),
  'Suite size': async () => ({
    '10,000 cases': await agentGate(instant, 10_000),
    '1,000 cases': await agentGate(instant, 1000),
  }),
  'A Python check': async () => ({
    '2,000 cases with passes_if': await agentGate(instant, 2000, { passes_if: 'checks.py:mentions_days' }),
    '2,000 cases without': await agentGate(instant, 2000),
  }),
  'Folder history': againstShortHistory('folder'),
  'Git history': againstShortHistory('git'),
};

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, medians of ${options.rounds} interleaved rounds\n`,
);
console.log('| Measure | Command | Calls | Seconds | Peak MiB | Time of the first ÷ this |\n|---|---|---|---|---|---|');
for (const [measure, setUp] of Object.entries(RACES).filter(([name]) => name.includes(options.only))) {
  const contenders = Object.entries(await setUp()).map(([name, run]) => ({ name, run, results: [] }));
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const { run, results } of contenders) {
      calls = 0;
      results.push({ ...(await run()), calls });
    }
  }
  const secondsOf = ({ results }) => median(results.map(({ seconds }) => seconds));
  for (const one of contenders) {
    const memory = median(one.results.map(({ mebibytes }) => mebibytes)).toFixed(0);
    const ratio = one === contenders[0] ? '' : (secondsOf(contenders[0]) / secondsOf(one)).toPrecision(3);
    console.log(
      `| ${measure} | ${one.name} | ${median(one.results.map((result) => result.calls))} | ${secondsOf(one).toFixed(3)} | ${memory} | ${ratio} |`,
    );
  }
}
if ('Uneven latencies'.includes(options.only)) {
  const least = Math.max(...LATENCIES, LATENCIES.reduce((sum, one) => sum + one) / 8) / 1000;
  const runs = { 'agent-gate': await agentGate(uneven, 200, { attempts: 1 }), 'bare fetch': bareFetch(uneven, 200) };
  for (const [name, run] of Object.entries(runs)) {
    const { seconds } = await run();
    console.log(`Uneven latencies, ${name}: ${seconds.toFixed(1)} s, ${(seconds / least).toFixed(2)} times the least.`);
  }
}
agent.close();
if ('Other commands'.includes(options.only)) await measureCommands();
if ('Real sizes'.includes(options.only)) await measureAction();
if ('Pruning'.includes(options.only)) await measurePruning();
