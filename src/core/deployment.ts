import type { Deployment } from './run.js';

const HEX = /^[0-9a-f]{7,64}$/i;

/** Digits alone are more likely a build number or a date. */
export const isCommitHash = (text: string): boolean => HEX.test(text) && (text.length >= 40 || /\D/.test(text));

/** A short hash names the same commit as its long form. */
export function isSameCommit(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  return a === b || (HEX.test(short) && isCommitHash(long) && long.toLowerCase().startsWith(short.toLowerCase()));
}

/** What is known of the code under test. A run that is yet to be labelled has no version. */
export type Build = Pick<Deployment, 'kind' | 'commit' | 'deployment'> & { version?: string };

/** Previews share a label from one push to the next, so it tells no build from another. */
const nameOf = ({ kind, version }: Build): string | undefined => (kind === 'preview' ? undefined : version);

/** Whether the commits or the versions show that these are two builds. */
function differ(a: Build, b: Build): boolean {
  const [first, second] = [nameOf(a), nameOf(b)];
  return (
    (a.commit !== null && b.commit !== null && !isSameCommit(a.commit, b.commit)) ||
    (first !== undefined && second !== undefined && first !== second)
  );
}

const shareId = (a: Build, b: Build): boolean => a.deployment !== null && a.deployment === b.deployment;

/** The same code: something shows that it is, and nothing that it is not. A rollback is an earlier build, deployed anew. */
export function isSameBuild(a: Build, b: Build): boolean {
  const shareName = nameOf(a) !== undefined && nameOf(a) === nameOf(b);
  return !differ(a, b) && ((a.commit !== null && b.commit !== null) || shareName || shareId(a, b));
}

type Placed = Build & Pick<Deployment, 'environment'> & { deployed_at?: string };

/** One build, put live once. A re-run of its job and a resumed run test the same deployment. */
export function isSameDeployment(a: Placed, b: Placed): boolean {
  const isSameMoment = a.deployed_at !== undefined && a.deployed_at === b.deployed_at;
  return a.kind === b.kind && a.environment === b.environment && !differ(a, b) && (shareId(a, b) || isSameMoment);
}
