import type { Rating, RatingRequest, Verdict } from '../judge/judge.js';
import { opening } from '../text/excerpt.js';
import type { Setup } from './check.js';
import type { Finding } from './plan.js';
import { isBlank, type Scene } from './scene.js';

export const ADD_A_JUDGE = 'add "judge" to the settings';

export const ANY_LANGUAGE =
  'The texts may be in any language, or in several: go by their meaning. Length and a confident tone earn nothing.';

const RATING_NAMES: Record<Rating, string> = { met: 'Met', partly_met: 'Partly met', not_met: 'Not met' };
const LONGEST_REASON = 600;

export function hasJudge({ settings }: Setup): boolean {
  return settings.judge !== undefined;
}

export function idleWithoutJudge(setup: Setup): string | undefined {
  return hasJudge(setup) ? undefined : `only a judge can rate this: ${ADD_A_JUDGE} to turn it on`;
}

/** The questions and answers so far. Those outside the scene are labelled `earlier`. */
export function conversationIn({ earlier, turns }: Scene): RatingRequest['evidence'] {
  return [...earlier, ...turns].flatMap(({ number, input, actual_output }) => {
    const label = (part: string): string => {
      if (number <= earlier.length) return `earlier_${part}_${number}`;
      return turns.length > 1 ? `${part}_${number}` : part;
    };
    return [
      { label: label('question'), text: input },
      { label: label('answer'), text: isBlank(actual_output) ? '(no text)' : actual_output, fromAgent: true },
    ];
  });
}

/** Tells the judge which of the labels from `conversationIn` it is to rate. */
export function whatToRate({ earlier, turns }: Scene): string {
  if (turns.length > 1) {
    return 'The numbered questions and answers are the turns of one conversation. Name any turn that is at fault.';
  }
  return earlier.length > 0
    ? 'Rate "answer" alone. The earlier questions and answers only show what the conversation was about.'
    : 'The agent was asked "question" and replied with "answer".';
}

/** Only Met passes. */
export function findingFrom({ rating, reason }: Verdict, claim: string, { mask }: Scene): Finding {
  return {
    status: rating === 'met' ? 'passed' : 'failed',
    reason: `${RATING_NAMES[rating]}: ${claim}`,
    quote: isBlank(reason) ? undefined : `the judge says: ${opening(mask(reason), LONGEST_REASON)}`,
  };
}
