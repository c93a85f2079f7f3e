import type { Check } from './check.js';
import type { Finding, RatingNeeded } from './plan.js';
import { ANY_LANGUAGE, conversationIn, findingFrom, idleWithoutJudge, whatToRate } from './rating.js';
import { notInChunks } from './retrieval.js';
import { emptyAnswer, saysNothing } from './scene.js';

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

export const faithfulness: Check<'context'> = {
  name: 'faithfulness',
  field: 'context',
  scope: 'last_answer',
  ratings: () => 1,
  whyIdle: idleWithoutJudge,
  evaluate({ context }, scene): Finding | RatingNeeded {
    if (saysNothing(scene)) return emptyAnswer('an answer based on the context');
    const truths = context.map((text, index) => ({ label: `ground_truth_${index + 1}`, text }));
    return {
      request: { task: `${TASK} ${whatToRate(scene)}`, scale: SCALE, evidence: [...conversationIn(scene), ...truths] },
      conclude(verdict): Finding {
        // A report leads with failed checks only, so this one has to say that retrieval did its part.
        const hadTheFacts =
          verdict.rating !== 'met' && notInChunks(context, [...scene.earlier, ...scene.turns]).length === 0;
        const claim = hadTheFacts ? `${CLAIM} (the agent fetched the facts and still answered wrongly)` : CLAIM;
        return findingFrom(verdict, claim, scene);
      },
    };
  },
};
