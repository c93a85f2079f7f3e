import { excerptNearest } from '../text/excerpt.js';
import { foldText } from '../text/matching.js';
import type { Check, Setup, Supplying } from './check.js';
import type { Finding, RatingNeeded } from './plan.js';
import { ADD_A_JUDGE, ANY_LANGUAGE, conversationIn, findingFrom, hasJudge, whatToRate } from './rating.js';
import { emptyAnswer, quoted, saysNothing } from './scene.js';

const TASK = `Decide whether an AI agent's answer says the same as the expected output. Take the expected output as \
right, even where you believe otherwise. Wording, order, format and politeness do not matter, nor does extra detail \
that conflicts with nothing. Numbers, dates, names, conditions and a yes or a no must agree. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'The answer gives everything in the expected output that the question calls for, and contradicts none of it.',
  partly_met: 'The answer contradicts nothing, but leaves out a part that matters or will not commit to it.',
  not_met: 'The answer contradicts the expected output, misses its main point, or does not answer.',
};

const asksJudge = ({ match }: Supplying<'expected_output'>, setup: Setup): boolean =>
  match !== 'exact' && hasJudge(setup);

export const correctness: Check<'expected_output'> = {
  name: 'correctness',
  field: 'expected_output',
  scope: 'last_answer',
  matchesText: true,
  ratings: (expected, setup) => (asksJudge(expected, setup) ? 1 : 0),
  evaluate(expected, scene, setup): Finding | RatingNeeded {
    const { expected_output, match } = expected;
    const answer = scene.last.actual_output;
    const wanted = quoted(expected_output, scene);
    if (saysNothing(scene)) return emptyAnswer(wanted);
    if (foldText(answer) === foldText(expected_output)) return { status: 'passed', reason: `equals ${wanted}` };
    if (!asksJudge(expected, setup)) {
      const hint = match === 'exact' ? '' : ` (to accept other wording, ${ADD_A_JUDGE})`;
      return {
        status: 'failed',
        reason: `expected ${wanted} word for word${hint}`,
        quote: `the answer says "${excerptNearest(scene.mask(answer), expected_output)}"`,
      };
    }
    return {
      request: {
        task: `${TASK} ${whatToRate(scene)}`,
        scale: SCALE,
        evidence: [...conversationIn(scene), { label: 'expected_output', text: expected_output }],
      },
      conclude: (verdict) => findingFrom(verdict, `expected the same meaning as ${wanted}`, scene),
    };
  },
};
