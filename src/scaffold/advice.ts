import { CHECK_FLAGS, listAdvice } from '../config/cases/assertions.js';
import type { Settings } from '../config/settings/settings.js';
import { createSetup } from '../engine/project.js';
import type { Keys } from '../schema/collections.js';
import { counted } from '../text/words.js';
import type { NewCase } from './new-case.js';

const listPlaces = (written: NewCase): object[] => [
  written,
  ...(written.turns ?? []).filter((turn) => typeof turn !== 'string'),
];

export const hasCheck = (written: NewCase): boolean =>
  listPlaces(written).some((place) => CHECK_FLAGS.some(({ field }) => (place as Keys)[field] !== undefined));

/** What the settings still lack for these cases, said now instead of at the next run. */
export function adviseOnCases(cases: NewCase[], settings: Settings | undefined): string[] {
  const setup = settings && createSetup(settings);
  const needs = cases.map((written) => listPlaces(written).flatMap((place) => listAdvice(place, setup)));
  const refusedFirst = needs.flat().sort((a, b) => Number(!a.refusal) - Number(!b.refusal));
  return [...new Set(refusedFirst.map(({ advice }) => advice))].map((advice) => {
    const count = needs.filter((own) => own.some((need) => need.advice === advice)).length;
    return `${cases.length === 1 ? 'Note' : `For ${counted(count, 'case')}`}: ${advice}`;
  });
}
