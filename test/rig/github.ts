import { createEmulator } from 'emulate';
import { onTestFinished } from 'vitest';
import { reply, serve } from './servers.js';

export const REPOSITORY = 'acme/shop';
export const TOKENS = {
  workflow: 'ghs_workflow0123456789',
  readOnly: 'ghs_readonly0123456789',
  personal: 'ghp_personal0123456789',
};
const LOGINS = {
  [TOKENS.workflow]: 'github-actions[bot]',
  [TOKENS.readOnly]: 'github-actions[bot]',
  [TOKENS.personal]: 'maintainer',
  visitor: 'visitor',
};

const refusal = (status, message, headers) => reply(status, { message }, headers);
const bytes = (text = '') => Buffer.byteLength(text);

function permissionFor({ method, path }) {
  const scope = /check-runs/.test(path)
    ? 'checks'
    : /statuses/.test(path)
      ? 'statuses'
      : /\/(issues|pulls)/.test(path)
        ? 'pull_requests'
        : 'contents';
  return `${scope}=${method === 'GET' ? 'read' : 'write'}`;
}

function isOverLimit({ body, output, description = '' }) {
  const annotations = output?.annotations ?? [];
  return (
    bytes(body) >= 65_536 ||
    description.length > 140 ||
    (output && (!output.title || !output.summary || bytes(output.summary) > 65_535)) ||
    annotations.length > 50 ||
    annotations.some(({ title = '', message }) => title.length > 255 || bytes(message) > 65_536)
  );
}

/**
 * GitHub's REST API: `emulate` keeps comments and check runs, and this front adds permissions, size limits, appended
 * annotations, bots, and what `remote` knows about commits. Branches named `fork-*` stand for a fork's.
 * `intercept(request, proceed)`, when set, may answer a request itself.
 */
export async function startGitHub(remote) {
  const [owner, name] = REPOSITORY.split('/');
  const emulator = await createEmulator({
    service: 'github',
    port: 0,
    hostname: '127.0.0.1',
    seed: {
      tokens: Object.fromEntries(Object.entries(LOGINS).map(([token, login]) => [token, { login }])),
      github: {
        users: [owner, ...new Set(Object.values(LOGINS))].map((login) => ({ login })),
        repos: [{ owner, name, auto_init: true }],
      },
    },
  });
  onTestFinished(() => emulator.close());
  const inner = `http://127.0.0.1:${new URL(emulator.url).port}`;
  const call = (method, path, body, token = TOKENS.personal) =>
    fetch(inner + path, {
      method,
      headers: { authorization: `token ${token}`, 'content-type': 'application/json' },
      body: body ? JSON.stringify(body) : undefined,
    });
  const api = async (method, path, ...rest) => (await call(method, `/repos/${REPOSITORY}${path}`, ...rest)).json();
  const pulls = [];
  const checks = new Map();
  const statuses = [];

  const isOurs = (ref) => !/(^|\/)fork-/.test(ref);
  const tipOf = (ref) => remote.git('rev-parse', '--verify', `${ref}^{commit}`);
  const count = (range) => Number(remote.git('rev-list', '--count', range));
  const describePull = ({ number, branch, base, author, mergeCommit }) => ({
    number,
    state: mergeCommit ? 'closed' : 'open',
    merged: Boolean(mergeCommit),
    merged_at: mergeCommit ? '2026-03-02T09:00:00Z' : null,
    merge_commit_sha: mergeCommit ?? null,
    user: { login: author },
    head: { ref: branch, sha: tipOf(branch), repo: { full_name: isOurs(branch) ? REPOSITORY : `visitor/${name}` } },
    base: { ref: 'main', sha: base, repo: { full_name: REPOSITORY } },
  });
  const holds = ({ branch, base, mergeCommit }, sha) =>
    sha === mergeCommit || (isOurs(branch) && remote.git('rev-list', `${base}..${branch}`).includes(sha));

  function compare(base, head) {
    try {
      const [ahead, behind] = [count(`${base}..${head}`), count(`${head}..${base}`)];
      const status = ahead && behind ? 'diverged' : ahead ? 'ahead' : behind ? 'behind' : 'identical';
      if (isOurs(base) && isOurs(head)) return { status };
    } catch {
      // Git knows no such ref.
    }
    return refusal(404, 'Not Found');
  }

  const branchesAt = (sha) => remote.git('branch', '--format=%(refname:short)', '--points-at', sha).split('\n');
  const READS = [
    [/\/commits\/(\w+)\/pulls$/, (sha) => pulls.filter((pull) => holds(pull, sha)).map(describePull)],
    [
      /\/commits\/(\w+)\/branches-where-head$/,
      (sha) =>
        branchesAt(sha)
          .filter((one) => one && isOurs(one))
          .map((one) => ({ name: one })),
    ],
    [
      /\/commits\/(\w+)\/check-runs$/,
      (sha) => ({ total_count: github.checks(sha).length, check_runs: github.checks(sha) }),
    ],
    [/\/commits\/(\w+)\/statuses$/, (sha) => github.statuses(sha).reverse()],
    [/\/compare\/(.+)\.\.\.(.+)$/, compare],
    [/\/pulls\/(\d+)$/, (number) => describePull(pulls.find((pull) => pull.number === Number(number)))],
    [/\/pulls$/, () => pulls.filter((pull) => !pull.mergeCommit).map(describePull)],
  ];

  async function forward({ method, path, body }, token) {
    const response = await call(method, path, body, token);
    if (response.status === 204) return {};
    const text = await response.text();
    const data = JSON.parse(text, (key, value) =>
      key === 'user' && value?.login.endsWith('[bot]') ? { ...value, type: 'Bot' } : value,
    );
    if (response.ok && /check-runs/.test(path)) {
      const annotations = [...(checks.get(data.id)?.annotations ?? []), ...(body.output?.annotations ?? [])];
      checks.set(data.id, { ...data, annotations });
    }
    const link = response.headers.get('link')?.replaceAll(/<https?:\/\/[^/]+/g, `<${github.url}`);
    return reply(response.status, data, link ? { link } : {});
  }

  function answer(request) {
    const token = request.headers.authorization?.split(' ')[1];
    if (!LOGINS[token]) return refusal(401, 'Bad credentials');
    const permission = permissionFor(request);
    const isRefused =
      token === TOKENS.personal
        ? permission === 'checks=write'
        : request.path === '/user' || (token === TOKENS.readOnly && request.method !== 'GET');
    if (isRefused) {
      return refusal(403, 'Resource not accessible by integration', { 'x-accepted-github-permissions': permission });
    }
    if (isOverLimit(request.body)) return refusal(422, 'Validation Failed');
    const path = decodeURIComponent(request.path.split('?')[0]);
    const [, sha] = /\/statuses\/(\w+)$/.exec(path) ?? [];
    if (sha) return reply(201, statuses[statuses.push({ sha, ...request.body }) - 1]);
    const [pattern, read] = READS.find(([candidate]) => request.method === 'GET' && candidate.test(path)) ?? [];
    return read ? read(...pattern.exec(path).slice(1)) : forward(request, token);
  }

  const github = {
    ...(await serve(async (request) => (await github.intercept?.(request, () => answer(request))) ?? answer(request))),
    intercept: undefined,
    /** Oldest first, with every annotation that each was sent. */
    checks: (sha) => [...checks.values()].filter((check) => sha === undefined || check.head_sha === sha),
    /** Oldest first. */
    statuses: (sha) => statuses.filter((status) => sha === undefined || status.sha === sha),
    comment: (number, body, token = 'visitor') => api('POST', `/issues/${number}/comments`, { body }, token),
    async comments(number, page = 1) {
      const found = await api('GET', `/issues/${number}/comments?per_page=100&page=${page}`);
      return found.length < 100 ? found : [...found, ...(await github.comments(number, page + 1))];
    },
    async openPull(branch, author = 'developer') {
      const { number } = await api('POST', '/pulls', { title: branch, head: branch, base: 'main' });
      pulls.push({ number, branch, author, base: remote.git('merge-base', 'main', branch) });
      return number;
    },
    pull: (number) => describePull(pulls.find((pull) => pull.number === number)),
    /** Squashes it onto `main`, and returns that commit. */
    mergePull(number) {
      const pull = pulls.find((one) => one.number === number);
      const changed = remote.git('diff', '--name-only', pull.base, pull.branch).split('\n');
      const files = changed.map((file) => [file, remote.git('show', `${pull.branch}:${file}`)]);
      pull.mergeCommit = remote.commit(Object.fromEntries(files), { message: `Squash ${pull.branch}` });
      return pull.mergeCommit;
    },
  };
  return github;
}
