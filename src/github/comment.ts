import type { SettingsFile } from '../config/settings/settings.js';
import { hashText } from '../text/hash.js';
import type { GitHubDeployment } from './deployment.js';
import { type GitHubApi, isOutage, ONCE, readStatus, tryOrWarn, unlessMissing } from './github.js';
import type { Job } from './job.js';
import type { StepOutcome } from './outcome.js';

const BODY_BYTES = 65_535;

/** What a comment is about, as its marker records it. */
interface Marker {
  kind: string;
  commit: string;
}

/** A hash, because a name could end the HTML comment. */
const toMarkerStart = (agent: string): string => `<!-- agent-gate ${hashText(agent)} `;

/** Undefined for GITHUB_TOKEN and other apps' tokens, which have no user. */
async function findOwnLogin({ octokit }: GitHubApi): Promise<string | undefined> {
  try {
    return (await octokit.rest.users.getAuthenticated()).data.login;
  } catch (error) {
    return readStatus(error) === 403 ? undefined : unlessMissing(error);
  }
}

/** A deleted account is null. A comment that names no author at all has only its marker to go by. */
function isOwn(user: { login?: string; type?: string } | null | undefined, login: string | undefined): boolean {
  if (!user) return user === undefined;
  return login === undefined ? user.type === 'Bot' || Boolean(user.login?.endsWith('[bot]')) : user.login === login;
}

/** Oldest first. Anyone can paste or quote a marker, so it counts only at the very start of a comment of our own. */
async function findComments(github: GitHubApi, pull: number, starts: string[]): Promise<(Marker & { id: number })[]> {
  const { octokit, repo } = github;
  const all = await octokit.paginate(octokit.rest.issues.listComments, { ...repo, issue_number: pull, per_page: 100 });
  const marked = all.filter(({ body }) => starts.some((start) => body?.startsWith(start)));
  const login = marked.length > 0 ? await findOwnLogin(github) : undefined;
  return marked
    .filter(({ user }) => isOwn(user, login))
    .map(({ id, body = '' }) => {
      const [kind = '', commit = ''] = body.split(' ', 5).slice(3);
      return { id, kind, commit };
    });
}

/** Whether the comment that is there says more about the pull request as it is now. */
async function isSuperseded(mine: Marker, shown: Marker, pull: number, { octokit, repo }: GitHubApi): Promise<boolean> {
  if (mine.commit === shown.commit) return mine.kind === 'estimate' && shown.kind !== 'estimate';
  if (mine.kind === 'release' || mine.kind === 'queue') return false;
  // Where the pull request cannot be read, the later run is the better guess.
  const now = await octokit.rest.pulls.get({ ...repo, pull_number: pull }).catch(() => undefined);
  return shown.commit === now?.data.head?.sha || (shown.kind === 'release' && now?.data.merged === true);
}

function classifyComment({ conclusion }: StepOutcome, { preview }: GitHubDeployment, { env }: Job): string {
  if (conclusion === undefined) return 'estimate';
  if (env.GITHUB_EVENT_NAME === 'merge_group') return 'queue';
  return preview ? 'preview' : 'release';
}

export async function publishComment(
  outcome: StepOutcome,
  { agentName, settings }: SettingsFile,
  deployment: GitHubDeployment,
  job: Job,
): Promise<void> {
  const { pullRequest: pull, commit } = deployment;
  if (!pull) return;
  const { github } = job;
  const { issues } = github.octokit.rest;
  const mine = { kind: classifyComment(outcome, deployment, job), commit };
  // Broken settings may not tell the agent's name, so their comment goes by the file, where the fixed run finds it.
  const [byAgent, byFile] = [toMarkerStart(agentName), toMarkerStart(`file:${job.inputs.config}`)];
  const marker = `${settings ? byAgent : byFile}${mine.kind} ${commit} -->\n`;
  const body = marker + outcome.markdown(BODY_BYTES - Buffer.byteLength(marker));

  const write = async (): Promise<unknown> => {
    const [shown, ...doubles] = await findComments(github, pull, [byAgent, byFile]);
    if (!shown) return issues.createComment({ ...github.repo, issue_number: pull, body, request: ONCE });
    for (const other of [shown, ...doubles]) {
      if (await isSuperseded(mine, other, pull, github))
        return job.log.say(`The comment on #${pull} is more current, so it stays.`);
    }
    await issues.updateComment({ ...github.repo, comment_id: shown.id, body });
    // Left by runs that raced or could not tell the name, they would show an old verdict for ever.
    return Promise.all(
      doubles.map(({ id }) => issues.deleteComment({ ...github.repo, comment_id: id }).catch(unlessMissing)),
    );
  };
  await tryOrWarn(github, `comment on pull request #${pull}`, 'pull-requests: write', () =>
    // After an outage the comment may exist, so look again before making another.
    write().catch((error) => (isOutage(error) ? write() : Promise.reject(error))),
  );
}
