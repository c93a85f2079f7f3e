import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProxy } from '../../src/io/http/client.js';
import { createProject } from '../rig/project.js';
import { reply, serve, startAgent } from '../rig/servers.js';
import { askOne } from '../targets/asking.js';
import { inTurn } from '../targets/replies.js';

const KEY = 'sk-test-0123456789abcdef';
const fine = () => ({ answer: 'Fine.' });
const keyed = { agent: { api_key: '${AGENT_KEY}', headers: { 'X-Tenant': 'shop' } }, env: { AGENT_KEY: KEY } };
const redirect = (status, location) => () => reply(status, '', { location });

describe('redirects', () => {
  test('on the same origin keep the body and the credentials', async () => {
    const { run, requests } = await askOne(inTurn(redirect(308, '/chat/'), fine), keyed);
    expect(run.code).toBe(0);
    expect(requests[1]).toMatchObject({
      path: '/chat/',
      body: { input: 'Hello?' },
      headers: { authorization: `Bearer ${KEY}` },
    });
  });

  test.each([
    [307, 'POST'],
    [301, 'POST'],
    [302, 'GET'],
  ])('by %i to another origin carry no configured header', async (status, method) => {
    const other = await serve(() => reply(401, {}));
    const { result } = await askOne(redirect(status, `${other.url}/chat?ticket=private`), keyed);
    expect(other.requests.map((request) => request.method)).toEqual([method]);
    expect(JSON.stringify(other.requests)).not.toMatch(/sk-test|shop/);
    expect(result.reason).toContain('set it to the final address');
    expect(result.reason).not.toContain('ticket');
  });

  test.each([
    ['body', '', { body: { q: '{{input}}', pass: '${AGENT_KEY}' } }],
    ['address', `/?key=${KEY}`, keyed.agent],
  ])('to another origin are not followed with a secret in the %s', async (_, path, agent) => {
    const other = await serve(fine);
    const { result } = await askOne(redirect(307, other.url + path), { ...keyed, agent });
    expect(other.requests).toEqual([]);
    expect(result.reason).toContain('holds a secret');
  });
});

test('a version on another origin gets its own headers alone', async () => {
  const other = await serve(() => ({ version: 'v9' }));
  const version = { url: other.url, headers: { 'X-Own': 'yes' } };
  const { run } = await askOne(fine, { ...keyed, agent: { ...keyed.agent, version } });
  expect(run.version).toBe('v9');
  expect(other.requests[0].headers['x-own']).toBe('yes');
  expect(JSON.stringify(other.requests)).not.toMatch(/sk-test|shop/);
});

test('a user and password in the URL are sent, and neither they nor the query are shown', async () => {
  const { url, requests } = await serve(() => reply(404, {}));
  const { output } = await createProject({
    settings: { agent: { url: `${url.replace('//', '//ann:p%40ss@')}/chat?tenant=acme` } },
    cases: [{ input: 'Hello?', must_contain: 'fine' }],
  }).cli('run');
  expect(requests[0]).toMatchObject({
    path: '/chat?tenant=acme',
    headers: { authorization: `Basic ${btoa('ann:p@ss')}` },
  });
  expect(output).toContain(`${url}/chat`);
  expect(output).not.toMatch(/ann:|p%40ss|acme/);
});

test.each([
  ['an answer and a tool call', (key) => ({ answer: `Your key is ${key}`, calls: [{ name: 'log', args: { key } }] })],
  ['an error', (key) => reply(400, { error: `Bad key ${key}` })],
  ['a refusal of the key', (key) => reply(401, { error: `Bad key ${key}` })],
  ['the name of a field', (key) => ({ [key.slice(7)]: 'x' })],
])('a key echoed in %s is in no output and not in the history', async (_, echo) => {
  const agent = await startAgent((_, { headers }) => echo(headers.authorization));
  const project = createProject({
    settings: { agent: { url: agent.url, api_key: '${AGENT_KEY}', reply: { tools: '$.calls' } } },
    cases: [{ input: 'Hello?', must_contain: 'fine' }],
    env: keyed.env,
  });
  const ran = await project.cli('run', '--json', '--markdown', 'r.md', '--html', 'r.html', '--junit', 'r.xml');
  const shown = await project.cli('show');
  const files = readdirSync(project.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const kept = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  expect(ran.stdout).toContain('***');
  expect(files.some(({ parentPath }) => parentPath.includes('.agent-gate'))).toBe(true);
  expect([ran.output, shown.output, ...kept].join()).not.toContain(KEY.slice(-12));
});

describe('proxies', () => {
  test.each([
    ['agent.test', { HTTP_PROXY: 'p' }, true],
    ['agent.test', { http_proxy: 'p' }, true],
    ['agent.test', { HTTPS_PROXY: 'p' }, false],
    ['agent.test', { HTTP_PROXY: 'p', NO_PROXY: 'localhost, .test' }, false],
    ['agent.test', { HTTP_PROXY: 'p', no_proxy: '*' }, false],
    ['agent.test', { HTTP_PROXY: 'p', NO_PROXY: 'agent.test:1' }, true],
    ...['localhost', 'app.localhost', '127.0.0.2', '[::1]', '0x7f.1'].map((host) => [host, { HTTP_PROXY: 'p' }, false]),
  ])('%s with %o: proxied is %s', (host, env, isProxied) => {
    expect(findProxy(new URL(`http://${host}`), env) !== undefined).toBe(isProxied);
  });

  test('HTTP_PROXY is asked for any address but loopback', async () => {
    const proxy = await serve(fine);
    const env = { HTTP_PROXY: proxy.url };
    expect((await askOne(fine, { env })).run.code).toBe(0);
    expect(proxy.requests).toEqual([]);
    const cases = [{ input: 'Hello?', must_contain: 'fine', ask_once: true }];
    expect((await createProject({ settings: { agent: { url: 'http://agent.test' } }, cases, env }).run()).code).toBe(0);
    expect(proxy.requests.map(({ path }) => path)).toEqual(['http://agent.test/']);
  });

  test('HTTPS_PROXY is asked for a tunnel with its own password, and a refusal names it', async () => {
    const tunnels = [];
    const proxy = createServer().on('connect', ({ url, headers }, socket) => {
      tunnels.push({ url, headers });
      socket.end(`HTTP/1.1 403 Forbidden\r\n\r\n`);
    });
    await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void proxy.close());

    const run = await createProject({
      settings: { agent: { ...keyed.agent, url: 'https://agent.test' } },
      cases: [{ input: 'Hello?', must_contain: 'fine' }],
      env: { ...keyed.env, HTTPS_PROXY: `http://ann:pass@127.0.0.1:${proxy.address().port}` },
    }).run();

    expect(tunnels).toMatchObject([
      { url: 'agent.test:443', headers: { 'proxy-authorization': `Basic ${btoa('ann:pass')}` } },
    ]);
    expect(JSON.stringify(tunnels)).not.toContain(KEY);
    expect(run.cases[0].reason).toMatch(/the proxy answered HTTP 403\. Check HTTPS_PROXY/);
  });
});

test('https to a plain port names the secure connection', async () => {
  const { url } = await serve(fine);
  const { result } = await askOne(fine, { agent: { url: url.replace('http', 'https') } });
  expect(result.reason).toContain('the secure connection failed');
});
