import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InvalidInput } from '../../src/core/errors.js';
import { scratchFolder, writeFiles } from '../rig/folder.js';
import { authorizationFor, createRemote, createRepository, gitEnv } from '../rig/git.js';
import { serve } from '../rig/servers.js';
import { open, REF } from './places.js';
import { recordNext } from './records.js';

const token = 'write-token-0123';
const readOnlyToken = 'read-token-4567';
const withCode = () => createRemote({ 'app/main.js': 'code' });
const openIn = ({ folder }, options) => open({ cwd: folder, location: 'git', ...options });
const runsOn = (remote, ref = REF) => JSON.parse(remote.git('show', `${ref}:agents/support/index.json`)).runs.length;

function script(folder, name, body) {
  writeFiles(folder, { [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(join(folder, name), 0o755);
  return join(folder, name);
}

async function overHttp(options) {
  const remote = withCode();
  const server = await remote.serve({ token, readOnlyToken, ...options });
  return { remote, ...server, checkout: remote.clone({ depth: 1, url: server.url }) };
}

describe('the checkout and the remote', () => {
  test('the checkout is untouched, only one ref is added, and the scratch repository goes', async () => {
    const remote = withCode();
    const checkout = remote.clone({ depth: 1 });
    const temporary = scratchFolder();
    vi.stubEnv('TMPDIR', temporary);
    onTestFinished(() => vi.unstubAllEnvs());
    const listing = () => readdirSync(checkout.folder, { recursive: true }).sort();
    const before = [listing(), checkout.git('config', '--local', '--list')];
    const history = await openIn(checkout);
    await recordNext(history);
    expect(readdirSync(temporary)).toHaveLength(1);
    await history.close();
    expect(readdirSync(temporary)).toEqual([]);
    expect([listing(), checkout.git('config', '--local', '--list')]).toEqual(before);
    expect(remote.git('for-each-ref', '--format=%(refname)').split('\n')).toEqual([REF, 'refs/heads/main']);
    expect(() => remote.git('fsck', '--strict')).not.toThrow();
  });

  test.each([
    ['a relative path', (remote, checkout) => relative(checkout.folder, remote.path)],
    ['a file URL', (remote) => pathToFileURL(remote.path).href],
    ['a name that insteadOf rewrites', () => 'short:repository'],
  ])('origin may be %s, seen from a subfolder', async (_, urlOf) => {
    const remote = withCode();
    const checkout = remote.clone();
    checkout.git('config', `url.${remote.path}.insteadOf`, 'short:repository');
    checkout.git('remote', 'set-url', 'origin', urlOf(remote, checkout));
    await recordNext(await openIn({ folder: join(checkout.folder, 'app') }));
    expect(runsOn(remote)).toBe(1);
  });

  test("the user's hooks, signing, push settings and GIT_DIR play no part", async () => {
    const remote = withCode();
    const home = scratchFolder();
    script(home, 'hooks/pre-push', 'exit 1');
    const settings = `[core]\nhooksPath=${home}/hooks\n[commit]\ngpgSign=true\n[push]\ngpgSign=true\n`;
    writeFiles(home, { '.gitconfig': `${settings}[user]\nuseConfigOnly=true\n[safe]\nbareRepository=explicit\n` });
    const other = createRepository();
    const env = { PATH: gitEnv.PATH, HOME: home, GIT_DIR: join(other.folder, '.git'), GIT_NAMESPACE: 'other' };
    await recordNext(await openIn(remote.clone(), { env }));
    expect(runsOn(remote)).toBe(1);
    expect(other.git('count-objects')).toMatch(/^0 objects/);
  });

  test.each([
    ['outside git', () => ({ folder: scratchFolder() }), {}, /not a git repository.*actions\/checkout/],
    ['with no origin', createRepository, {}, /No such remote/],
    ['with no git', createRepository, { env: { PATH: devNull } }, /git could not run/],
    [
      'with a remote that is gone',
      () => withCode().clone({ url: join(scratchFolder(), 'gone') }),
      {},
      /cannot be read/,
    ],
  ])('%s there is an error, not an empty history', async (_, createCheckout, options, message) => {
    const error = await (await openIn(createCheckout(), options)).runs().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InvalidInput);
    expect(error.message).toMatch(message);
  });

  test('a rule on the remote that refuses the ref is found before the run', async () => {
    const remote = withCode();
    script(remote.path, 'hooks/pre-receive', 'echo Only branches here >&2; exit 1');
    await expect((await openIn(remote.clone())).checkWritable()).rejects.toThrow(/Only branches here/);
  });
});

describe('git:REF', () => {
  test.each([
    ['git:refs/gate/staging', 'refs/gate/staging'],
    ['git:gate-history', 'refs/heads/gate-history'],
  ])('%s is kept at %s', async (location, ref) => {
    const remote = withCode();
    await recordNext(await openIn(remote.clone(), { location }));
    expect(runsOn(remote, ref)).toBe(1);
  });

  test.each(['', '--force', 'a b', 'a:b', '+a', 'a..b', 'a*', 'a.lock', 'HEAD', 'refs/x', 'refs/tags/v1', 'a\nb'])(
    'git:%j is refused',
    async (name) => {
      await expect(openIn({ folder: scratchFolder() }, { location: `git:${name}` })).rejects.toThrow(/cannot be kept/);
    },
  );

  test('a branch with code is left alone', async () => {
    const remote = withCode();
    const before = remote.git('rev-parse', 'main');
    const history = await openIn(remote.clone(), { location: 'git:main' });
    await expect(history.checkWritable()).rejects.toThrow(/refs\/heads\/main.*app\/main\.js/);
    await expect(recordNext(history)).rejects.toThrow(/a ref of its own/);
    expect(remote.git('rev-parse', 'main')).toBe(before);
  });
});

describe('over HTTP', () => {
  test.each([true, false])('the token reads and writes (filters: %s)', async (filters) => {
    const { remote, checkout } = await overHttp({ filters });
    await recordNext(await openIn(checkout, { token }));
    const history = await openIn(checkout, { token });
    await history.checkWritable();
    expect(await history.load([1])).toMatchObject([{ version: 'v1' }]);
    await recordNext(history);
    expect(runsOn(remote)).toBe(2);
  });

  const header = (url) => `http.${new URL(url).origin}/.extraheader`;
  const persisting = [
    ['in its settings', (checkout, url, kept) => checkout.git('config', header(url), authorizationFor(kept))],
    [
      'in an included file',
      (checkout, url, kept) => {
        const file = join(scratchFolder(), 'credentials.config');
        checkout.git('config', '--file', file, header(url), authorizationFor(kept));
        checkout.git('config', `includeIf.gitdir:${checkout.folder}/.git.path`, file);
      },
    ],
    [
      'in the address',
      (checkout, url, kept) => checkout.git('remote', 'set-url', 'origin', url.replace('//', `//user:${kept}@`)),
    ],
    [
      'with a credential helper',
      (checkout, _, kept) => checkout.git('config', 'credential.helper', `!echo username=u; echo password=${kept} #`),
    ],
  ];

  test.each(persisting)('the token replaces a login that the checkout keeps %s', async (_, persist) => {
    const { checkout, url, requests } = await overHttp();
    persist(checkout, url, readOnlyToken);
    await recordNext(await openIn(checkout, { token }));
    expect(new Set(requests.map((request) => request.token))).toEqual(new Set([token]));
  });

  test.each(persisting)('with no token, a login that the checkout keeps %s is used', async (_, persist) => {
    const { remote, checkout, url } = await overHttp();
    persist(checkout, url, token);
    await recordNext(await openIn(checkout));
    expect(runsOn(remote)).toBe(1);
  });

  test.each([undefined, token])("a header in the user's own settings is not doubled (token: %s)", async (given) => {
    const { remote, checkout } = await overHttp();
    const home = scratchFolder({ '.gitconfig': `[http]\nextraheader = ${authorizationFor(token)}\n` });
    await recordNext(await openIn(checkout, { token: given, env: { PATH: gitEnv.PATH, HOME: home } }));
    expect(runsOn(remote)).toBe(1);
  });

  test('a read-only token reads, and is told which permission it lacks', async () => {
    const { checkout } = await overHttp();
    await recordNext(await openIn(checkout, { token }));
    const history = await openIn(checkout, { token: readOnlyToken });
    expect(await history.runs()).toHaveLength(1);
    await expect(history.checkWritable()).rejects.toThrow(/403.*`contents: write`/);
    await expect(recordNext(history)).rejects.toThrow('`contents: write`');
  });

  test('with no credentials there is an error and no prompt', async () => {
    const { checkout } = await overHttp();
    const folder = scratchFolder();
    const env = { ...gitEnv, GIT_ASKPASS: script(folder, 'ask', `touch ${folder}/asked`) };
    await expect((await openIn(checkout, { env })).runs()).rejects.toThrow(/cannot be read from origin/);
    expect(existsSync(join(folder, 'asked'))).toBe(false);
  });

  test('the token is in no argument, and in no message even when the server echoes it', async () => {
    const echo = ({ url, headers }, response) =>
      url.includes('receive-pack') &&
      response.writeHead(403, { 'content-type': 'text/plain' }).end(`No to ${token} ${headers.authorization}`);
    const { checkout } = await overHttp({ intercept: echo });
    const folder = scratchFolder();
    script(folder, 'git', `echo "$@" >> ${folder}/arguments\nPATH='${gitEnv.PATH}' exec git "$@"`);
    const history = await openIn(checkout, { token, env: { ...gitEnv, PATH: folder } });
    await expect(history.checkWritable()).rejects.toThrow('No to *** Basic ***');
    const calls = readFileSync(join(folder, 'arguments'), 'utf8');
    expect(calls).toContain('push');
    expect(calls).not.toMatch(new RegExp(`${token}|authorization`, 'i'));
  });

  test('the token does not follow a redirect', async () => {
    const elsewhere = await serve(() => ({}));
    const { checkout } = await overHttp({
      intercept: ({ url }, response) => response.writeHead(302, { location: elsewhere.url + url }).end(),
    });
    await expect((await openIn(checkout, { token })).runs()).rejects.toThrow('302');
    expect(elsewhere.requests).toEqual([]);
  });

  test.each([
    ['a fetch', 'GET', 'upload-pack', false],
    ['a push', 'POST', 'receive-pack', false],
    ['the answer to a push that arrived', 'POST', 'receive-pack', true],
  ])('a 502 in place of %s records the run once', async (_, method, service, arrives) => {
    let faults = 1;
    async function intercept(request, response, answer) {
      if (request.method !== method || !request.url.includes(service) || faults-- < 1) return false;
      if (arrives) await answer();
      return response.writeHead(502).end();
    }
    const { remote, checkout } = await overHttp({ intercept });
    expect((await recordNext(await openIn(checkout, { token }))).run).toBe(1);
    expect(faults).toBeLessThan(1);
    expect(runsOn(remote)).toBe(1);
  });

  test('a server that stays down is an error, not an empty history', async () => {
    const { checkout } = await overHttp({ intercept: (_, response) => response.writeHead(503).end() });
    await expect((await openIn(checkout, { token })).runs()).rejects.toThrow(/cannot be read from origin.*503/);
  });
});
