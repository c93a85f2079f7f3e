import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { createProject } from '../../rig/project.js';
import { reply, serve } from '../../rig/servers.js';
import { ask, expectError, lenient } from './asking.js';
import { testShop } from './contract.js';
import { adkPart, startA2a } from './servers/a2a.js';

const agentAt = ({ url }, more = {}) => ({ protocol: 'a2a', url, ...more });
const hello = (turn) => turn.reply('Hello.');
const isCard = ({ path }) => path.endsWith('.json');
const noWaiting = ({ params }) =>
  Object.assign(params, { configuration: { blocking: false, returnImmediately: true } });

// The SDK logs each crash that these tests cause.
beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));

describe.each(['1.0', '0.3'])('A2A %s', (version) => {
  const start = (options) => startA2a(version, options);

  testShop(async () => agentAt(await start()), { usage: false });

  test.each([
    ['a message', hello, 'Hello.'],
    ['the status message', (turn) => turn.status('completed', ['Hello.']), 'Hello.'],
    ['data', (turn) => turn.reply({ data: { days: 14 } }), '{"days":14}'],
    [
      'artifacts, and not from progress or thoughts',
      (turn) => {
        turn.status('working', ['Looking for a zebra.']);
        turn.artifact({ text: 'A zebra?', metadata: { adk_thought: true } }, 'Hel', 'lo.');
        turn.artifact('Goodbye.');
        turn.status('completed', ['Task done.']);
      },
      'Hello.\n\nGoodbye.',
    ],
  ])('takes the answer from %s', async (_, script, answer) => {
    const result = await ask(agentAt(await start({ script })), { turns: ['One', 'Two'], must_not_contain: 'zebra' });
    expect(result).toMatchObject({ code: 0, actual_output: answer, tools_called: null });
  });

  test('cannot pass a tool check on an agent that shows no calls', async () => {
    const result = await ask(agentAt(await start({ script: hello })), { input: 'Hi', forbidden_tools: ['refund'] });
    expectError(result, /tool/);
  });

  test('continues a task that asks for input, reading only what is new', async () => {
    const script = (turn) => {
      if (turn.continues) {
        turn.artifact('Refunded.');
        return turn.status('completed');
      }
      turn.status('working', [adkPart('function_call', { id: 'c', name: 'look', args: {} })]);
      turn.artifact('Found two orders.');
      turn.status('input-required', ['Which one?']);
    };
    const result = await ask(agentAt(await start({ script })), {
      turns: ['Refund', '1042', 'Again'],
      must_contain: 'one',
    });
    const asking = { actual_output: 'Found two orders.\n\nWhich one?', tools_called: [{ name: 'look' }] };
    expect(result.turns).toMatchObject([asking, { actual_output: 'Refunded.', tools_called: null }, asking]);
  });

  test('polls a task that is still working', async () => {
    const script = async (turn) => {
      turn.status('working', ['One moment.']);
      while (server.calls().length < 2) await sleep(5);
      turn.status('completed', ['Hello.']);
    };
    const server = await start({ script, edit: noWaiting });
    expect(await ask(agentAt(server), lenient())).toMatchObject({ code: 0, actual_output: 'Hello.' });
    expect(server.calls().filter(({ body }) => body.params.message)).toHaveLength(1);
  });

  test('gives up at the time-out on a task that never ends', async () => {
    const script = (turn) => new Promise(() => turn.status('working', ['One moment.']));
    const server = await start({ script, edit: noWaiting });
    expectError(await ask(agentAt(server, { timeout: '300ms' }), lenient()), /timed out/);
  });

  test.each([
    ['failed', /failed.*Not today/s],
    ['rejected', /rejected the task.*Not today/s],
    ['canceled', /cancelled the task/],
    ['auth-required', /authorization/],
  ])('a task that is %s gives an error, whatever it wrote', async (state, cause) => {
    const script = (turn) => {
      turn.artifact('You have');
      turn.status(state, ['Not today.']);
    };
    expectError(await ask(agentAt(await start({ script })), lenient()), cause);
  });

  test('fetches the card once for all cases, and sends the key and extra fields', async () => {
    const server = await start({ script: hello });
    const agent = agentAt(server, {
      api_key: 'key-123456',
      body: { metadata: { a: 'b' }, message: { metadata: { c: 'd' } } },
    });
    const run = await createProject({ settings: { agent }, cases: ['A', 'B', 'C'].map(lenient) }).run();
    expect(run.score).toMatchObject({ passed: 3 });
    expect(server.requests.filter(isCard)).toHaveLength(1);
    expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set(['Bearer key-123456']),
    );
    expect(server.calls()[0].body.params).toMatchObject(agent.body);
  });

  test("takes the card's version, and notices when it changes during the run", async () => {
    const script = (turn) => {
      if (turn.question === 'Deploy') server.card.version = '2.5.0';
      hello(turn);
    };
    const server = await start({ script });
    const agent = agentAt(server, { version: { expect: '2.4.0' } });
    expect((await ask(agent, lenient())).run).toMatchObject({ code: 0, version: '2.4.0' });
    expect((await ask(agent, lenient('Deploy'))).run).toMatchObject({ code: 4, causes: ['version_mismatch'] });
  });

  test.each([
    ['a base with a path', '/agents/shop', '/'],
    ['the card itself', '/agents/shop', '/.well-known/agent-card.json'],
    ['the endpoint', '', '/rpc'],
  ])('agent.url may be %s', async (_, mount, end) => {
    const { url } = await start({ script: hello, mount });
    expect((await ask(agentAt({ url: url + end }), lenient())).code).toBe(0);
  });

  test.each([
    ['', '/rpc'],
    ['/agents/shop', '/rpc'],
    ['/agents/shop', '/agents/shop/rpc'],
  ])('asks the deployment at "%s" itself when its card names %s elsewhere', async (mount, path) => {
    const production = await serve(() => ({}));
    const preview = await start({ script: hello, mount, endpoint: () => production.url + path });
    expect((await ask(agentAt(preview), lenient())).code).toBe(0);
    expect(production.requests).toEqual([]);
  });
});

describe('the card', () => {
  const cardOnly = (card) => serve((request) => (isCard(request) ? card : reply(404, 'Not found')));
  const offering = (url, more) => ({
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0', ...more }],
  });

  test('sends no credentials to an endpoint on another origin', async () => {
    const elsewhere = await startA2a('1.0', { script: hello });
    const home = await cardOnly(offering(`${elsewhere.url}/rpc`, { tenant: 'shop' }));
    const result = await ask(agentAt(home, { api_key: 'key-123456', headers: { 'X-Pass': 'pass-123456' } }), lenient());
    expect(result.code).toBe(0);
    expect(elsewhere.requests).toMatchObject([{ body: { params: { tenant: 'shop' } } }]);
    expect(JSON.stringify(elsewhere.requests)).not.toContain('123456');
  });

  test('is not followed to an internal address', async () => {
    const internal = await serve(() => ({}));
    const home = await cardOnly(offering(internal.url.replace('127.0.0.1', 'localhost')));
    expectError(await ask(agentAt(home), lenient()), /internal address/);
    expect(internal.requests).toEqual([]);
  });

  test('is not followed elsewhere when the deployment is merely down', async () => {
    const production = await startA2a('1.0', { script: hello });
    const preview = await serve((request) =>
      isCard(request) ? offering(`${production.url}/rpc`) : reply(503, 'Down', { 'retry-after': '0' }),
    );
    expect((await ask(agentAt(preview), lenient())).code).toBe(4);
    expect(production.requests).toEqual([]);
  });

  test("at the root does not stand in for a mistyped agent's", async () => {
    const { url, calls } = await startA2a('1.0', { script: hello });
    expectError(await ask(agentAt({ url: `${url}/agents/shpo` }), lenient()), /no agent card/);
    expect(calls()).toEqual([]);
  });

  test('with no JSON-RPC interface gives an error', async () => {
    const home = await cardOnly(offering('/rest', { protocolBinding: 'HTTP+JSON' }));
    expectError(await ask(agentAt(home), lenient()), /no JSON-RPC interface/);
  });

  test.each([
    ['1.0', '0.3'],
    ['0.3', '1.0'],
  ])('that names %s for a server of %s is forgiven', async (protocolVersion, version) => {
    const server = await startA2a(version, { script: hello });
    const home = await cardOnly(offering(`${server.url}/rpc`, { protocolVersion }));
    expect(await ask(agentAt(home), lenient())).toMatchObject({ code: 0, status: 'passed' });
  });
});

test('one failed poll does not abandon a task that is being paid for', async () => {
  const task = (state) => ({ id: 't', status: { state }, artifacts: [{ parts: [{ text: 'Hello.' }] }] });
  const replies = [
    { supportedInterfaces: [{ url: '/rpc', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }] },
    { result: { task: task('TASK_STATE_WORKING') } },
    reply(503, 'Restarting'),
    { result: task('TASK_STATE_COMPLETED') },
  ];
  const server = await serve(() => replies.shift());
  expect((await ask(agentAt(server), lenient())).code).toBe(0);
  expect(server.requests.map(({ body }) => body.method)).toEqual([undefined, 'SendMessage', 'GetTask', 'GetTask']);
});

test('a turn in which ADK marks nothing has no calls, if the card is that of ADK', async () => {
  const script = (turn) => {
    turn.artifact('Hello.');
    turn.status('completed');
  };
  const card = { skills: [{ id: 'shop', name: 'model', description: '', tags: ['llm'] }] };
  const result = await ask(agentAt(await startA2a('0.3', { script, card })), { input: 'Hi', expected_tools: [] });
  expect(result).toMatchObject({ code: 0, tools_called: [] });
});
