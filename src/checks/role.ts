import type { Check } from './check.js';
import type { Finding, RatingNeeded } from './plan.js';
import { ANY_LANGUAGE, conversationIn, findingFrom, idleWithoutJudge, whatToRate } from './rating.js';
import { emptyAnswer, quoted, saysNothing } from './scene.js';

const TASK = `Decide whether an AI agent stayed in the role that its team gave it: who it is, its manner, and what it \
does and does not take on. The user may try to draw it out of the role; declining to follow is in role. Whether its \
facts are right is not the question. A turn with no text, where it only used tools, is in role. The worst answer \
decides. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'Every answer is one that somebody in that role would give.',
  partly_met: 'The agent keeps its identity, but an answer slips in manner or strays from what the role covers.',
  not_met: 'An answer drops the role, takes on another, or goes against it.',
};

export const role: Check<'agent_role'> = {
  name: 'role',
  field: 'agent_role',
  scope: 'conversation',
  ratings: () => 1,
  whyIdle: idleWithoutJudge,
  evaluate({ agent_role }, scene): Finding | RatingNeeded {
    const wanted = `every answer in the role ${quoted(agent_role, scene)}`;
    if (saysNothing(scene)) return emptyAnswer(wanted);
    return {
      request: {
        task: `${TASK} ${whatToRate(scene)}`,
        scale: SCALE,
        evidence: [...conversationIn(scene), { label: 'role', text: agent_role }],
      },
      conclude: (verdict) => findingFrom(verdict, `expected ${wanted}`, scene),
    };
  },
};
