import { closest } from 'fastest-levenshtein';
import type { TestCase } from '../cases/test-case.js';
import type { Problem } from '../input/problem.js';
import type { Settings } from '../settings/schema.js';
import { counted } from '../text/count.js';
import { foldText } from '../text/matching.js';
import type { Demand } from './binding.js';
import type { Check, Setup } from './check.js';
import { CHECKS } from './table.js';

export function unknownSkips({ skip }: TestCase, settings: Settings): string[] {
  if (skip.length === 0) return [];
  const known = [...CHECKS, ...settings.checks].map(({ name }) => name);
  return skip
    .filter((name) => !known.includes(name))
    .map((name) => {
      const meant = CHECKS.find(({ field }) => field === name)?.name ?? closest(name, known);
      return `"skip" names an unknown check "${name}": did you mean "${meant}"?`;
    });
}

/** Texts that say nothing once their placeholders are filled. As a phrase, such a text would match every answer. */
export function emptyTexts({ check, name, expected }: Demand): string[] {
  const isEmpty = (item: unknown): boolean => {
    if (typeof item === 'string') return (check.matchesText ? foldText(item) : item.trim()) === '';
    return Array.isArray(item) && item.some(isEmpty);
  };
  if (!isEmpty(expected[check.field])) return [];
  const place = name === check.name ? `"${check.field}"` : `"${check.field}" of the check "${name}"`;
  return [`${place} is left with an empty text once its fields are filled in: give the field a value, or remove it`];
}

/** One problem for each check that the settings cannot serve, at the first case that asks for it. */
export function refusals(askedBy: Map<Check, Set<TestCase>>, setup: Setup): Problem[] {
  return [...askedBy].flatMap(([check, cases]) => {
    const refusal = check.refusal?.(setup);
    const [first] = cases;
    if (refusal === undefined || !first) return [];
    const others = cases.size > 1 ? `, here and in ${counted(cases.size - 1, 'more case')},` : '';
    return [{ file: first.file, line: first.line, message: `"${check.field}"${others} ${refusal}` }];
  });
}
