import type { JudgeSettings } from '../../config/settings/judge.js';
import { Fault } from '../../core/errors.js';
import type { Judge } from '../../core/judge.js';
import type { HttpClient } from '../../io/http/client.js';
import { toQuote, withoutBrokenWord } from '../../io/http/failures.js';
import type { ProtocolReply } from '../../targets/protocols/protocol.js';
import { connectJsonModel, explainCutOff } from '../json-model.js';
import { RATINGS, readJudgement } from './judgement.js';
import { REMINDER, RULES, writePrompt } from './prompt.js';

function noVerdict(reply: ProtocolReply, settings: JudgeSettings): Fault {
  const { cutOff, text, raw } = reply;
  const cause =
    explainCutOff(reply, settings, 'judge') ??
    'its reply holds no reason and rating of its own. Check judge.url, or try a stronger judge.model';
  return new Fault('bad_reply', `The judge gave no verdict, though asked twice: ${cause}.`, {
    quote: toQuote((cutOff && text ? withoutBrokenWord(text) : text) || raw),
  });
}

export async function connectJudge(settings: JudgeSettings, http: HttpClient): Promise<Judge> {
  const task = { rules: RULES, schema, name: 'verdict' };
  const ask = await connectJsonModel(settings, { ...task, role: 'judge', section: 'judge' }, http);
  return {
    async rate(request, call) {
      const prompt = writePrompt(request);
      const agentText = request.evidence.flatMap(({ text, fromAgent }) => (fromAgent ? text : [])).join('\n');
      const verdictIn = ({ cutOff, text = '' }: ProtocolReply): ReturnType<typeof readJudgement> =>
        cutOff ? undefined : readJudgement(text, agentText);
      const first = verdictIn(await ask(prompt, call));
      if (first) return first;
      call.meter.extend(1);
      const reply = await ask(`${prompt}\n\n${REMINDER}`, call);
      const second = verdictIn(reply);
      if (second) return second;
      throw noVerdict(reply, settings);
    },
  };
}

// A model writes the keys in this order, so it has reasoned before it rates.
const schema = {
  type: 'object',
  properties: { reason: { type: 'string' }, rating: { type: 'string', enum: RATINGS } },
  required: ['reason', 'rating'],
  additionalProperties: false,
};
