import { describe, expect, test } from 'vitest';
import { readSettings } from '../../src/config/settings/read.js';
import { scratchFolder } from '../rig/folder.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';
import { settingsOf, withLines } from './reading.js';

const AGENT = 'agent:\n  url: http://127.0.0.1:1/chat\n';

test('only agent.url is required', () => {
  expect(settingsOf(AGENT).settings).toEqual({
    cases: ['agent-tests'],
    max_cases: 10_000,
    concurrency: 8,
    agent: {
      name: 'agent',
      protocol: 'http',
      url: 'http://127.0.0.1:1/chat',
      headers: {},
      reply: {},
      start_timeout: 120_000,
      stream: false,
      max_tool_rounds: 5,
      assistant_id: 'agent',
      timeout: 60_000,
      retrieval_tools: [],
      omits_empty_tools: false,
      ask_once: false,
    },
    credits: { unit: 'credits', when_short: 'run' },
    gate: {
      fail_on: 'regression',
      false_blocks: 0.01,
      confirm_new: true,
      max_attempts: 20,
      patience: 60_000,
      forbidden_tools: [],
      ignore_tools: [],
      ignore_failed_calls: false,
    },
    checks: [],
    hide_answers: false,
  });
});

test.each([
  ...['80%', '0.8', '80'].map((share) => [`gate: { Min score: ${share} }`, { gate: { min_score: 0.8 } }]),
  ...['90s', '1.5m', '1m 30s', '90000ms', '90 seconds'].map((time) => [
    `  timeout: ${time}`,
    { agent: { timeout: 90_000 } },
  ]),
  ['  model: 1.10\n  name: 007', { agent: { model: '1.10', name: '007' } }],
  ['  protocol: a2a\n  version: { wait: 0 }', { agent: { version: { path: '$.version', wait: 0 } } }],
  ['  headers: { x_Api_Version: 2.0 }', { agent: { headers: { x_Api_Version: '2.0' } } }],
  [
    '  body: { userText: "{{input}}", n: 1.5, s: "1", b: true, z: null, zip: 007, id: 12345678901234567890 }',
    {
      agent: {
        body: { userText: '{{input}}', n: 1.5, s: '1', b: true, z: null, zip: '007', id: '12345678901234567890' },
      },
    },
  ],
  ['judge: { protocol: Anthropic, model: m }', { judge: { url: 'https://api.anthropic.com', timeout: 60_000 } }],
  ['  reply: $.text', { agent: { reply: { answer: '$.text' } } }],
  ['credits: { balance: 0 }', { credits: { balance: 0 } }],
  [
    'credits: { balance: { provider: vercel, apiKey: k } }',
    { credits: { balance: { provider: 'vercel', api_key: 'k' } } },
  ],
  ['checks:\n  - { name: v, must_contain: 1.10 }', { checks: [{ name: 'v', must_contain: ['1.10'] }] }],
  [
    'checks:\n  - { name: p, must_contain: "${{fields.price}}" }',
    { checks: [{ must_contain: ['${{fields.price}}'] }] },
  ],
  ['gate:\nchecks:', { gate: { fail_on: 'regression' }, checks: [] }],
])('reads %j', (text, expected) => {
  expect(settingsOf(AGENT + text)).toMatchObject({ problems: [], settings: expected });
});

test.each([
  ['  timeout: 60', /^3: agent.timeout needs a unit, as in 500ms, 60s or 5m; found "60"/],
  ['  timeout: 5 parsecs', /^3: agent.timeout must be a duration/],
  ['  timeout: 0s', /^3: agent.timeout must be a duration/],
  ['  protocol: openai', /^3: agent.protocol must be one of http, openai-chat/],
  ['  protocol: anthropic', /^3: agent.model is missing/],
  ['  name: a --> b', /^3: agent.name must be up to 64 letters/],
  ['  headers: { "a b": c }', /^3: agent.headers.a b is not a header name/],
  ['  headers: { a: "b\\nc" }', /^3: agent.headers.a holds a line break/],
  ['  headers: { a: b, A: c }', /^3: agent.headers.A is set twice/],
  ['  api_key: $AGENT_KEY', /^3: agent.api_key reads a variable only with braces/],
  ['  api_key: ${{ secrets.KEY }}', /^3: agent.api_key holds a workflow expression/],
  ['  model: ${A-b}', /^3: agent.model holds a \${ that is no variable/],
  ['  version: { url: ${A}/v }', /^3: .*put a value with \${…} in quotes/],
  ['  version: { path: $.v }', /^3: agent.version.url is missing/],
  ['  reply:\n    answer: data.text', /^4: agent.reply.answer must be a JSONPath/],
  ['  reply:\n    answer: $.a[', /^4: agent.reply.answer must be a JSONPath/],
  ['  body:\n    q: "{{imput}}"', /^4: .*Did you mean {{input}}/],
  ['  body: { q: hello }', /^3: agent.body never sends the question/],
  ['  price: { per_million_input: 1 }', /^3: A price by tokens needs both/],
  ['judge:\n  api_key: k\n  timeout: 1s', /^3: judge.model is missing/],
  ['credits:\n  balance:\n    url: ftp://a\n    path: $', /^5: credits.balance.url must be a whole URL/],
  ['credits:\n  balance:\n    url: http://a\n    path: $\n    headrs: {}', /^7: .*Did you mean headers/],
  ['credits: { budget: -1 }', /^3: credits.budget must be a plain number/],
  ['credits:\n  budget:', /^4: credits.budget is blank/],
  ['gate: { min_score: 120 }', /^3: gate.min_score must be a percentage/],
  ['  body:\n    q: {{input}}', /^4: Put a value that starts with {{ in quotes, as in "{{input}}"/],
  ['  response: $.text', /^3: "response" is not a key. Say where the answer is with reply/],
  ['  answer: $.text', /^3: "answer" belongs under reply/],
  ['reply: { answer: $.text }', /^3: "reply" belongs under agent/],
  ['min_score: 80%', /^3: "min_score" belongs under gate/],
  ['concurrency: 1.5', /^3: concurrency must be a whole number/],
  ['checks:\n  - { name: a, rubric: r }\n  - { Name: a, rubric: s }', /^5: Two checks are named "a"/],
  ['checks:\n  - { name: a, match: exact }', /^4: This check tests nothing/],
  ['---\ngate: {}', /^4: Settings are one document/],
])('refuses %j', (text, message) => {
  const { settings, problems } = settingsOf(AGENT + text);
  expect(withLines(problems)).toEqual([expect.stringMatching(message)]);
  expect(settings).toBeUndefined();
});

test('a faulty file still tells whose cases are where; a missing one says how to start', () => {
  const faulty = settingsOf('Cases: t\nmax_cases: 3\nagent: { name: shop }');
  expect(faulty).toMatchObject({ settings: undefined, agentName: 'shop', casePatterns: ['t'], maxCases: 3 });
  expect(faulty.problemAt(['agent', 'reply', 'tools'], 'm')).toEqual({ file: 'agent-gate.yml', line: 3, message: 'm' });
  const missing = readSettings({ cwd: scratchFolder(), env: {} });
  expect(missing).toMatchObject({ casePatterns: undefined, problems: [{ message: expect.stringContaining('init') }] });
});

describe('variables', () => {
  test('are filled once, after parsing, in any kind of key', () => {
    const text = `${AGENT}  model: \${M}\n  api_key: \${NONE:-}\n  assistant_id: $\${M}\nconcurrency: \${N}\nmax_cases: \${EMPTY:-5}`;
    const { settings } = settingsOf(text, { M: 'a: ${N} # "b', N: '3', EMPTY: '' });
    expect(settings).toMatchObject({
      concurrency: 3,
      max_cases: 5,
      agent: { model: 'a: ${N} # "b', assistant_id: '${M}' },
    });
    expect(settings.agent).not.toHaveProperty('api_key');
  });

  test('when unset, leave the settings readable and are listed by key', () => {
    const text =
      'agent:\n  url: ${DEPLOYMENT_URL}/chat\n  timeout: ${constructor}\nJudge: { model: m, apiKey: "${K}" }';
    const { settings, unset } = settingsOf(text, { K: '' });
    expect(settings).toBeDefined();
    expect(unset).toMatchObject([
      {
        path: ['agent', 'url'],
        problem: { line: 2, variable: 'DEPLOYMENT_URL', message: expect.stringContaining('--url') },
      },
      { path: ['agent', 'timeout'], problem: { variable: 'constructor' } },
      { path: ['judge', 'api_key'], problem: { line: 4, variable: 'K' } },
    ]);
  });

  test('never have their value shown', () => {
    const text = 'agent:\n  url: ${V}\n  name: ${V}\n  protocol: ${V}\n  timeout: ${V}\n  api_key: ${V}\n  reply: ${V}';
    const { problems } = settingsOf(text, { V: 'hunter2\n!' });
    expect(problems).toHaveLength(6);
    expect(JSON.stringify(problems)).not.toContain('hunter2');
  });

  test('reach the agent without a doubled slash or a trailing line break', async () => {
    const agent = await startAgent(() => 'ok');
    const { run } = createProject({
      settings: { agent: { url: '${DEPLOYMENT_URL}/chat', headers: { Authorization: 'Bearer ${KEY}' } } },
      cases: [{ input: 'q', must_contain: 'ok' }],
      env: { KEY: 'key-123456\n' },
    });
    expect((await run('--preview', '--url', `${agent.url}/`)).code).toBe(0);
    expect(agent.requests).toMatchObject([{ path: '/chat', headers: { authorization: 'Bearer key-123456' } }]);
  });
});

test.each([
  ['  api_key: written-key', ['written-key']],
  ['  headers: { Authorization: Bearer written-token, Content-Type: application/json }', ['written-token']],
  ['  headers: { Authorization: Basic dXNlcjpwYXNzd29yZA== }', ['dXNlcjpwYXNzd29yZA==', 'password']],
  ['  headers: { X-Tenant: "${PLAIN}", Referer: "${DEPLOYMENT_URL}" }', ['plain-value']],
  ['  model: ${PLAIN}\n  body: { q: "{{input}}", t: "${MY_TOKEN}", prompt_cache_key: support }', ['token-value']],
  ['  version: { url: "${DEPLOYMENT_URL}/v?lang=english&api_key=a%2Fb" }', ['a%2Fb', 'a/b']],
  ['  version: { url: "http://me:pass-word@a" }', ['pass-word', btoa('me:pass-word')]],
])('the secrets of %j', (text, secrets) => {
  const env = {
    PLAIN: 'plain-value',
    ...(text.includes('MY_TOKEN') && { MY_TOKEN: 'token-value' }),
    DEPLOYMENT_URL: 'http://127.0.0.1:2',
  };
  expect(settingsOf(AGENT + text, env)).toMatchObject({ problems: [], secrets });
});

test.each([
  ['${N8N_URL}', 'https://a.example/webhook/orders', ['/webhook/orders']],
  ['${AGENT_URL}', 'https://a.example/v1/k9Xq72LmZp/chat', ['/v1/k9Xq72LmZp/chat', 'k9Xq72LmZp']],
  ['https://a.example/flows/${FLOW}/run', '5f1c9a7e-3b2d', ['5f1c9a7e-3b2d']],
  ['${AGENT_URL}', 'https://a.example/api/v1/chat', []],
  ['${AGENT_URL}/chat', 'https://a.example/builds/a1b2c3d4', []],
  ['https://a.example/models/${MODEL}', 'model-20260301', []],
])('the secrets in the path of %s, given %s', (url, value, expected) => {
  const { secrets } = settingsOf(`agent: { url: "${url}" }`, { [/\{(\w+)/.exec(url)[1]]: value });
  expect([...new Set(secrets)]).toEqual(expected);
});
