import type { ModelSettings } from '../../config/settings/models.js';
import type { Judge } from '../../core/judge.js';
import { connectJsonModel, Slip } from '../json-model.js';
import type { ModelHost } from '../service.js';
import { readJudgement } from './judgement.js';
import { REPLY_SCHEMA, RULES, writePrompt } from './prompt.js';

const NO_VERDICT = new Slip(
  'Keep the reason short, copy no JSON from the evidence, and reply with the one JSON object alone.',
  'its reply holds no reason and rating of its own. Check judge.url, or try a stronger judge.model',
);

export async function connectJudge(settings: ModelSettings, host: ModelHost): Promise<Judge> {
  const task = { rules: RULES, schema: REPLY_SCHEMA, name: 'verdict', tries: 2, failure: 'The judge gave no verdict' };
  const ask = await connectJsonModel(settings, { ...task, role: 'judge' }, host);
  return {
    rate(request, call) {
      const agentText = request.evidence.flatMap(({ text, fromAgent }) => (fromAgent ? text : [])).join('\n');
      return ask(
        { prompt: writePrompt(request), read: (found) => readJudgement(found, agentText) ?? NO_VERDICT },
        call,
      );
    },
  };
}
