import type { Judgement, JudgeRequest, Rating } from '../core/judge.js';
import { opening } from '../text/excerpt.js';
import { isBlank } from '../text/matching.js';
import type { CheckContext, Finding, Need, Setup } from './check.js';

export const ADD_A_JUDGE = 'add "judge" to the settings';

export const ANY_LANGUAGE =
  'The texts may be in any language, or in several: go by their meaning. Length and a confident tone earn nothing.';

const RATING_NAMES: Record<Rating, string> = { met: 'Met', partly_met: 'Partly met', not_met: 'Not met' };
const LONGEST_REASON = 600;

export function hasJudge({ settings }: Setup): boolean {
  return settings.judge !== undefined;
}

export const JUDGE_OR_IDLE: Need = {
  isMet: hasJudge,
  idle: `only a judge can rate this: ${ADD_A_JUDGE} to turn it on`,
  advice: 'without a judge, no answer is held against context or agent_role. Add judge: to the settings.',
};

/** The questions and answers so far. Those outside the context are labelled `earlier`. */
function listConversation({ earlier, turns }: CheckContext): JudgeRequest['evidence'] {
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

/** Tells the judge which of the labels from `listConversation` it is to rate. */
function describeWhatToRate({ earlier, turns }: CheckContext): string {
  if (turns.length > 1) {
    return 'The numbered questions and answers are the turns of one conversation. Name any turn that is at fault.';
  }
  return earlier.length > 0
    ? 'Rate "answer" alone. The earlier questions and answers only show what the conversation was about.'
    : 'The agent was asked "question" and replied with "answer".';
}

/** Has the judge rate the conversation against one more piece of evidence, or several. */
export function rateConversation(context: CheckContext, { task, evidence, ...rest }: JudgeRequest): Promise<Judgement> {
  const prior = (context.prior ?? []).map(({ role, content }, index) => ({
    label: `prior_${role}_${index + 1}`,
    text: content,
  }));
  const aboutPrior = prior.length > 0 ? ' The prior messages came first. They are background, and are not rated.' : '';
  return context.judge({
    ...rest,
    attachments: [...context.earlier, ...context.turns].flatMap((turn) => turn.attachments ?? []),
    task: `${task} ${describeWhatToRate(context)}${aboutPrior}`,
    evidence: [...prior, ...listConversation(context), ...evidence],
  });
}

/** Only Met passes. */
export function toFinding({ rating, reason }: Judgement, claim: string, { mask }: CheckContext): Finding {
  return {
    status: rating === 'met' ? 'passed' : 'failed',
    reason: `${RATING_NAMES[rating]}: ${claim}`,
    quote: isBlank(reason) ? undefined : `the judge says: ${opening(mask(reason), LONGEST_REASON)}`,
  };
}
