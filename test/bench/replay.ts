// Replays recorded conversations through the gate, and counts how often its outcome agrees with their reward.
// Usage: npm run bench:replay -- FILE
// FILE is JSON Lines of τ-bench airline trajectories, each with `messages`, `reward`, and its task's `actions` and `outputs`.

import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { matchesGlob } from '../../src/checks/tools/calls.js';
import { main } from '../../src/cli/main.js';
import { systemClock } from '../../src/core/clock.js';
import { escapePattern } from '../../src/text/matching.js';

const READING_TOOLS = ['get_*', 'search_*', 'list_*', 'calculate', 'think', 'transfer_to_human_agents'];

const [file] = process.argv.slice(2);
if (!file) throw new Error('Name the file of conversations: npm run bench:replay -- FILE');
const recordings = readFileSync(file, 'utf8')
  .split('\n')
  .filter((line) => line.trim())
  .map((line) => JSON.parse(line))
  .map((recording) => ({ ...recording, turns: splitTurns(recording.messages) }));

/** Each user message with all that the agent said and did after it. The user's closing word has no reply. */
function splitTurns(messages) {
  const turns = [];
  for (const { role, content, tool_calls } of messages) {
    if (role === 'user') turns.push({ input: content, said: [], calls: [] });
    const turn = turns.at(-1);
    if (role === 'tool') turn.calls.find((call) => !('result' in call)).result = content;
    if (role !== 'assistant') continue;
    if (content) turn.said.push(content);
    turn.calls.push(...(tool_calls ?? []).map((call) => ({ ...call.function })));
  }
  return turns.filter(({ said, calls }) => said.length + calls.length > 0);
}

const agent = createServer(async (request, response) => {
  const { recording, messages } = await json(request);
  const { turns } = recordings[recording];
  const index = (messages.length - 1) / 2;
  const { said, calls } = turns[index];
  // An output may be said in any turn, and a check on a case reads the last reply.
  const all_said = turns.slice(0, index + 1).flatMap((turn) => turn.said);
  response.end(JSON.stringify({ answer: said.join('\n'), calls, all_said: all_said.join('\n') }));
}).listen(0, '127.0.0.1');
await once(agent, 'listening');

/** The reward ignores commas in what was said, so 23,553 counts as 23553. */
const toPattern = (output) => `(?=.*${[...output].map(escapePattern).join(',?')})`;

const cases = recordings.map(({ turns, actions, outputs }, recording) => ({
  id: String(recording),
  fields: { recording },
  turns: turns.map(({ input }) => input),
  expected_tools: actions
    .filter(({ name }) => !READING_TOOLS.some((glob) => matchesGlob(name, glob)))
    .map(({ name, kwargs }) => ({ name, args: kwargs })),
  ...(outputs.length > 0 && {
    expected_reply: { all_said: { $match: `/^${outputs.map(toPattern).join('')}/is` } },
  }),
}));

async function replay(ignore_failed_calls) {
  const cwd = mkdtempSync(join(tmpdir(), 'agent-gate-replay-'));
  const settings = {
    cases: 'cases.json',
    agent: {
      url: `http://127.0.0.1:${agent.address().port}`,
      body: { recording: '{{fields.recording}}', messages: '{{messages}}' },
      reply: { tools: '$.calls' },
      tool_error: '^Error',
    },
    gate: { max_attempts: 1, ignore_tools: READING_TOOLS, ignore_failed_calls },
  };
  writeFileSync(join(cwd, 'agent-gate.yml'), JSON.stringify(settings));
  writeFileSync(join(cwd, 'cases.json'), JSON.stringify(cases));
  let printed = '';
  const stdout = { write: (text) => (printed += text) };
  const { signal } = new AbortController();
  await main(['run', '--json'], { clock: systemClock, cwd, env: {}, stdout, stderr: { write() {} }, signal });
  rmSync(cwd, { recursive: true });
  return JSON.parse(printed).cases ?? Promise.reject(new Error(printed));
}

for (const ignoresFailed of [false, true]) {
  const results = await replay(ignoresFailed);
  const isGood = ({ id }) => recordings[id].reward === 1;
  const wrong = results.filter((result) => result.status !== (isGood(result) ? 'passed' : 'failed'));
  const good = wrong.filter(isGood).length;
  console.log(
    `ignore_failed_calls: ${ignoresFailed}: agrees on ${results.length - wrong.length} of ${results.length}; ` +
      `${good} of ${results.filter(isGood).length} good ones did not pass, and ${wrong.length - good} bad ones did not fail`,
  );
  for (const { id, status, reason = '' } of ignoresFailed ? wrong : [])
    console.log(`  line ${+id + 1} ${status}: ${reason}`);
}
agent.close();
