import { expect, test } from 'vitest';
import { PDF, PNG } from '../../rig/files.js';
import { createProject } from '../../rig/project.js';
import { serve } from '../../rig/servers.js';
import { saying } from '../replies.js';
import { startA2a } from './servers/a2a.js';
import { finished, says, startAgUi } from './servers/ag-ui.js';
import { modelFinish, modelText, startAiSdk } from './servers/ai-sdk.js';

// ADK, LangGraph and Mastra get their files from `npm run test:frameworks`, which has their real servers.

const [PICTURE, TERMS] = [PNG, PDF].map((bytes) => bytes.toString('base64'));
const QUESTION = 'What is this?';

async function send(agent, attachments = ['receipt.png', 'terms.pdf']) {
  const run = await createProject({
    settings: { agent },
    cases: [{ input: QUESTION, attachments, must_contain: 'receipt' }],
    files: {
      'agent-tests/receipt.png': PNG,
      'agent-tests/terms.pdf': PDF,
      'agent-tests/note.txt': 'Paid in €',
      'agent-tests/call.wav': 'RIFF....WAVE',
    },
  }).run();
  expect(run).toMatchObject({ code: 0, cases: [{ status: 'passed' }] });
}

test('the AI SDK hands the files to its model', async () => {
  let content: unknown;
  const { url } = await startAiSdk({
    model(prompt) {
      content = prompt.at(-1).content;
      return [...modelText('A receipt.'), modelFinish('stop')];
    },
  });
  await send({ protocol: 'ai-sdk', url });
  expect(content).toMatchObject([
    { type: 'file', mediaType: 'image/png', filename: 'receipt.png', data: PICTURE },
    { type: 'file', mediaType: 'application/pdf', filename: 'terms.pdf', data: TERMS },
    { type: 'text', text: QUESTION },
  ]);
});

test("AG-UI's schema reads the files", async () => {
  let content: unknown;
  const { url } = await startAgUi(({ messages }) => {
    content = messages.at(-1).content;
    return [...says('m', 'A receipt.'), finished()];
  });
  await send({ protocol: 'ag-ui', url }, ['receipt.png', 'terms.pdf', 'call.wav']);
  expect(content).toEqual([
    { type: 'image', source: { type: 'data', value: PICTURE, mimeType: 'image/png' } },
    { type: 'document', source: { type: 'data', value: TERMS, mimeType: 'application/pdf' } },
    { type: 'audio', source: { type: 'data', value: btoa('RIFF....WAVE'), mimeType: 'audio/wav' } },
    { type: 'text', text: QUESTION },
  ]);
});

test.each([
  ['1.0', (name, type, bytes) => ({ filename: name, mediaType: type, content: { $case: 'raw', value: bytes } })],
  ['0.3', (name, type, bytes) => ({ kind: 'file', file: { name, mimeType: type, bytes: bytes.toString('base64') } })],
])("A2A %s's server hands the files to its executor", async (version, toPart) => {
  let parts = [];
  function script(turn) {
    parts = turn.parts;
    turn.reply('A receipt.');
  }
  await send({ protocol: 'a2a', url: (await startA2a(version, { script })).url });
  expect(parts).toHaveLength(3);
  for (const part of [toPart('receipt.png', 'image/png', PNG), toPart('terms.pdf', 'application/pdf', PDF)])
    expect(parts).toContainEqual(expect.objectContaining(part));
});

const NOTE = 'note.txt:\nPaid in €';
const PARTS = {
  'openai-chat': [
    { type: 'image_url', image_url: { url: `data:image/png;base64,${PICTURE}` } },
    { type: 'file', file: { filename: 'terms.pdf', file_data: `data:application/pdf;base64,${TERMS}` } },
    { type: 'text', text: NOTE },
    { type: 'text', text: QUESTION },
  ],
  'openai-responses': [
    { type: 'input_image', image_url: `data:image/png;base64,${PICTURE}`, detail: 'auto' },
    { type: 'input_file', filename: 'terms.pdf', file_data: `data:application/pdf;base64,${TERMS}` },
    { type: 'input_text', text: NOTE },
    { type: 'input_text', text: QUESTION },
  ],
  anthropic: [
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PICTURE } },
    { type: 'document', title: 'terms.pdf', source: { type: 'base64', media_type: 'application/pdf', data: TERMS } },
    { type: 'text', text: NOTE },
    { type: 'text', text: QUESTION },
  ],
};

test.each(Object.keys(PARTS))('%s sends each file as a part of the message', async (protocol) => {
  const { url, requests } = await serve(() => saying[protocol]('A receipt.'));
  await send({ protocol, url, model: 'a-model' }, ['receipt.png', 'terms.pdf', 'note.txt']);
  const { messages, input } = requests[0].body;
  expect(messages ?? input).toEqual([{ role: 'user', content: PARTS[protocol] }]);
});
