import { createHash } from 'node:crypto';
import type { Deployment } from './deployment.js';
import { attempt, type GitHubApi, isOutage, ONCE, statusOf } from './github.js';
import type { Job } from './job.js';
import { say } from './log.js';
import type { Outcome } from './outcome.js';

const BODY_BYTES = 65_535;

/** What a comment is about, as its marker records it. */
interface Subject {
  kind: string;
  commit: string;
}

/** A hash, because a name could end the HTML comment. */
const markerStart = (agent: string): string =>
  `<!-- agent-gate ${createHash('sha256').update(agent).digest('hex').slice(0, 16)} `;

/** Undefined for GITHUB_TOKEN and other apps' tokens, which have no user. */
async function ownLogin({ octokit }: GitHubApi): Promise<string | undefined> {
  try {
    return (await octokit.rest.users.getAuthenticated()).data.login;
  } catch (error) {
    if (statusOf(error) === 403) return undefined;
    throw error;
  }
}

/** Anyone can paste or quote a marker, so it counts only at the very start of a comment of our own. */
async function findComment(
  github: GitHubApi,
  pull: number,
  start: string,
): Promise<(Subject & { id: number }) | undefined> {
  const { octokit, repo } = github;
  const pages = octokit.paginate.iterator(octokit.rest.issues.listComments, {
    ...repo,
    issue_number: pull,
    per_page: 100,
  });
  let asking: Promise<string | undefined> | undefined;
  for await (const { data } of pages) {
    for (const { id, body, user } of data) {
      if (!body?.startsWith(start)) continue;
      asking ??= ownLogin(github);
      const login = await asking;
      const [kind = '', commit = ''] = body.slice(start.length).split(' ', 2);
      if (login === undefined ? user?.type === 'Bot' : user?.login === login) return { id, kind, commit };
    }
  }
  return undefined;
}

/** Whether the comment that is there says more about the pull request as it is now. */
async function isSuperseded(
  mine: Subject,
  shown: Subject,
  pull: number,
  { octokit, repo }: GitHubApi,
): Promise<boolean> {
  if (mine.commit === shown.commit) return mine.kind === 'estimate' && shown.kind !== 'estimate';
  if (mine.kind === 'release' || mine.kind === 'queue') return false;
  const { data } = await octokit.rest.pulls.get({ ...repo, pull_number: pull });
  return shown.commit === data.head.sha || (shown.kind === 'release' && data.merged);
}

function kindOf({ conclusion }: Outcome, { preview }: Deployment, { env }: Job): string {
  if (conclusion === undefined) return 'estimate';
  if (env.GITHUB_EVENT_NAME === 'merge_group') return 'queue';
  return preview ? 'preview' : 'release';
}

export async function publishComment(outcome: Outcome, agent: string, deployment: Deployment, job: Job): Promise<void> {
  const { pullRequest: pull, commit } = deployment;
  if (!pull) return;
  const { github } = job;
  const { issues } = github.octokit.rest;
  const mine = { kind: kindOf(outcome, deployment, job), commit };
  const start = markerStart(agent);
  const marker = `${start}${mine.kind} ${commit} -->\n`;
  const body = marker + outcome.markdown(BODY_BYTES - Buffer.byteLength(marker));

  const write = async (): Promise<unknown> => {
    const shown = await findComment(github, pull, start);
    if (!shown) return issues.createComment({ ...github.repo, issue_number: pull, body, request: ONCE });
    if (await isSuperseded(mine, shown, pull, github))
      return say(`The comment on #${pull} is more current, so it stays.`);
    return issues.updateComment({ ...github.repo, comment_id: shown.id, body });
  };
  await attempt(`comment on pull request #${pull}`, 'pull-requests: write', () =>
    // After an outage the comment may exist, so look again before making another.
    write().catch((error) => (isOutage(error) ? write() : Promise.reject(error))),
  );
}
