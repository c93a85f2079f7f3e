import { matchesGlob } from '../checks/tools/calls.js';
import type { Case } from '../core/case.js';
import type { Problem } from '../core/errors.js';
import { nearestWord } from '../text/words.js';

export interface Selection {
  /** Ids, or globs over them. */
  ids?: string[];
  tags?: string[];
}

const isGlob = (name: string): boolean => /[*?[{]/.test(name);

/** An id may itself look like a glob, and then it names that case alone. */
export function matchIds(names: string[], known: string[]): string[] {
  const findMatches = (name: string): string[] =>
    known.includes(name) ? [name] : isGlob(name) ? known.filter((id) => matchesGlob(id, name)) : [];
  return [...new Set(names.flatMap((name) => findMatches(name.normalize())))];
}

/** The cases that have one of the ids or one of the tags. A name that matches nothing is a problem, not a smaller run. */
export function selectCases(all: Case[], { ids = [], tags = [] }: Selection): { cases: Case[]; problems: Problem[] } {
  if (ids.length + tags.length === 0) return { cases: all, problems: [] };
  const [knownIds, knownTags] = [all.map(({ id }) => id), all.flatMap((testCase) => testCase.tags)];
  const chosen = new Set(matchIds(ids, knownIds));
  return {
    cases: all.filter((testCase) => chosen.has(testCase.id) || testCase.tags.some((tag) => tags.includes(tag))),
    problems: [
      ...findUnknownIds(ids, knownIds, 'Check the ids in the case files.'),
      ...tags
        .filter((tag) => !knownTags.includes(tag))
        .map((tag) => ({
          message: `No case has the tag "${tag}". ${suggest(tag, knownTags, 'Check the tags in the case files.')}`,
        })),
    ],
  };
}

export function findUnknownIds(names: string[], known: string[], fix: string): Problem[] {
  return names
    .filter((name) => matchIds([name], known).length === 0)
    .map((name) => ({
      message: `No case has ${isGlob(name) ? 'an id that matches' : 'the id'} "${name}". ${suggest(name, known, fix)}`,
    }));
}

function suggest(name: string, known: string[], otherwise: string): string {
  const nearest = nearestWord(name, known);
  return nearest ? `The nearest is "${nearest}".` : otherwise;
}
