import { oneOrMany, optional } from '../schema/collections.js';
import { text } from '../schema/values.js';
import { defineCheck, type Finding, type Need } from './check.js';
import { ADD_A_JUDGE, ANY_LANGUAGE, hasJudge, rateConversation, toFinding } from './judged.js';
import { failAsEmpty, quotePhrase, saysNothing } from './phrasing.js';
import { chunksIn, WHERE_CHUNKS_ARE } from './retrieval.js';

const TASK = `Decide whether the criterion is met. The team of an AI agent wrote it about the chunks that the agent \
retrieved, and it may relate them to the question or to the answer. Rate that criterion and nothing else, and use none \
of your own knowledge. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'Every part of the criterion is clearly satisfied.',
  partly_met: 'Some of the criterion is satisfied, but a part of it is not.',
  not_met: 'The main point of the criterion is not satisfied.',
};

const JUDGE_AND_CHUNKS: Need = {
  isMet: (setup) => hasJudge(setup) && setup.abilities.retrieved,
  refusal: `needs a judge and the agent's chunks: ${ADD_A_JUDGE}, and set ${WHERE_CHUNKS_ARE}`,
  advice: `retrieval_rubric needs a judge, and ${WHERE_CHUNKS_ARE}. Without both, validate and run will refuse the suite.`,
};

export const retrievalRubric = defineCheck({
  name: 'retrieval_rubric',
  keys: {
    retrieval_rubric: optional(oneOrMany(text), 'Like rubric, but the judge also sees the chunks that were retrieved.'),
  },
  field: 'retrieval_rubric',
  scope: 'conversation',
  oneForEachItem: true,
  judgeCalls: () => 1,
  needs: () => [JUDGE_AND_CHUNKS],
  async run({ retrieval_rubric: [criterion = ''] }, context): Promise<Finding> {
    if (saysNothing(context)) return failAsEmpty(`an answer that meets ${quotePhrase(criterion, context)}`);
    const chunks = chunksIn([...context.earlier, ...context.turns]);
    const found = chunks.map((chunk, index) => ({ label: `chunk_${index + 1}`, text: chunk, fromAgent: true }));
    const none = { label: 'chunks', text: '(none were retrieved)' };
    const evidence = [...(found.length > 0 ? found : [none]), { label: 'criterion', text: criterion }];
    const judgement = await rateConversation(context, {
      check: 'retrieval_rubric',
      task: TASK,
      scale: SCALE,
      evidence,
    });
    return toFinding(judgement, quotePhrase(criterion, context), context);
  },
});
