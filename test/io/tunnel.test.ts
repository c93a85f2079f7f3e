import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../rig/processes.js';
import { createProject } from '../rig/project.js';
import { loopbackCertificate } from './certificate.js';

const KEY = 'sk-test-0123456789abcdef';

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** An `https` agent, and a proxy that tunnels to it and to nothing else. */
async function behindProxy(host = 'agent.test') {
  const certificate = loopbackCertificate();
  const seen = { agent: [], tunnels: [], carried: '' };
  const agentPort = await portOf(
    createSecureServer(certificate, ({ headers }, response) => {
      seen.agent.push(headers);
      response.end('{"answer": "Fine."}');
    }),
  );
  const proxyPort = await portOf(
    createServer().on('connect', ({ url, headers }, socket) => {
      seen.tunnels.push({ url, headers });
      const onward = connect(agentPort, '127.0.0.1');
      socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
      socket.on('data', (bytes) => (seen.carried += bytes));
      for (const end of [socket, onward]) end.on('error', () => {});
      socket.pipe(onward).pipe(socket);
    }),
  );
  const env = { HTTPS_PROXY: `http://ann:p%40ss@127.0.0.1:${proxyPort}` };
  const project = createProject({
    settings: { agent: { url: `https://${host}:${agentPort}`, api_key: KEY } },
    cases: [{ turns: ['Hello?', 'Still there?'], must_contain: 'fine', ask_once: true }],
    files: { 'authority.pem': certificate.cert },
    env,
  });
  // Node reads NODE_EXTRA_CA_CERTS as it starts, so this takes a process of its own.
  const runTrusting = () =>
    promisify(execFile)(process.execPath, [...CLI, 'run', '--json'], {
      cwd: project.folder,
      env: { ...env, NODE_EXTRA_CA_CERTS: join(project.folder, 'authority.pem') },
    });
  return { seen, agentPort, project, runTrusting };
}

test('HTTPS_PROXY carries a conversation to an https agent, and each side sees only its own credentials', async () => {
  const { seen, agentPort, runTrusting } = await behindProxy();
  const { stdout, stderr } = await runTrusting();
  expect(JSON.parse(stdout).verdict).toBe('passed');
  expect(stderr).not.toContain('Warning');
  expect(seen.tunnels[0]).toMatchObject({
    url: `agent.test:${agentPort}`,
    headers: { 'proxy-authorization': `Basic ${btoa('ann:p@ss')}` },
  });
  expect(JSON.stringify(seen.tunnels) + seen.carried).not.toContain(KEY);
  expect(seen.agent.map((headers) => [headers.authorization, headers['proxy-authorization']])).toEqual([
    [`Bearer ${KEY}`, undefined],
    [`Bearer ${KEY}`, undefined],
  ]);
});

test.each([
  ['through the tunnel', 'agent.test', 1],
  ['on loopback', '127.0.0.1', 0],
])('an unknown certificate %s is refused, with the fix', async (_, host, tunnels) => {
  const { seen, project } = await behindProxy(host);
  const { cases } = await project.run();
  expect(cases[0].reason).toMatch(/secure connection failed.*NODE_EXTRA_CA_CERTS/);
  expect(seen.tunnels).toHaveLength(tunnels);
  expect(seen.agent).toEqual([]);
});
