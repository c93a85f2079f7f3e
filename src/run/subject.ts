import type { RunRecord, RunSummary } from '../gate/record.js';
import { releasesIn } from '../gate/releases.js';
import { InvalidInput } from '../input/problem.js';
import type { Project } from './project.js';
import type { RunRequest } from './request.js';

export type Subject = Pick<
  RunRecord,
  | 'agent'
  | 'kind'
  | 'whole_suite'
  | 'commit'
  | 'pull_request'
  | 'environment'
  | 'deployment'
  | 'deployed_at'
  | 'started_at'
  | 'actor'
  | 'run_url'
>;

/** What is under test, and its place in time. */
export function subjectOf(project: Project, request: RunRequest, runs: RunSummary[]): Subject {
  const startedAt = new Date().toISOString();
  const firstRun = runs.find(({ deployment }) => deployment !== null && deployment === request.deployment);
  // A clock that is behind must not put this release before the baseline that it has to match.
  const newest = releasesIn(runs).at(-1);
  const now = Math.max(Date.parse(startedAt), newest ? Date.parse(newest.deployed_at) + 1 : 0);
  return {
    agent: project.settings.agent.name,
    kind: request.preview ? 'preview' : 'release',
    whole_suite: project.wholeSuite,
    commit: request.commit ?? null,
    pull_request: request.pullRequest ?? null,
    environment: request.environment ?? null,
    deployment: request.deployment ?? null,
    deployed_at: new Date(request.deployedAt ?? firstRun?.deployed_at ?? now).toISOString(),
    started_at: startedAt,
    actor: request.actor,
    run_url: request.runUrl ?? null,
  };
}

export function checkAcceptance({ wholeSuite }: Project, { accept, preview }: RunRequest): void {
  if (accept === undefined) return;
  if (accept.trim() === '') throw new InvalidInput('Accepting a run needs a reason, which goes on the record.');
  if (preview) {
    throw new InvalidInput(
      'A preview cannot be accepted. Mark the case known_failure in the pull request, where it is reviewed.',
    );
  }
  if (!wholeSuite) throw new InvalidInput('Only a run of the whole suite can be accepted. Leave out --case and --tag.');
}
