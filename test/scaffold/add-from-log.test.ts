import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const LOG = resolve('fixtures/import/chat-log.jsonl');
const settings = { agent: { url: 'http://127.0.0.1:1' } };
const added = (project) => parse(project.read('agent-tests/cases.yml'))[0];
const [SQUEAK, FRIDAY] = ['My brake squeaks.', 'Yes, on Friday.'];

test.each([
  ['1', [], { input: 'When do you open?' }],
  [
    '2',
    [],
    {
      turns: [
        { input: SQUEAK, expected_tools: [] },
        { input: FRIDAY, expected_tools: ['book'] },
      ],
    },
  ],
  ['last', ['--no-tools', '--keep-answer'], { turns: [SQUEAK, FRIDAY], expected_output: 'Booked for Friday.' }],
  [
    '2',
    ['--exchange', '2', '--tool-args'],
    { input: FRIDAY, expected_tools: [{ name: 'book', args: { day: 'Friday' } }] },
  ],
  ['2', ['--expected-tool', 'quote'], { turns: [SQUEAK, FRIDAY], expected_tools: ['quote'] }],
])('conversation %s with %j', async (conversation, flags, expected) => {
  const project = createProject({ settings });
  await project.cli('add', '--from', LOG, '--conversation', conversation, ...flags);
  expect(added(project)).toEqual(expected);
});

const question = { role: 'user', content: 'Book it' };
const call = { role: 'assistant', tool_calls: [{ function: { name: 'book', arguments: '{cut' } }] };
const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\r\n');

test.each([
  ['an indented file', JSON.stringify({ messages: [question, call] }, null, 2)],
  ['a bare list', JSON.stringify([question, call])],
  ['a message a line', lines(question, call)],
  [
    'a request and its response',
    lines({ request: { messages: [question] }, response: { choices: [{ message: call }] } }),
  ],
  ['the older function_call', lines([question, { role: 'assistant', function_call: { name: 'book' } }])],
  ['Responses items', lines([question, { type: 'function_call', name: 'book' }, { type: 'function_call_output' }])],
  [
    'tool results in a user message',
    lines([
      question,
      { role: 'assistant', content: [{ type: 'tool_use', name: 'book' }] },
      { role: 'user', content: [{ type: 'tool_result' }] },
    ]),
  ],
])('a log may be %s', async (_, log) => {
  const project = createProject({ settings, files: { 'chat.log': log } });
  await project.cli('add', '--from', 'chat.log');
  expect(added(project)).toEqual({ input: 'Book it', expected_tools: ['book'] });
});

test.each([
  [[LOG], '2: My brake squeaks.'],
  [[LOG, '--conversation', '3'], 'from 1 to 2'],
  [[LOG, '--conversation', '2', '--exchange', '0'], 'no exchange 0'],
  [['other.json'], 'No user message'],
  [['image.json'], 'No user message'],
  [['missing.json'], 'no such file'],
])('%j is refused', async (args, message) => {
  const files = {
    'other.json': '{"level": "info"}',
    'image.json': lines([{ role: 'user', content: [{ type: 'image_url' }] }]),
  };
  const result = await createProject({ settings, files }).cli('add', '--from', ...args);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('the added conversation passes on an agent that acts as logged, and blocks one that stops', async () => {
  let books = true;
  const agent = await startAgent((input) => ({ answer: 'Right.', calls: books && input === FRIDAY ? ['book'] : [] }));
  const project = createProject({ settings: { agent: { url: agent.url, reply: { tools: '$.calls' } } } });
  await project.cli('add', '--from', LOG, '--conversation', '2');
  expect(await project.run()).toMatchObject({ verdict: 'passed', score: { passed: 1 } });
  books = false;
  expect(await project.run()).toMatchObject({ verdict: 'blocked' });
});

test('a line that is cut off, and a message of unknown role, are named', async () => {
  const files = { 'cut.jsonl': `${lines(question, { role: 'narrator', content: 'Hm' }, call)}\n{"role": "us` };
  const { code, output } = await createProject({ settings, files }).cli('add', '--from', 'cut.jsonl');
  expect(code).toBe(0);
  expect(output).toContain('cut.jsonl: 1 line could not be read: line 4');
  expect(output).toMatch(/narrator/);
});
