import { InvalidInput } from '../../input/problem.js';

const DEFAULT_REF = 'refs/agent-gate/history';
const WELL_FORMED = /^refs(\/\w[\w.-]*){2,}$/;
const FORBIDDEN_BY_GIT = /\.\.|\.lock(\/|$)|\.$|\/HEAD$/;
const KEPT_FOR_OTHER_USES = /^refs\/(tags|remotes|pull|notes|replace)\//;

/** The ref that `git` or `git:REF` names. A name without `refs/` is a branch. */
export function refOf(location: string): string {
  if (location === 'git') return DEFAULT_REF;
  const name = location.slice('git:'.length);
  const ref = name.startsWith('refs/') ? name : `refs/heads/${name}`;
  if (WELL_FORMED.test(ref) && !FORBIDDEN_BY_GIT.test(ref) && !KEPT_FOR_OTHER_USES.test(ref)) return ref;
  throw new InvalidInput(
    `The history cannot be kept at ${JSON.stringify(location)}. Write "git", or "git:" and a ref or branch of its own ` +
      `in letters, digits, ".", "_" and "-", such as "git:${DEFAULT_REF}".`,
  );
}
