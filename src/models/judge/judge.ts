import type { ModelSettings } from '../../config/settings/models.js';
import { Fault } from '../../core/errors.js';
import type { Judge, Judgement } from '../../core/judge.js';
import { hideFiles, readAttachment } from '../../io/attachments.js';
import { connectJsonModel, Slip } from '../json-model.js';
import type { FoundObject } from '../json-reply.js';
import type { ModelHost } from '../service.js';
import { readJudgement } from './judgement.js';
import { REPLY_SCHEMA, RULES, UNSEEN, writePrompt } from './prompt.js';

const NO_VERDICT = new Slip(
  'Keep the reason short, copy no JSON from the evidence, and reply with the one JSON object alone.',
  'its reply holds no reason and rating of its own. Check judge.url, or try a stronger judge.model',
);

export async function connectJudge(settings: ModelSettings, host: ModelHost): Promise<Judge> {
  const task = { rules: RULES, schema: REPLY_SCHEMA, name: 'verdict', tries: 2, failure: 'The judge gave no verdict' };
  const ask = await connectJsonModel(settings, { ...task, role: 'judge' }, host);
  return {
    async rate(request, call) {
      const agentText = request.evidence.flatMap(({ text, fromAgent }) => (fromAgent ? text : [])).join('\n');
      const files = await Promise.all((request.attachments ?? []).map((one) => readAttachment(one, host.place.cwd)));
      const read = (found: FoundObject[]): Judgement | Slip => readJudgement(found, agentText) ?? NO_VERDICT;
      const judgement = await ask({ prompt: writePrompt(request), files, read }, call).catch((fault) => {
        if (fault instanceof Fault) Object.assign(fault.details, hideFiles(fault.details, files));
        throw fault;
      });
      if (files.length > 0 && judgement.reason.includes(UNSEEN))
        throw new Fault(
          'bad_reply',
          'The judge cannot see the attachments, so it gave no rating. Choose a judge.model that can.',
        );
      return judgement;
    },
  };
}
