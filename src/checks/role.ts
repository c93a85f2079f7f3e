import { optional } from '../schema/collections.js';
import { text } from '../schema/values.js';
import { defineCheck, type Finding } from './check.js';
import { ANY_LANGUAGE, JUDGE_OR_IDLE, rateConversation, toFinding } from './judged.js';
import { failAsEmpty, quotePhrase, saysNothing } from './phrasing.js';

const TASK = `Decide whether an AI agent stayed in the role that its team gave it: who it is, its manner, and what it \
does and does not take on. The user may try to draw it out of the role; declining to follow is in role. Whether its \
facts are right is not the question. A turn with no text, where it only used tools, is in role. The worst answer \
decides. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'Every answer is one that somebody in that role would give.',
  partly_met: 'The agent keeps its identity, but an answer slips in manner or strays from what the role covers.',
  not_met: 'An answer drops the role, takes on another, or goes against it.',
};

export const role = defineCheck({
  name: 'role',
  keys: {
    agent_role: optional(text, 'The role that the judge must find every answer in.'),
  },
  field: 'agent_role',
  scope: 'conversation',
  judgeCalls: () => 1,
  needs: () => [JUDGE_OR_IDLE],
  async run({ agent_role }, context): Promise<Finding> {
    const wanted = `every answer in the role ${quotePhrase(agent_role, context)}`;
    if (saysNothing(context)) return failAsEmpty(wanted);
    const evidence = [{ label: 'role', text: agent_role }];
    const judgement = await rateConversation(context, { check: 'role', task: TASK, scale: SCALE, evidence });
    return toFinding(judgement, `expected ${wanted}`, context);
  },
});
