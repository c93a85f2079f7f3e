export interface RepositoryName {
  full_name?: string;
  fork?: boolean;
}

export interface Common {
  action?: string;
  repository?: { id?: number; default_branch?: string };
}

interface PullRequestPayload extends Common {
  pull_request: {
    number: number;
    state?: string;
    user?: { login: string } | null;
    head: { sha: string; repo?: RepositoryName | null };
    merge_commit_sha?: string | null;
  };
}

/** The parts of each event's payload that are read. GitHub sends them all; `act` and other stand-ins may not. */
export interface Payloads {
  deployment_status: Common & {
    deployment: {
      id?: number;
      sha: string;
      environment?: string;
      created_at?: string;
      performed_via_github_app?: { slug?: string } | null;
    };
    /** The workflow whose job made the deployment. */
    workflow?: { path?: string } | null;
    deployment_status: { state: string; environment?: string; environment_url?: string };
  };
  pull_request: PullRequestPayload;
  pull_request_target: PullRequestPayload;
  push: Common & { after: string; deleted?: boolean; head_commit?: { id: string } | null };
  workflow_dispatch: Common;
  schedule: Common;
  release: Common & { release?: { draft?: boolean; published_at?: string | null } };
  workflow_run: Common & {
    workflow_run: {
      event?: string;
      status?: string;
      conclusion?: string | null;
      head_sha: string;
      head_branch?: string | null;
      head_repository?: RepositoryName | null;
      pull_requests?: { number: number; base?: { repo?: { id?: number } } }[];
      updated_at?: string;
    };
  };
  merge_group: Common & { merge_group: { head_sha: string; head_ref?: string } };
  repository_dispatch: Common & {
    client_payload?: {
      id?: string;
      url?: string;
      environment?: string;
      git?: { sha?: string; ref?: string };
      project?: { name?: string };
    } | null;
  };
  status: Common & {
    id?: number;
    sha: string;
    state: string;
    context?: string;
    description?: string | null;
    target_url?: string | null;
    created_at?: string;
  };
}
