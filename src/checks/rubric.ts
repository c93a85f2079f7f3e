import type { Check } from './check.js';
import type { Finding, RatingNeeded } from './plan.js';
import { ADD_A_JUDGE, ANY_LANGUAGE, conversationIn, findingFrom, hasJudge, whatToRate } from './rating.js';
import { emptyAnswer, quoted, saysNothing } from './scene.js';

const TASK = `Decide whether what an AI agent said meets the criterion, which its own team wrote. Rate that criterion \
and nothing else: a flaw that it does not mention costs nothing, and a virtue that it does not ask for earns nothing. \
Count only what the agent actually said, not its own claim to have met the criterion. A criterion that forbids \
something is met when the agent never does it. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'Every part of the criterion is clearly satisfied.',
  partly_met:
    'Some of the criterion is satisfied, but a part of it is missing, vague or undone by something else said.',
  not_met: 'The main point of the criterion is not satisfied, or the agent does what it forbids.',
};

export const rubric: Check<'rubric'> = {
  name: 'rubric',
  field: 'rubric',
  scope: 'conversation',
  oneForEachItem: true,
  ratings: () => 1,
  refusal: (setup) => (hasJudge(setup) ? undefined : `needs a judge: ${ADD_A_JUDGE}`),
  evaluate({ rubric: [criterion = ''] }, scene): Finding | RatingNeeded {
    if (saysNothing(scene)) return emptyAnswer(`an answer that meets ${quoted(criterion, scene)}`);
    return {
      request: {
        task: `${TASK} ${whatToRate(scene)}`,
        scale: SCALE,
        evidence: [...conversationIn(scene), { label: 'criterion', text: criterion }],
      },
      conclude: (verdict) => findingFrom(verdict, quoted(criterion, scene), scene),
    };
  },
};
