import { optional } from '../schema/collections.js';
import { choice } from '../schema/values.js';
import { excerptNearest, excerptsAtDifference } from '../text/excerpt.js';
import { foldText } from '../text/matching.js';
import { defineCheck, type Finding, type Need, type Setup } from './check.js';
import { isSameJson } from './json-answer.js';
import { ADD_A_JUDGE, ANY_LANGUAGE, hasJudge, rateConversation, toFinding } from './judged.js';
import { failAsEmpty, phrase, quotePhrase, saysNothing } from './phrasing.js';

const TASK = `Decide whether an AI agent's answer says the same as the expected output. Take the expected output as \
right, even where you believe otherwise. Wording, order, format and politeness do not matter, nor does extra detail \
that conflicts with nothing. Numbers, dates, names, conditions and a yes or a no must agree. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'The answer gives everything in the expected output that the question calls for, and contradicts none of it.',
  partly_met: 'The answer contradicts nothing, but leaves out a part that matters or will not commit to it.',
  not_met: 'The answer contradicts the expected output, misses its main point, or does not answer.',
};

const OTHER_WORDING: Need = {
  isMet: hasJudge,
  advice: 'without a judge, expected_output passes only on the same words. Add judge: to the settings to allow others.',
};

const asksJudge = ({ match }: { match?: string }, setup: Setup): boolean => match !== 'exact' && hasJudge(setup);

export const correctness = defineCheck({
  name: 'correctness',
  keys: {
    expected_output: optional(phrase, 'The right answer.'),
    match: optional(choice('meaning', 'exact'), 'How expected_output is compared. exact never asks the judge.'),
  },
  field: 'expected_output',
  scope: 'last_answer',
  matchesText: true,
  needs: ({ match }) => (match === 'exact' ? [] : [OTHER_WORDING]),
  judgeCalls: (expected, setup) => (asksJudge(expected, setup) ? 1 : 0),
  async run(expected, context): Promise<Finding> {
    const { expected_output, match } = expected;
    const answer = context.last.actual_output;
    const wanted = quotePhrase(expected_output, context);
    if (saysNothing(context)) return failAsEmpty(wanted);
    if (foldText(answer) === foldText(expected_output) || isSameJson(expected_output, answer))
      return { status: 'passed', reason: `equals ${wanted}` };
    if (!asksJudge(expected, context)) {
      const hint = match === 'exact' ? '' : ` (to accept other wording, ${ADD_A_JUDGE})`;
      const masked = context.mask(answer);
      const [ours, theirs] = excerptsAtDifference(context.mask(expected_output), masked) ?? [];
      return {
        status: 'failed',
        reason: `expected ${ours ? `"${ours}"` : wanted} word for word${hint}`,
        quote: `the answer says "${theirs ?? excerptNearest(masked, expected_output)}"`,
      };
    }
    const evidence = [{ label: 'expected_output', text: expected_output }];
    const judgement = await rateConversation(context, { check: 'correctness', task: TASK, scale: SCALE, evidence });
    return toFinding(judgement, `expected the same meaning as ${wanted}`, context);
  },
});
