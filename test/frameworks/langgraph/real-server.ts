import { fork } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { PDF, PNG } from '../../rig/files.js';
import { createProject } from '../../rig/project.js';
import { CARRIER, ORDER } from '../../targets/protocols/servers/shop.mjs';
import { testLangGraph } from './contract.js';

// Started by `npm run test:langgraph`, which installs the server. It gets no key and none of this environment.
const env = { LOG_LEVEL: 'silent', LANGSMITH_TRACING: 'false', LANGGRAPH_CLI_NO_ANALYTICS: '1', DO_NOT_TRACK: '1' };
const { LANGGRAPH_FOLDER } = process.env;
const server = fork('server.mjs', { cwd: LANGGRAPH_FOLDER, env, execArgv: [] });
afterAll(() => server.kill());
const [url] = await Promise.race([
  once(server, 'message'),
  once(server, 'exit').then(() => Promise.reject(new Error('The LangGraph server did not start.'))),
]);

testLangGraph(() => url);

/** Runs one case in the folder that has LangGraph installed. */
async function gate(agent, testCase) {
  const project = createProject({
    settings: { agent },
    cases: [testCase],
    files: { 'agent-tests/a.png': PNG, 'agent-tests/b.pdf': PDF },
    env,
  });
  for (const name of ['graphs.mjs', 'shop.mjs']) copyFileSync(join(LANGGRAPH_FOLDER, name), join(project.folder, name));
  symlinkSync(join(LANGGRAPH_FOLDER, 'node_modules'), join(project.folder, 'node_modules'));
  return (await project.run('--preview')).cases[0];
}

test.each([{ protocol: 'langgraph', url, assistant_id: 'describing' }, { run: 'graphs.mjs:describing' }])(
  'LangChain reads the files, with %o',
  async (agent) => {
    const { actual_output } = await gate(agent, {
      input: 'Look',
      attachments: ['a.png', 'b.pdf'],
      must_contain: 'Look',
    });
    expect(actual_output).toBe(
      `image image/png of ${PNG.length} bytes, file application/pdf of ${PDF.length} bytes, Look`,
    );
  },
);

test('a graph in a worker holds two turns, with its calls and their results', async () => {
  const result = await gate({ run: 'graphs.mjs:agent' }, { turns: [ORDER, CARRIER], expected_tools: ['find_order'] });
  expect(result.turns).toMatchObject([
    { actual_output: 'Let me look.\n\nOrder 1042 has shipped.', tools_called: [{ result: { carrier: 'Parcelline' } }] },
    { actual_output: 'Parcelline has it.', tools_called: [] },
  ]);
});

test.each([
  ['yes', '"yes"'],
  ['{"approve": true}', '{"approve":true}'],
])('a graph in a worker resumes an interrupt with %s', async (answer, received) => {
  const result = await gate(
    { run: 'graphs.mjs:remembering' },
    { turns: ['Refund me', answer], expected_tools: ['refund'] },
  );
  expect(result.turns.map((turn) => turn.actual_output)).toEqual([
    'I can refund that.\n\nShall I?',
    `You said ${received}.`,
  ]);
});
