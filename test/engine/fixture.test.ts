import { expect, test, vi } from 'vitest';
import { listSurvivors, readLines } from '../rig/processes.js';
import { createProject } from '../rig/project.js';
import { reply, startAgent } from '../rig/servers.js';

const HOOKS = `import { appendFileSync } from 'node:fs';
appendFileSync('pids', process.pid + '\\n');
const log = (...words) => appendFileSync('log', words.filter(Boolean).join(' ') + '\\n');
let orders = 100;

export function order({ id }) {
  log('order', id);
  return { order: ++orders, token: 'sesame-' + orders };
}
export const unorder = ({ fields }) => log('unorder', fields.order);
export const coupon = async ({ fields }) => log('coupon', fields.order) ?? { coupon: { code: 'C' + fields.order } };
export const uncoupon = ({ fields }) => log('uncoupon', fields.coupon?.code);
export const remember = ({ conversation_id }) => log(conversation_id);
export const sees = ({ fields }) => log('check', fields.order, fields.plan) ?? true;
export function throws() { throw new Error('the boom'); }
export const nonsense = () => 'an order';
export function spins() { log('spinning'); for (;;); }
`;

async function createSuite(answer, testCase, settings = {}) {
  const agent = await startAgent(answer);
  const project = createProject({
    settings: {
      setup: 'hooks.mjs:order',
      teardown: 'hooks.mjs:unorder',
      gate: { confirm_new: false, max_attempts: 1 },
      ...settings,
      agent: { url: agent.url, ...settings.agent },
    },
    cases: [{ id: 'refund', input: 'Hi', must_contain: 'Done', ...testCase }],
    files: { 'hooks.mjs': HOOKS },
  });
  return { ...project, agent, log: () => readLines(project, 'log') };
}

const COUPON = { setup: 'hooks.mjs:coupon', teardown: 'hooks.mjs:uncoupon' };

test('a case’s hooks run inside those of the settings, and their fields reach the request and the checks', async () => {
  const project = await createSuite(
    (_, { body, headers }) => `Done: ${body.coupon} for ${headers.authorization}`,
    { ...COUPON, fields: { plan: 'pro' }, must_contain: 'C{{fields.order}}', passes_if: 'hooks.mjs:sees' },
    {
      agent: {
        headers: { authorization: 'Bearer {{fields.token}}' },
        body: { input: '{{input}}', coupon: '{{fields.coupon.code}}' },
      },
    },
  );
  const run = await project.run();
  expect(run.code).toBe(0);
  expect(project.log()).toEqual(['order refund', 'coupon 101', 'check 101 pro', 'uncoupon C101', 'unorder 101']);
  expect(project.agent.requests[0].headers.authorization).toBe('Bearer sesame-101');
  expect(JSON.stringify(run)).toContain('Done: C101 for Bearer ***');
});

test('every attempt is set up afresh, and so is a conversation that starts over', async () => {
  let asked = 0;
  const answer = () => (++asked === 1 ? reply(500, {}) : 'No');
  const project = await createSuite(answer, { critical: true }, { gate: { max_attempts: 3 } });
  await project.run();
  const orders = Array.from({ length: asked }, (_, index) => 101 + index);
  expect(asked).toBeGreaterThan(1);
  expect(project.log()).toEqual(orders.flatMap((order) => ['order refund', `unorder ${order}`]));
});

test('the hooks and the agent get the same conversation id, until the agent makes its own', async () => {
  const hooks = { setup: 'hooks.mjs:remember', teardown: 'hooks.mjs:remember' };
  const ours = await createSuite(() => 'Done', {}, hooks);
  await ours.run();
  expect(ours.log()).toEqual(Array(2).fill(ours.agent.requests[0].body.conversation_id));

  const agent = { reply: { conversation_id: '$.thread' } };
  const theirs = await createSuite(() => ({ answer: 'Done', thread: 't-7' }), {}, { ...hooks, agent });
  await theirs.run();
  expect(theirs.log().at(-1)).toBe('t-7');
});

test.each([
  ['setup throws', { setup: 'hooks.mjs:throws' }, /hooks\.mjs:throws threw.*the boom/s, 0],
  ['setup returns nonsense', { setup: 'hooks.mjs:nonsense' }, /must return an object of fields/, 0],
  ['setup leaves out a field', { must_contain: '{{fields.ordr}}' }, /After setup.*fields\.ordr/, 0],
  ['teardown throws', { teardown: 'hooks.mjs:throws' }, /hooks\.mjs:throws threw/, 1],
  ['the check takes the worker down', { passes_if: 'hooks.mjs:spins' }, /timed out/, 1],
])('when %s the case is an error, and teardown runs', async (_, testCase, reason, asked) => {
  const project = await createSuite(() => 'Done', testCase, { code: { timeout: '500ms' } });
  expect((await project.run()).cases).toMatchObject([{ status: 'error', reason: expect.stringMatching(reason) }]);
  expect(project.log().at(-1)).toBe('unorder 101');
  expect(project.agent.requests).toHaveLength(asked);
});

test('a team’s check applies where setup returns its field, and says so where it does not', async () => {
  const checks = ['order', 'invoice'].map((name) => ({ name, must_contain: `{{fields.${name}}}` }));
  const project = await createSuite(() => 'Done', {}, { checks });
  expect((await project.run()).cases[0].checks).toMatchObject([
    { name: 'must_contain', status: 'passed' },
    { name: 'order', status: 'failed', reason: expect.stringContaining('101') },
    { name: 'invoice', status: 'not_applicable' },
  ]);
});

test('a failure stands when teardown throws too', async () => {
  const project = await createSuite(() => 'No', { teardown: 'hooks.mjs:throws' });
  const reason = expect.stringMatching(/missing "Done".*the boom/s);
  expect((await project.run()).cases).toMatchObject([{ status: 'failed', reason }]);
});

test.each([
  ['the agent', () => undefined, {}],
  ['a check', () => 'Done', { passes_if: 'hooks.mjs:spins' }],
])('a run that is cancelled while it waits for %s tears down and leaves no process', async (_, answer, testCase) => {
  const project = await createSuite(answer, testCase);
  const running = project.run();
  const isWaiting = () => (testCase.passes_if ? project.log().includes('spinning') : project.agent.requests.length > 0);
  await vi.waitUntil(isWaiting, { timeout: 20_000 });
  project.cancel();
  expect((await running).code).toBe(4);
  expect(project.log().at(-1)).toBe('unorder 101');
  expect(listSurvivors(project)).toEqual([]);
});
