import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../../rig/project.js';
import { serve } from '../../rig/servers.js';
import { saying } from '../../targets/replies.js';
import { FILES } from './model.js';
import { listVariables } from './servers.js';

test.each([
  ['openai-chat', ['call.wav']],
  ['openai-responses', []],
  ['anthropic', []],
])("the SDK's own types read the files that %s sends, and drop nothing", async (protocol, more) => {
  const { url, requests } = await serve(() => saying[protocol]('A receipt.'));
  const attachments = ['receipt.png', 'terms.pdf', 'note.txt', ...more];
  await createProject({
    settings: { agent: { protocol, url, model: 'a-model' } },
    cases: [{ input: 'What is this?', attachments, must_contain: 'receipt' }],
    files: { ...FILES, 'agent-tests/note.txt': 'Paid', 'agent-tests/call.wav': 'RIFF....WAVE' },
  }).run();
  const { messages, input: [{ content }] = messages } = requests[0].body;
  const parsed = execFileSync('python', [join(import.meta.dirname, 'openai-agents/parse_message.py'), protocol], {
    input: JSON.stringify(content),
    env: listVariables('openai-agents'),
  });
  expect(content).toHaveLength(attachments.length + 1);
  expect(JSON.parse(parsed)).toEqual(content);
});
