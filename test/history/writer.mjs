// Records one run in a process of its own, once the parent says so, and can kill itself at any step of the write.
import childProcess from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { module, options, record, dieAtStep } = JSON.parse(process.argv[2]);
const { openHistory } = await import(module);
const clock = { now: Date.now, sleep: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)) };
const history = await openHistory({ ...options, clock, folder: options.cwd, agent: 'support', env: process.env });
await history.runs();
process.send('ready');
await once(process, 'message');

let steps = 0;
const step = () => ++steps === dieAtStep && process.kill(process.pid, 'SIGKILL');
for (const [owner, name] of [
  ...['writeFileSync', 'linkSync', 'renameSync'].map((name) => [fs, name]),
  [childProcess, 'spawn'],
]) {
  const original = owner[name];
  owner[name] = (...args) => {
    const result = original(...args);
    if (name === 'spawn') result.on('close', step);
    step();
    return result;
  };
}
syncBuiltinESMExports();

await history.checkWritable();
await history.append((runs) => ({ record: { ...record, version: `v${runs.length + 1}` }, states: { a: {} } }));
await history.close();
process.disconnect();
