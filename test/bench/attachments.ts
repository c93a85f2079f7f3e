// Peak memory of the built command on 200 cases with a picture of 2 MB each.
// Usage: npm run bench:attachments
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { PNG } from '../rig/files.js';
import { CLI, folderWith, timed } from './contenders.js';

const CASES = 200;
const FILE_BYTES = 2 * 2 ** 20;
const LIMIT_MB = 300;

const VERDICT = '{"reason": "It names it.", "rating": "met"}';
const server = createServer(async (request, response) => {
  const body = await text(request);
  if (body.length < FILE_BYTES / 2) response.statusCode = 400;
  const content = request.url.startsWith('/judge') ? VERDICT : 'A receipt.';
  const echo = request.url === '/echo' ? body : '';
  response.end(JSON.stringify({ answer: content, choices: [{ message: { content } }], echo }));
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${server.address().port}`;

const WAYS = {
  http: { agent: { url } },
  multipart: { agent: { url, headers: { 'content-type': 'multipart/form-data' } } },
  'a reply that holds the file': { agent: { url: `${url}/echo` } },
  'openai-chat with a judge': {
    agent: { protocol: 'openai-chat', url, model: 'm' },
    judge: { url: `${url}/judge`, model: 'm' },
  },
  'a Python function': { agent: { run: 'agent.py:answer' } },
};

const folder = folderWith({ 'agent.py': 'def answer(request):\n    return "A receipt."\n' });
const names = Array.from({ length: CASES }, (_, index) => `${index}.png`);
for (const name of names) writeFileSync(join(folder, name), Buffer.concat([PNG, randomBytes(FILE_BYTES)], FILE_BYTES));

console.log('| Sent to | Seconds | Peak MB |\n|---|---|---|');
for (const [way, settings] of Object.entries(WAYS).filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const rubric = settings.judge && 'Names the picture.';
  const cases = names.map((name) => ({
    input: `What is ${name}?`,
    attachments: name,
    must_contain: 'receipt',
    rubric,
  }));
  writeFileSync(join(folder, 'cases.yml'), stringify(cases));
  writeFileSync(join(folder, 'agent-gate.yml'), stringify({ cases: 'cases.yml', ...settings }));
  rmSync(join(folder, '.agent-gate'), { recursive: true, force: true });
  const { seconds, mebibytes } = await timed(folder, [process.execPath, CLI, 'run', '--html', 'report.html']);
  const megabytes = Math.round((mebibytes * 2 ** 20) / 1e6);
  console.log(`| ${way} | ${seconds.toFixed(1)} | ${megabytes} |`);
  if (megabytes >= LIMIT_MB) process.exitCode = 1;
}
server.close();
