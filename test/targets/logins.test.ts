import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { chatCompletion, reply, serve } from '../rig/servers.js';
import { askOne, manyCases } from './asking.js';

const SECRET = 'p@ss word+0123456789';
const BASIC = `Basic ${Buffer.from('ci:p%40ss%20word%2B0123456789').toString('base64')}`;
const readForm = (body) => Object.fromEntries(new URLSearchParams(body));

async function signIn({ issue, answer = () => ({ answer: 'fine' }), cases = manyCases(1), agent: extra, ...settings }) {
  const tokens = await serve((request) => {
    const access_token = `issued-number-${tokens.requests.length}`;
    return issue?.(request, access_token) ?? { access_token, expires_in: 3600 };
  });
  const agent = await serve(answer);
  const oauth = { token_url: `${tokens.url}/token`, client_id: 'ci', client_secret: '${CLIENT}', scope: 'read write' };
  const project = createProject({
    settings: { agent: { url: agent.url, oauth, ...extra?.(agent.url) }, gate: { max_attempts: 1 }, ...settings },
    cases,
    env: { CLIENT: SECRET },
  });
  const listSent = () =>
    agent.requests.map(({ headers }) => headers.authorization.replace('Bearer issued-number-', ''));
  return { ...project, tokens, agent, listSent };
}

describe('agent.oauth', () => {
  test('one token serves every case, and validate and estimate ask for none', async () => {
    const { run, cli, tokens, listSent } = await signIn({ cases: manyCases(6) });
    for (const command of ['validate', 'estimate']) expect((await cli(command)).code).toBe(0);
    expect(tokens.requests).toEqual([]);
    expect((await run()).code).toBe(0);
    expect(listSent()).toEqual(Array(6).fill('1'));
    expect(tokens.requests.map(({ headers, body }) => [headers.authorization, readForm(body)])).toEqual([
      [BASIC, { grant_type: 'client_credentials', scope: 'read write' }],
    ]);
  });

  test('a server that takes the secret only in the form gets it there', async () => {
    const issue = ({ body }) =>
      readForm(body).client_secret === SECRET ? undefined : reply(401, { error: 'invalid_client' });
    expect((await (await signIn({ issue })).run()).code).toBe(0);
  });

  test('a token is renewed before it expires', async () => {
    const issue = (_, access_token) => ({ access_token, expires_in: '0.02' });
    const answer = () => sleep(30, { answer: 'fine' });
    const { run, listSent } = await signIn({ issue, answer, cases: manyCases(2), concurrency: 1 });
    expect((await run()).code).toBe(0);
    expect(listSent()).toEqual(['1', '2']);
  });

  test('a token that the agent refuses is renewed once', async () => {
    const answer = ({ headers }) => (headers.authorization.endsWith('-1') ? reply(401, {}) : { answer: 'fine' });
    const revoked = await signIn({ answer });
    expect((await revoked.run()).code).toBe(0);
    expect(revoked.listSent()).toEqual(['1', '2']);

    const refused = await signIn({ answer: () => reply(401, {}) });
    expect(await refused.cli('run')).toMatchObject({ code: 4, output: expect.stringContaining('Check agent.oauth.') });
    expect(refused.listSent()).toEqual(['1', '2']);
  });

  test.each([
    [() => reply(401, { error: 'invalid_client' }), 'agent.oauth.client_id and client_secret'],
    [() => reply(404, 'Not found'), 'agent.oauth.token_url'],
    [() => ({ token: 'under-another-name' }), 'sent no access_token'],
  ])('a login that fails stops the run, and is not the refusal that a case expects: %#', async (issue, advice) => {
    const { cli, agent } = await signIn({ issue, cases: manyCases(1, { expected_status: [401, 404] }) });
    const { code, output } = await cli('run');
    expect([code, agent.requests]).toEqual([4, []]);
    expect(output).toContain(advice);
    expect(output).not.toContain('under-another-name');
  });

  test('an outage of the token server is retried', async () => {
    const issue = (_, token) => (token.endsWith('-1') ? reply(500, {}) : undefined);
    expect((await (await signIn({ issue })).run()).code).toBe(0);
  });

  test('the token and the secret are masked', async () => {
    const answer = ({ headers }) => ({ answer: `fine ${headers.authorization} ${SECRET}` });
    const { cases } = await (await signIn({ answer })).run();
    expect(cases[0].actual_output).toBe('fine Bearer *** ***');
  });

  test("the version is read with the token only on the agent's own origin", async () => {
    const answer = () => ({ answer: 'fine', version: 'v1' });
    const home = await signIn({ answer, agent: (url) => ({ version: { url: `${url}/version` } }) });
    expect((await home.run()).code).toBe(0);
    expect(home.agent.requests[0]).toMatchObject({ path: '/version', headers: { authorization: expect.any(String) } });

    const other = await serve(answer);
    expect((await (await signIn({ agent: () => ({ version: { url: other.url } }) })).run()).code).toBe(0);
    expect(other.requests[0].headers.authorization).toBeUndefined();
  });

  test.each([{ api_key: 'abc' }, { headers: { Authorization: 'Bearer abc' } }])('is refused beside %j', async (key) => {
    expect((await (await signIn({ agent: () => key })).cli('validate')).output).toContain('both sign in');
  });
});

describe('cookies', () => {
  test('are kept within a conversation, never between two, and a session is masked', async () => {
    const { url, requests } = await serve(({ body, headers }) =>
      reply(200, { answer: `fine ${headers.cookie}` }, { 'set-cookie': `sid=session-of-${body.input}; Path=/` }),
    );
    const { cases } = await createProject({
      settings: { agent: { url, headers: { Cookie: 'lang=en; sid=old' } }, concurrency: 1 },
      cases: ['a', 'b'].map((name) => ({ turns: [name, 'more'], must_contain: 'fine' })),
    }).run('--preview');
    expect(requests.map(({ headers }) => headers.cookie)).toEqual([
      'lang=en; sid=old',
      'lang=en; sid=session-of-a',
      'lang=en; sid=old',
      'lang=en; sid=session-of-b',
    ]);
    expect(cases[0].turns[1].actual_output).toBe('fine lang=en; sid=***');
  });

  test('follow a redirect on their own origin only', async () => {
    const other = await serve(() => ({ answer: 'fine' }));
    const { run, requests } = await askOne(({ path }) =>
      reply(307, {}, path === '/' ? { location: '/in', 'set-cookie': 'seen=1' } : { location: other.url }),
    );
    expect(run.code).toBe(0);
    expect([...requests, ...other.requests].map(({ headers }) => headers.cookie)).toEqual([
      undefined,
      'seen=1',
      undefined,
    ]);
  });
});

test('the content type of a form sends the body as one', async () => {
  const agent = {
    headers: { 'Content-Type': 'application/x-www-form-urlencoded; charset=utf-8' },
    body: { q: '{{input}}', top: 3, user: '{{fields.user}}' },
  };
  const testCase = { input: 'a&b=c + é?', fields: { user: { name: 'A' } } };
  const { requests } = await askOne(() => ({ answer: 'fine' }), { agent, testCase });
  expect(readForm(requests[0].body)).toEqual({ q: 'a&b=c + é?', top: '3', user: '{"name":"A"}' });
});

describe('placeholders in url', () => {
  async function ask(path, agent = {}) {
    const { url, requests } = await serve(() => chatCompletion('fine', { answer: 'fine' }));
    const turns = ['a&b #1', 'é?'];
    const cases = ['x/y', 'z'].map((tenant) => ({ turns, fields: { tenant }, must_contain: 'fine' }));
    const project = createProject({ settings: { agent: { url: url + path, ...agent }, concurrency: 1 }, cases });
    expect((await project.run('--preview')).code).toBe(0);
    return requests;
  }

  test('give each conversation its own session', async () => {
    const requests = await ask('/sessions/{{conversation_id}}');
    expect(requests.map(({ path }) => path)).toEqual(requests.map(({ body }) => `/sessions/${body.conversation_id}`));
    expect(new Set(requests.map(({ path }) => path)).size).toBe(2);
  });

  test('are encoded, and filled for each turn', async () => {
    const [first, second] = await ask('/{{fields.tenant}}?q={{input}}', { body: {} });
    expect([first.path, second.path]).toEqual(['/x%2Fy?q=a%26b%20%231', '/x%2Fy?q=%C3%A9%3F']);
  });

  test('work in the base URL of another protocol', async () => {
    const requests = await ask('/{{fields.tenant}}/v1', { protocol: 'openai-chat', model: 'a-model' });
    expect(requests.at(-1).path).toBe('/z/v1/chat/completions');
  });

  const url = 'http://127.0.0.1:9';
  test.each([
    [{ agent: { url: `${url}/{{session}}` } }, 'unknown placeholder {{session}} in "agent.url"'],
    [{ agent: { url, baseline_url: `${url}/{{session}}` } }, 'unknown placeholder {{session}} in "agent.baseline_url"'],
    [{ agent: { url, api_key: '{{fields.token}}' } }, '{{fields.token}}, which this case lacks'],
    [{ agent: { url: `${url}?token={{fields.token}}` } }, '{{fields.token}}, which this case lacks'],
    [{ agent: { url: 'http://{{fields.tenant}}.localhost' } }, 'only in its path and query'],
    [{ agent: { url: `${url}?q={{input}}`, protocol: 'ag-ui' } }, 'cannot hold the question'],
    [{ agent: { url, version: { url: `${url}/{{version}}` } } }, "filled only in the agent's own request"],
    [{ agent: { url }, judge: { url, model: 'm', api_key: '{{KEY}}' } }, 'For a variable, write ${NAME}'],
  ])('%j is refused', async (settings, message) => {
    const { code, output } = await createProject({ settings, cases: manyCases(1) }).cli('validate');
    expect(output).toContain(message);
    expect(code).toBe(2);
  });
});

test.each([
  ['Authorization', 'Bearer {{fields.login}}', 'opaque-0123456789', 'Bearer ***'],
  ['Cookie', 'sid={{fields.login}}', 'opaque-0123456789', 'sid=***'],
  ['Cookie', '{{fields.login}}', 'sid=opaque-0123456789; lang=en', '***; lang=en'],
  ['Authorization', 'Test {{fields.login}}', 'customer@example.com', 'Test customer@example.com'],
  ['X-Order', '{{fields.login}}', 'opaque-0123456789', 'opaque-0123456789'],
])('a field from setup that is sent as %s: %s, holding %s, is shown as %s', async (name, template, login, shown) => {
  const agent = await serve(({ headers }) => ({ answer: `Got ${headers[name.toLowerCase()]}` }));
  const project = createProject({
    settings: { agent: { url: agent.url, headers: { [name]: template } }, setup: 'hooks.mjs:signIn' },
    cases: [{ input: 'Hi', must_contain: 'Got' }],
    files: { 'hooks.mjs': `export const signIn = () => (${JSON.stringify({ login })});` },
  });
  expect((await project.run()).cases[0].actual_output).toBe(`Got ${shown}`);
});
