import { expect, test } from 'vitest';
import { PNG } from '../rig/files.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

async function judgeWith(file, source, { judge, testCase, ...settings } = {}) {
  const { url } = await startAgent(() => 'Good day.');
  return createProject({
    settings: { agent: { url }, judge: { run: `${file}:rate`, ...judge }, ...settings },
    cases: [{ input: 'Hello', rubric: 'Is polite.', ask_once: true, ...testCase }],
    files: { [file]: source, 'agent-tests/a.png': PNG },
  });
}

test.each([
  ['judge.py', 'def rate(request): return \'{"reason": "It is.", "rating": "met"}\'', 'passed'],
  ['judge.py', 'async def rate(request): return {"reason": "It is not.", "rating": "not_met"}', 'failed'],
  ['judge.mjs', 'export const rate = () => ({ text: \'{"reason": "It is.", "rating": "met"}\' });', 'passed'],
  ['judge.mjs', 'export const rate = () => "Looks good to me.";', 'error'],
  ['judge.mjs', 'export const rate = () => true;', 'error'],
  ['judge.py', 'def rate(request): raise RuntimeError("No model")', 'error'],
])('%s: %s', async (file, source, status) => {
  expect((await (await judgeWith(file, source)).run()).cases).toMatchObject([{ status }]);
});

test('the function is given the prompt, the schema, the model, the body and the files', async () => {
  const source = `import json
def rate(request):
    json.dump(request, open("given.json", "w"))
    return {"reason": "It is.", "rating": "met"}`;
  const judge = { model: 'own-model', body: { temperature: 0 } };
  const { run, read } = await judgeWith('judge.py', source, { judge, testCase: { attachments: 'a.png' } });
  expect((await run()).code).toBe(0);
  const given = JSON.parse(read('given.json'));
  expect(given).toMatchObject({
    ...{ role: 'judge', model: 'own-model', temperature: 0, schema: { required: ['reason', 'rating'] } },
    prompt: expect.stringMatching(/Good day\..*Is polite\./s),
    attachments: [{ name: 'a.png', media_type: 'image/png', data: PNG.toString('base64') }],
  });
  expect(given.messages.map(({ content }) => content)).toEqual([given.system, given.prompt]);
});

test('the tokens that it reports are priced', async () => {
  const source = `export const rate = () => ({ text: '{"reason": "It is.", "rating": "met"}', usage: { input_tokens: 1000, output_tokens: 100 } });`;
  const { url } = await startAgent(() => 'Good day.');
  const judge = { price: { per_million_input: 10, per_million_output: 100 } };
  const project = await judgeWith('judge.mjs', source, { judge, agent: { url, price: 0 }, credits: { unit: 'usd' } });
  expect((await project.run()).credits.spent).toBeCloseTo(0.02);
});

const raising = (status, text) => `calls = []
class Refused(Exception):
    status_code = ${status}
def rate(request):
    calls.append(1)
    if len(calls) == 1: raise Refused("${text}")
    return {"reason": "It is.", "rating": "met"}`;

test.each([
  [429, 'Rate limit reached', { code: 0 }],
  [429, 'insufficient_quota', { code: 3, verdict: 'no_credits' }],
])("an SDK's error means what its status would from a server: %i %s", async (status, text, outcome) => {
  expect(await (await judgeWith('judge.py', raising(status, text))).run()).toMatchObject(outcome);
});

test('a function that is not there is named before the agent is asked', async () => {
  const { url, requests } = await startAgent(() => 'Good day.');
  const { code, output } = await (await judgeWith('judge.py', 'def grade(request): pass', { agent: { url } })).cli(
    'run',
  );
  expect([code, output, requests]).toEqual([4, expect.stringContaining('judge.py:rate could not be loaded'), []]);
});

test('a key beside it is refused', async () => {
  const { cli } = await judgeWith('judge.py', 'def rate(request): pass', { judge: { token_command: 'true' } });
  expect(await cli('validate')).toMatchObject({ code: 2, output: expect.stringContaining('is for a server') });
});
