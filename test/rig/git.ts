import { execFileSync, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { scratchFolder, writeFiles } from './folder.js';
import { listen } from './servers.js';

/** An environment in which git reads none of this machine's settings. */
export const gitEnv = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

function runGit(cwd, args, author = 'Author') {
  const identity = ['-c', `user.name=${author}`, '-c', 'user.email=author@example.com'];
  const options = { cwd, env: gitEnv, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 };
  return execFileSync('git', [...identity, ...args], options).trim();
}

/** A work tree. `commit(files, { author })` returns the commit's id; a file given as null is deleted. */
export function workTree(folder) {
  const git = (...args) => runGit(folder, args);
  function commit(files = {}, { author, message = 'Change files' } = {}) {
    const entries = Object.entries(files);
    for (const [name, content] of entries) if (content === null) rmSync(join(folder, name));
    writeFiles(folder, Object.fromEntries(entries.filter(([, content]) => content !== null)));
    git('add', '--all');
    runGit(folder, ['commit', '--quiet', '--allow-empty', '--message', message], author);
    return git('rev-parse', 'HEAD');
  }
  return { folder, git, commit, write: (files) => writeFiles(folder, files) };
}

/** A repository on `main` with no commit and no remote. */
export function createRepository() {
  const repository = workTree(scratchFolder());
  repository.git('init', '--quiet', '--initial-branch=main');
  return repository;
}

/** Answers one request with `git http-backend`. */
async function backend(path, request) {
  const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
  const env = {
    ...gitEnv,
    GIT_PROJECT_ROOT: dirname(path),
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol'],
    REMOTE_USER: 'token',
    REQUEST_METHOD: request.method,
    PATH_INFO: pathname,
    QUERY_STRING: search.slice(1),
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const child = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  request.pipe(child.stdin.on('error', () => {}));
  const output = await buffer(child.stdout);
  const end = output.indexOf('\r\n\r\n');
  const lines = output.toString('utf8', 0, end).split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  return { status: Number.parseInt(Status, 10), headers, body: output.subarray(end + 4) };
}

/** The header that actions/checkout leaves in a checkout's settings. */
export const authorizationFor = (token) => `AUTHORIZATION: basic ${btoa(`x-access-token:${token}`)}`;

/** A bare repository with git's default settings. Given `files`, it starts with one commit of them on `main`. */
export function createRemote(files) {
  const path = join(scratchFolder(), 'remote.git');
  runGit(dirname(path), ['init', '--quiet', '--bare', '--initial-branch=main', path]);
  const git = (...args) => runGit(path, args);
  const author = createRepository();

  function publish(branch, id) {
    author.git('push', '--quiet', path, branch);
    return id;
  }

  /** Commits and pushes, and returns the id. A new `branch` starts at `from`, by default `main`. */
  function commit(changed, { branch = 'main', from = 'main', ...options } = {}) {
    const exists = (name) => author.git('branch', '--list', name) !== '';
    if (exists(branch)) author.git('switch', '--quiet', branch);
    else if (branch !== 'main') author.git('switch', '--quiet', '--create', branch, from);
    return publish(branch, author.commit(changed, options));
  }

  /** Merges `branch` into `main` with a merge commit, pushes, and returns the id. */
  function merge(branch, options) {
    author.git('switch', '--quiet', 'main');
    author.git('merge', '--quiet', '--no-ff', '--no-commit', branch);
    return publish('main', author.commit({}, { message: `Merge ${branch}`, ...options }));
  }

  /** A fresh work tree at `ref` (a branch or a commit's id), shallow if `depth` is given, with `url` as its origin. */
  function clone({ ref = 'main', depth, url = path } = {}) {
    const checkout = createRepository();
    const wanted = depth ? [`--depth=${depth}`, ref] : [ref, '+refs/heads/*:refs/remotes/origin/*'];
    checkout.git('remote', 'add', 'origin', url);
    if (git('for-each-ref', 'refs/heads') === '') return checkout;
    checkout.git('fetch', '--quiet', pathToFileURL(path).href, ...wanted);
    checkout.git('checkout', '--quiet', '--detach', 'FETCH_HEAD');
    return checkout;
  }

  /**
   * Serves it over HTTP as GitHub does: `token` may push, `readOnlyToken` may only fetch, and two Authorization headers
   * are a bad request. `intercept(request, response, answer)` may return true to say that it has dealt with a request.
   */
  async function serve({ token, readOnlyToken, filters = true, intercept } = {}) {
    git('config', 'uploadpack.allowFilter', `${filters}`);
    const requests = [];
    const origin = await listen(async (request, response) => {
      const logins = request.headersDistinct.authorization ?? [];
      const given = logins[0] && atob(logins[0].split(' ')[1]).split(':')[1];
      requests.push({ method: request.method, path: request.url, token: given });
      if (logins.length > 1) return response.writeHead(400).end('Duplicate header: "Authorization"');
      if (!given || ![token, readOnlyToken].includes(given)) {
        return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
      }
      if (given !== token && request.url.includes('git-receive-pack')) {
        return response.writeHead(403, { 'content-type': 'text/plain' }).end('Write access is not granted.');
      }
      if (await intercept?.(request, response, () => backend(path, request))) return;
      const { status, headers, body } = await backend(path, request);
      response.writeHead(status, headers).end(body);
    });
    return { url: `${origin}/remote.git`, requests };
  }

  if (files) commit(files);
  return { path, git, commit, merge, clone, serve };
}
