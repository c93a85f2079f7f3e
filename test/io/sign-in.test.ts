import { execFile } from 'node:child_process';
import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { SignatureV4 } from '@smithy/signature-v4';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clock } from '../rig/clock.js';
import { PNG } from '../rig/files.js';
import { CLI } from '../rig/processes.js';
import { createProject } from '../rig/project.js';
import { chatCompletion, listen, reply, serve, startAgent } from '../rig/servers.js';
import { manyCases } from '../targets/asking.js';
import { message, verdict } from '../targets/replies.js';
import { loopbackCertificate } from './certificate.js';

/** One body that is a good reply from an agent and from either kind of judge. */
const FINE = { answer: 'fine', ...chatCompletion(verdict('met')), ...message(verdict('met')) };
const ROLES = ['agent', 'judge'];

/** A project in which `role` has these settings. */
async function setUp(role, own, { count = 1, ...more } = {}) {
  const settings =
    role === 'agent'
      ? { agent: own }
      : { agent: { url: (await startAgent(() => 'fine')).url }, judge: { model: 'm', ...own } };
  return createProject({
    settings,
    cases: manyCases(count, role === 'judge' ? { rubric: 'Is fine.' } : undefined),
    ...more,
  });
}

/** All that a run prints and writes. */
async function collectOutput({ cli, folder }) {
  const { output } = await cli('run', '--markdown', '.agent-gate/report.md', '--junit', '.agent-gate/junit.xml');
  const files = readdirSync(join(folder, '.agent-gate'), { recursive: true, withFileTypes: true });
  return output + files.filter((one) => one.isFile()).map((one) => readFileSync(join(one.parentPath, one.name)));
}

const COUNTING = 'echo >> runs; echo "issued-token-number-$(grep -c "" runs)"';
const listTokens = ({ requests }) => requests.map(({ headers }) => Number(headers.authorization.split('-').at(-1)));

describe('token_command', () => {
  test.each(ROLES)('is run once for all calls of the %s, and not by validate or estimate', async (role) => {
    const server = await serve(() => FINE);
    const { cli, run } = await setUp(role, { url: server.url, token_command: COUNTING }, { count: 3 });
    for (const command of ['validate', 'estimate']) expect((await cli(command)).code).toBe(0);
    expect((await run()).code).toBe(0);
    expect(new Set(listTokens(server))).toEqual(new Set([1]));
  });

  const jwt = `h.$(printf '{"exp":%s}' $(($(date +%s) + 100)) | base64 | tr -d =).s`;
  test.each([
    ['expires_in', `echo "{\\"access_token\\": \\"$TOKEN\\", \\"expires_in\\": 100}"`, 90],
    ["az's expires_on", `echo "{\\"accessToken\\": \\"$TOKEN\\", \\"expires_on\\": $(($(date +%s) + 100))}"`, 90],
    ["a JWT's expiry", `echo "${jwt}$TOKEN"`, 90],
    ['nothing', 'echo $TOKEN', 270],
  ])('a token whose life is told by %s is renewed before it ends', async (_, print, seconds) => {
    const server = await serve(() => {
      if (server.requests.length === 2) clock.advance(seconds * 1000);
      return FINE;
    });
    const agent = { url: server.url, timeout: '10m', token_command: `TOKEN=$(${COUNTING}); ${print}` };
    const cases = [{ turns: ['One', 'Two', 'Three'], must_contain: 'fine', ask_once: true }];
    expect((await (await setUp('agent', agent, { cases })).run()).code).toBe(0);
    expect(listTokens(server)).toEqual([1, 1, 2]);
  });

  test.each(ROLES)('a token that the %s stops taking in mid-run is renewed once, and costs no answer', async (role) => {
    let answered = 0;
    const server = await serve(({ headers }) => {
      if (answered >= 3 && headers.authorization.endsWith('-1')) return reply(401, { error: 'expired' });
      answered += 1;
      return FINE;
    });
    const cases = manyCases(12, {
      ...(role === 'judge' ? { rubric: 'Is fine.' } : { must_contain: 'fine' }),
      ask_once: true,
    });
    const run = await (await setUp(role, { url: server.url, token_command: COUNTING }, { cases })).run();
    expect(run).toMatchObject({ code: 0, score: { passed: 12 } });
    expect([answered, Math.max(...listTokens(server))]).toEqual([12, 2]);
  });

  test.each(ROLES)('a second 401 from the %s stops the run, and names the setting', async (role) => {
    const server = await serve(() => reply(401, {}));
    const { code, output } = await (await setUp(role, { url: server.url, token_command: COUNTING })).cli('run');
    expect([code, output]).toEqual([4, expect.stringContaining(`Check ${role}.token_command.`)]);
    expect(listTokens(server)).toEqual([1, 2]);
  });

  test.each([
    ['echo "Please log in" >&2; exit 1', 'Please log in'],
    ['echo "Here is your token: a-token-in-prose"', 'printed no token'],
  ])('a command that gives no token sends nothing: %s', async (token_command, advice) => {
    const server = await serve(() => FINE);
    const { code, output } = await (await setUp('agent', { url: server.url, token_command })).cli('run');
    expect([code, output, server.requests]).toEqual([4, expect.stringContaining(advice), []]);
    expect(output).not.toContain('a-token-in-prose');
  });

  test('another header leaves Authorization to the key', async () => {
    const { url, requests } = await serve(() => FINE);
    const token_command = { run: COUNTING, header: 'X-Serverless-Authorization' };
    await (await setUp('agent', { url, token_command, api_key: 'the-own-key' })).run();
    expect(requests[0].headers).toMatchObject({
      authorization: 'Bearer the-own-key',
      'x-serverless-authorization': 'Bearer issued-token-number-1',
    });
  });
});

const AWS = {
  AWS_ACCESS_KEY_ID: 'AKIDEXAMPLE0123456',
  AWS_SECRET_ACCESS_KEY: 'wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY',
  AWS_SESSION_TOKEN: 'a-session-token/0123456789==',
  AWS_REGION: 'eu-west-1',
};

class Sha256 {
  constructor(secret) {
    this.hash = secret ? createHmac('sha256', secret) : createHash('sha256');
  }
  update = (data) => void this.hash.update(data);
  digest = async () => this.hash.digest();
}

/** Signs what arrives once more with AWS's own signer, and refuses a request whose signature differs. */
async function startAws(service, { region = AWS.AWS_REGION, answer = () => [200, FINE] } = {}) {
  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
  } = AWS;
  const credentials = { accessKeyId, secretAccessKey, sessionToken };
  const signer = new SignatureV4({ service, region, credentials, sha256: Sha256, applyChecksum: false });
  const accepted = [];
  const url = await listen(async (request, response) => {
    const { method, headers } = request;
    const { pathname: path, searchParams } = new URL(request.url, url);
    const names = /SignedHeaders=([^,]*)/.exec(headers.authorization)[1].split(';');
    const covered = Object.entries(headers).filter(([name]) => names.includes(name) || /^(host|x-amz-)/.test(name));
    const signingDate = new Date(headers['x-amz-date'].replace(/(....)(..)(..T..)(..)/, '$1-$2-$3:$4:'));
    const signed = await signer.sign(
      {
        method,
        path,
        query: Object.fromEntries(searchParams),
        headers: Object.fromEntries(covered),
        body: await buffer(request),
      },
      { signingDate },
    );
    const isRight = signed.headers.authorization === headers.authorization;
    if (isRight) accepted.push({ method, signingDate });
    const [status, body] = isRight
      ? answer(accepted.length, method)
      : [403, { message: 'The signature does not match.' }];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  return { url, accepted };
}

describe("aws, against AWS's own signer", () => {
  const arn = encodeURIComponent('arn:aws:bedrock-agentcore:eu-west-1:123456789012:runtime/shop-1');
  const session = { 'X-Amzn-Bedrock-AgentCore-Runtime-Session-Id': '{{conversation_id}}' };

  test.each([
    ['judge', 'bedrock', '/model/eu.anthropic.claude-v1:0/invoke', { protocol: 'anthropic' }],
    ['judge', 'bedrock', '/openai/v1', {}],
    ['agent', 'bedrock-agentcore', `/runtimes/${arn}/invocations?qualifier=DEFAULT`, { headers: session }],
    ['agent', 'execute-api', "/prod/it's(1)*/?z=1&q={{input}}&a-b=&a=%2B", {}],
    ['agent', 'lambda', '/', { headers: { 'content-type': 'multipart/form-data' } }],
  ])('the %s on %s at %s', async (role, aws, path, more) => {
    const server = await startAws(aws);
    const cases = [
      {
        input: 'Où est ça ?',
        attachments: 'a.png',
        ...(role === 'judge' ? { rubric: 'Is fine.' } : { must_contain: 'fine' }),
      },
    ];
    const files = { 'agent-tests/a.png': PNG };
    const run = await (await setUp(role, { url: server.url + path, aws, ...more }, { env: AWS, cases, files })).run();
    expect(run).toMatchObject({ code: 0, cases: [{ status: 'passed' }] });
    expect(server.accepted).not.toEqual([]);
  });

  test('a retry and a poll are each signed at their own time, for the region of the settings', async () => {
    function answer(count, method) {
      if (count === 1) clock.advance(20_000);
      return count === 1 ? [429, {}] : [200, method === 'GET' ? { ...FINE, done: true } : {}];
    }
    const { url, accepted } = await startAws('lambda', { region: 'us-east-2', answer });
    const agent = {
      url,
      aws: { service: 'lambda', region: 'us-east-2' },
      poll: { url: '/job', until: { '$.done': true } },
    };
    expect((await (await setUp('agent', agent, { env: AWS })).run()).code).toBe(0);
    expect(accepted.slice(0, 3).map(({ method }) => method)).toEqual(['POST', 'POST', 'GET']);
    expect(accepted[1].signingDate - accepted[0].signingDate).toBeGreaterThanOrEqual(20_000);
  });

  test('a wrong key is refused, and the setting is named', async () => {
    const { url } = await startAws('lambda');
    const env = { ...AWS, AWS_SECRET_ACCESS_KEY: 'another-secret-key' };
    const { code, output } = await (await setUp('agent', { url, aws: 'lambda' }, { env })).cli('run');
    expect([code, output]).toEqual([4, expect.stringContaining('agent.aws')]);
  });

  test.each(ROLES)('a variable that the %s lacks is named before anything is sent', async (role) => {
    const { url, requests } = await serve(() => FINE);
    const env = { ...AWS, AWS_SECRET_ACCESS_KEY: '' };
    const { code, output } = await (await setUp(role, { url, aws: 'lambda' }, { env })).cli('run');
    expect([code, output, requests]).toEqual([2, expect.stringContaining('AWS_SECRET_ACCESS_KEY'), []]);
  });
});

describe.each([
  ['token_command', { token_command: COUNTING }, 'issued-token-number-1'],
  ['aws', { aws: 'lambda' }, AWS.AWS_SESSION_TOKEN],
])('the token of %s', (_, signIn, token) => {
  const readToken = ({ headers }) => headers['x-amz-security-token'] ?? headers.authorization.replace('Bearer ', '');

  test.each([
    ['agent', (said) => ({ answer: said })],
    ['agent', (said) => reply(400, { error: said })],
    ['judge', (said) => chatCompletion(verdict('not_met', said))],
  ])('is masked when the %s repeats it: %#', async (role, say) => {
    const { url } = await serve((request) => say(`You sent ${readToken(request)} to me`));
    const output = await collectOutput(await setUp(role, { url, ...signIn }, { env: AWS }));
    expect(output).toMatch(/You sent \S+ to me/);
    expect(output).not.toContain(token);
  });

  test.each(ROLES)("follows the %s's redirect at home, and not to another origin", async (role) => {
    const other = await serve(() => FINE);
    const home = await serve(({ path }) => reply(307, '', { location: path === '/moved' ? other.url : '/moved' }));
    await (await setUp(role, { url: home.url, ...signIn }, { env: AWS })).run();
    expect(readToken(home.requests.find(({ path }) => path === '/moved'))).toBe(token);
    expect(Object.keys(other.requests[0].headers).filter((name) => /^(authorization|x-amz)/.test(name))).toEqual([]);
  });

  test('is not carried to another origin in the address of a redirect', async () => {
    const other = await serve(() => FINE);
    const { url } = await serve((request) =>
      reply(307, '', { location: `${other.url}/?t=${encodeURIComponent(readToken(request))}` }),
    );
    const run = await (await setUp('agent', { url, ...signIn }, { env: AWS })).run();
    expect([run.cases[0].reason, other.requests]).toEqual([expect.stringContaining('holds a secret'), []]);
  });
});

describe('client_certificate', () => {
  const [server, client, stranger] = [1, 2, 3].map(loopbackCertificate);
  const files = { 'server.pem': server.cert, 'client.pem': client.cert };
  const client_certificate = { cert: 'client.pem', key: '${CLIENT_KEY}', ca: 'server.pem' };
  const env = { CLIENT_KEY: client.key };

  /** Serves only a client that shows `client`'s certificate. */
  async function startSecure(options = {}) {
    const tls = { ...server, ca: client.cert, requestCert: true, ...options };
    const secure = createServer(tls, (_, response) => response.end(JSON.stringify(FINE))).listen(0, '127.0.0.1');
    await once(secure, 'listening');
    onTestFinished(() => void secure.close().closeAllConnections());
    return `https://127.0.0.1:${secure.address().port}`;
  }

  test.each(ROLES)('lets the gate in at the %s', async (role) => {
    const project = await setUp(role, { url: await startSecure(), client_certificate }, { files, env });
    expect(await project.run()).toMatchObject({ code: 0, cases: [{ status: 'passed' }] });
  });

  test('takes a key whose line breaks are written as \\n', async () => {
    const oneLine = { CLIENT_KEY: client.key.replaceAll('\n', '\\n') };
    const project = await setUp('agent', { url: await startSecure(), client_certificate }, { files, env: oneLine });
    expect((await project.run()).code).toBe(0);
  });

  // Only a new process reads NODE_EXTRA_CA_CERTS.
  test.each(['TLSv1.3', 'TLSv1.2'])('a server on %s that asks for one is named as the cause', async (maxVersion) => {
    const { folder } = await setUp('agent', { url: await startSecure({ maxVersion }) }, { files });
    const options = { cwd: folder, env: { NODE_EXTRA_CA_CERTS: join(folder, 'server.pem') } };
    const { stdout } = await promisify(execFile)(process.execPath, [...CLI, 'run'], options).catch((ended) => ended);
    expect(stdout).toContain('agent.client_certificate');
  });

  test('one that the server does not trust is named as the cause', async () => {
    const agent = { url: await startSecure(), client_certificate: { ...stranger, ca: 'server.pem' } };
    const { code, output } = await (await setUp('agent', agent, { files })).cli('run');
    expect([code, output]).toEqual([4, expect.stringContaining('agent.client_certificate')]);
  });

  test("nginx's page that asks for one is named as the cause", async () => {
    const { url } = await serve(
      () => new Response('<html><body>No required SSL certificate was sent</body></html>', { status: 400 }),
    );
    const { code, output } = await (await setUp('judge', { url })).cli('run');
    expect([code, output]).toEqual([4, expect.stringContaining('judge.client_certificate')]);
  });

  test("a key that is not the certificate's is refused, and not shown", async () => {
    const agent = { url: await startSecure(), client_certificate };
    const { code, output } = await (await setUp('agent', agent, { files, env: { CLIENT_KEY: stranger.key } })).cli(
      'run',
    );
    expect([code, output]).toEqual([2, expect.stringContaining('belong together')]);
    expect(output).not.toContain(stranger.key.split('\n')[1]);
  });
});
