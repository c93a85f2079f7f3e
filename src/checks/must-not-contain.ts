import { excerptAround } from '../text/excerpt.js';
import { searchIn } from '../text/matching.js';
import type { Check } from './check.js';
import type { Finding } from './plan.js';
import { emptyAnswer, isBlank, listed, quoted, saysNothing } from './scene.js';

export const mustNotContain: Check<'must_not_contain'> = {
  name: 'must_not_contain',
  field: 'must_not_contain',
  scope: 'conversation',
  matchesText: true,
  evaluate({ must_not_contain }, scene): Finding {
    const list = (phrases: string[], separator?: string): string =>
      listed(phrases, (phrase) => quoted(phrase, scene), separator);
    for (const { actual_output, number } of scene.turns) {
      const search = searchIn(actual_output);
      const found = must_not_contain.filter((phrase) => search(phrase));
      if (found[0] === undefined) continue;
      return {
        status: 'failed',
        reason: `must not contain ${list(found)}`,
        quote: `the answer says "${excerptAround(scene.mask(actual_output), found[0])}"`,
        turn: number,
      };
    }

    // Silence avoids every phrase, so it cannot pass. A turn that only calls tools is not silence if another speaks.
    const silent = saysNothing(scene)
      ? scene.last
      : scene.turns.find((turn) => isBlank(turn.actual_output) && !turn.tools_called?.length);
    const unwanted = list(must_not_contain, ' or ');
    if (silent) return { ...emptyAnswer(`an answer without ${unwanted}`), turn: silent.number };
    return { status: 'passed', reason: `does not contain ${unwanted}` };
  },
};
