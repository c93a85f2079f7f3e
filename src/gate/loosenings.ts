import type { Loosening, Rule, Rules } from '../core/rules.js';

const show = ({ shown, value }: Rule): string => shown ?? [value].flat().join(', ');

function listMissing(all: Rule, some: Rule): string {
  const kept = [some.value].flat();
  return [all.value]
    .flat()
    .filter((item) => !kept.includes(item))
    .join(', ');
}

function describeLoosening(before: Rule, now: Rule | undefined): string | false {
  if (now === undefined) {
    return before.looser === 'edited' && !before.shown ? 'was removed' : `was removed (it was ${show(before)})`;
  }
  const change = `went from ${show(before)} to ${show(now)}`;
  switch (now.looser) {
    case 'lower':
      return now.value < Number(before.value) && change;
    case 'higher':
      return now.value > Number(before.value) && change;
    case 'fewer':
      return listMissing(before, now) && `no longer has ${listMissing(before, now)}`;
    case 'more':
      return listMissing(now, before) && `now also has ${listMissing(now, before)}`;
    case 'edited':
      return now.value !== before.value && (now.shown === before.shown ? 'was changed' : change);
  }
}

/** Each way in which the rules are easier to pass than before. A run of the first release recorded none. */
export function findLoosenings(before: Rules | undefined, now: Rules): Loosening[] {
  return Object.entries(before ?? {}).flatMap(([rule, was]) => {
    const how = describeLoosening(was, now[rule]);
    return how ? [{ rule, text: `${rule} ${how}` }] : [];
  });
}
