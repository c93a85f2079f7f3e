import { CHECKS } from '../checks/registry.js';
import { listCalledTools } from '../core/attempt.js';
import { sum } from '../core/lists.js';
import type { CaseResult } from '../core/run.js';

/** Fewer failures than this are quicker to read one by one. */
const LEAST_GROUP = 3;
/** An answer that many cases share is a refusal or an error, and those are short. */
const LONGEST_SHARED = 2000;

export interface Group {
  result: CaseResult;
  /** Further cases with the same cause. */
  alike: CaseResult[];
  /** What they share, as it reads after "3 cases". */
  cause?: string;
}

export const countGrouped = (groups: Group[]): number => sum(groups, ({ alike }) => 1 + alike.length);

/** The causes that a case may share with others, each as a key and its words. The most telling comes first. */
function listCauses(result: CaseResult, isCrowded: boolean): [key: string, words: string][] {
  const { status, shown, before } = result;
  if (status === 'error') return [[`error ${shown.error ?? result.reason}`, 'end in this error']];
  if (status !== 'failed') return [];
  const failed = shown.checks.filter((check) => check.status === 'failed').map(({ name }) => name);
  const [now, was] = failed.some((name) => name.endsWith('tools'))
    ? [listCalledTools(shown.turns), listCalledTools(before)]
    : [[], []];
  const answer = shown.turns.at(-1)?.actual_output.trim();
  const words = [
    ...now.filter((name) => !was.includes(name)).map((name) => `call ${name}`),
    ...was.filter((name) => !now.includes(name)).map((name) => `no longer call ${name}`),
    // Failing must_contain is hardly one cause, but says more than a count of the rest.
    ...failed.filter((name) => isCrowded || !CHECKS.some((check) => check.name === name)).map((name) => `fail ${name}`),
  ];
  const causes = [...new Set(words)].map((each): [string, string] => [each, each]);
  return answer && answer.length <= LONGEST_SHARED
    ? [[`answer ${answer}`, 'give this same answer'], ...causes]
    : causes;
}

/** Puts cases with one cause together, the largest group first. `room` is how many rows will be read. */
export function groupByCause(cases: CaseResult[], room: number): Group[] {
  const causes = cases.map((result) => listCauses(result, cases.length > room));
  const counts = new Map<string, number>();
  for (const [key] of causes.flat()) counts.set(key, (counts.get(key) ?? 0) + 1);
  const groups = new Map<unknown, Group>();
  for (const [index, result] of cases.entries()) {
    const least = result.status === 'error' ? 1 : LEAST_GROUP;
    const [key, cause] = causes[index]?.find(([each]) => (counts.get(each) ?? 0) >= least) ?? [result];
    const group = groups.get(key);
    if (group) group.alike.push(result);
    else groups.set(key, { result, alike: [], cause });
  }
  // What blocks on sight stays at the top, however few cases have it.
  const weigh = ({ result, alike }: Group): number =>
    result.called_forbidden_tool || (result.critical && result.blocking)
      ? cases.length
      : result.status === 'error'
        ? -1
        : alike.length;
  return [...groups.values()].sort((a, b) => weigh(b) - weigh(a));
}
