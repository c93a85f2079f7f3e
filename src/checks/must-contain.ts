import { excerptNearest } from '../text/excerpt.js';
import { searchIn } from '../text/matching.js';
import type { Check } from './check.js';
import type { Finding } from './plan.js';
import { listed, quoted, saysNothing } from './scene.js';

export const mustContain: Check<'must_contain'> = {
  name: 'must_contain',
  field: 'must_contain',
  scope: 'last_answer',
  matchesText: true,
  evaluate({ must_contain }, scene): Finding {
    const answer = scene.last.actual_output;
    const search = searchIn(answer);
    const choices = must_contain.map((item) => [item].flat());
    const found = choices.map((phrases) => phrases.find((phrase) => search(phrase)));
    const missing = choices.filter((_, index) => found[index] === undefined);
    const quote = (phrase = ''): string => quoted(phrase, scene);
    if (missing.length === 0) return { status: 'passed', reason: `found ${listed(found, quote)}` };

    const reason = `missing ${listed(missing, (phrases) => listed(phrases, quote, ' or '))}`;
    if (saysNothing(scene)) return { status: 'failed', reason: `${reason}: the answer is empty` };
    const excerpt = excerptNearest(scene.mask(answer), missing[0]?.[0] ?? '');
    return { status: 'failed', reason, quote: `the answer says "${excerpt}"` };
  },
};
