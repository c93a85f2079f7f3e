import type { PlannedCase } from '../checks/plan.js';
import type { Problem } from '../input/problem.js';
import { nearestWord } from '../input/spelling.js';

export interface Selection {
  ids?: string[];
  tags?: string[];
}

/** The cases that have one of the ids or one of the tags. A name that matches nothing is a problem, not a smaller run. */
export function selectCases(
  all: PlannedCase[],
  { ids = [], tags = [] }: Selection,
): { selected: PlannedCase[]; problems: Problem[] } {
  if (ids.length + tags.length === 0) return { selected: all, problems: [] };
  const cases = all.map(({ testCase }) => testCase);
  return {
    selected: all.filter(
      ({ testCase }) => ids.includes(testCase.id) || testCase.tags.some((tag) => tags.includes(tag)),
    ),
    problems: [
      ...unknown(
        'id',
        ids,
        cases.map(({ id }) => id),
      ),
      ...unknown(
        'tag',
        tags,
        cases.flatMap((testCase) => testCase.tags),
      ),
    ],
  };
}

function unknown(what: 'id' | 'tag', asked: string[], known: string[]): Problem[] {
  return asked
    .filter((name) => !known.includes(name))
    .map((name) => {
      const nearest = nearestWord(name, known);
      const hint = nearest ? `The nearest is "${nearest}".` : `Check the ${what}s in the case files.`;
      return { message: `No case has the ${what} "${name}". ${hint}` };
    });
}
