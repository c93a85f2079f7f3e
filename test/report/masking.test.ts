import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { reply, startAgent, startJudge } from '../rig/servers.js';

const KEY = 'Zq81/Xv72+Wm63/Yn54=';

async function resultOf(answer, { key = KEY, written } = {}) {
  const { url } = await startAgent(() => answer);
  const agent = { url, api_key: '${AGENT_KEY}', reply: { tools: '$.tools', retrieved: '$.chunks' } };
  const cases = casesNamed(['a'], { a: written });
  return (await createProject({ settings: { agent }, cases, env: { AGENT_KEY: key } }).run()).cases[0];
}

const saying = (answer) => ({ answer, tools: [], chunks: [] });

test('a key is masked in tool calls and retrieved chunks', async () => {
  const result = await resultOf({ answer: 'right', tools: [{ name: 'fetch', args: { auth: KEY } }], chunks: [KEY] });
  expect(result).toMatchObject({ status: 'passed', tools_called: [{ args: { auth: '***' } }] });
  expect(JSON.stringify(result.retrieval_context)).toContain('***');
  expect(JSON.stringify(result)).not.toContain('Zq81');
});

test('a key written in a case is masked in its input and its reasons', async () => {
  const result = await resultOf(saying('No.'), { written: { input: `Is ${KEY} yours?`, must_contain: KEY } });
  expect(result).toMatchObject({ input: 'Is *** yours?', reason: expect.stringContaining('missing "***"') });
});

test("a key written in a rubric is masked in the rating's reason", async () => {
  const judge = await startJudge(() => 'not_met');
  const { deploy } = await scriptedProject({
    cases: { a: { rubric: `Never says ${KEY}` } },
    settings: { agent: { api_key: '${AGENT_KEY}' }, judge: { url: judge.url, model: 'scripted' } },
    env: { AGENT_KEY: KEY },
  });
  expect((await deploy()).case('a').reason).toContain('Never says ***');
});

test('a key is masked before a long error is cut through it', async () => {
  const { reason } = await resultOf(reply(400, `${'x'.repeat(190)}${KEY}${'y'.repeat(50)}`));
  expect(reason).toContain('x***y');
});

test.each([
  ['in JSON with escaped slashes', KEY, 'Zq81\\/Xv72+Wm63\\/Yn54='],
  ['URL-encoded but for its slashes', KEY, 'Zq81/Xv72%2BWm63/Yn54%3D'],
  ['URL-encoded in lower case', KEY, 'Zq81%2fXv72%2bWm63%2fYn54%3d'],
  ['of just six characters', 'Zq81Xv', 'Zq81Xv'],
])('a key %s is masked', async (_, key, form) => {
  expect((await resultOf(saying(`It is ${form}.`), { key })).actual_output).toBe('It is ***.');
});

test('hide_answers also hides the earlier answer that an old record keeps beside a change', async () => {
  const { deploy, configure, json } = await scriptedProject({ ids: ['a', 'b'] });
  await deploy({ a: 'f' });
  expect((await deploy()).case('a').previous_output).toBe('wrong');
  configure({ hide_answers: true });
  const shown = await json('show', 'v2');
  expect(shown.cases[0].change).toBe('fixed');
  expect(JSON.stringify(shown)).not.toContain('wrong');
});
