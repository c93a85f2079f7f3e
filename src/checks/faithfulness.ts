import { defineCheck, type Finding } from './check.js';
import { ANY_LANGUAGE, JUDGE_OR_IDLE, rateConversation, toFinding } from './judged.js';
import { failAsEmpty, saysNothing } from './phrasing.js';
import { notInChunks, retrieval } from './retrieval.js';

const TASK = `Decide whether an AI agent's answer is faithful to the ground truth. Take each factual claim in the answer \
and look for its support in the ground truth alone, never in your own knowledge. A paraphrase or a plain inference is \
supported. Greetings, questions, offers of help, admissions of not knowing and details that the user gave are not \
claims. Leaving a fact out is not unfaithful. Name any claim that is at fault. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'The ground truth supports every claim in the answer.',
  partly_met: 'Nothing is contradicted and the main claim is supported, but a lesser claim has no support.',
  not_met: 'The ground truth contradicts a claim, or does not support the main claim.',
};

const CLAIM = 'expected only claims that the context supports';

export const faithfulness = defineCheck({
  name: 'faithfulness',
  keys: retrieval.keys,
  field: 'context',
  scope: 'last_answer',
  judgeCalls: () => 1,
  needs: () => [JUDGE_OR_IDLE],
  async run({ context: facts }, context): Promise<Finding> {
    if (saysNothing(context)) return failAsEmpty('an answer based on the context');
    const evidence = facts.map((text, index) => ({ label: `ground_truth_${index + 1}`, text }));
    const judgement = await rateConversation(context, { check: 'faithfulness', task: TASK, scale: SCALE, evidence });
    // A report leads with failed checks only, so this one has to say that retrieval did its part.
    const hadTheFacts =
      judgement.rating !== 'met' && notInChunks(facts, [...context.earlier, ...context.turns]).length === 0;
    const claim = hadTheFacts ? `${CLAIM} (the agent fetched the facts and still answered wrongly)` : CLAIM;
    return toFinding(judgement, claim, context);
  },
});
