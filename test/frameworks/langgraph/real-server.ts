import { fork } from 'node:child_process';
import { once } from 'node:events';
import { afterAll } from 'vitest';
import { testLangGraph } from './contract.js';

// Started by `npm run test:langgraph`, which installs the server. It gets no key and none of this environment.
const env = { LOG_LEVEL: 'silent', LANGSMITH_TRACING: 'false', LANGGRAPH_CLI_NO_ANALYTICS: '1', DO_NOT_TRACK: '1' };
const server = fork('server.mjs', { cwd: process.env.LANGGRAPH_FOLDER, env, execArgv: [] });
afterAll(() => server.kill());
const [url] = await Promise.race([
  once(server, 'message'),
  once(server, 'exit').then(() => Promise.reject(new Error('The LangGraph server did not start.'))),
]);

testLangGraph(() => url);
