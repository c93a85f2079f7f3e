import { Call } from '../http/call.js';
import type { HttpClient } from '../http/client.js';
import { Fault } from '../http/fault.js';
import { Pace } from '../http/pace.js';
import { quoteOf, withoutBrokenWord } from '../http/quote.js';
import { Retries } from '../http/retries.js';
import { serviceOf } from '../protocols/credentials.js';
import type { Reply } from '../protocols/protocol.js';
import type { JudgeSettings } from '../settings/schema.js';
import { bodiesFor, refusesFormat } from './formats.js';
import type { Judge } from './judge.js';
import { promptFor, REMINDER } from './prompt.js';
import { readVerdict } from './verdict.js';

const PROTOCOLS = {
  'openai-chat': async () => (await import('../protocols/openai-chat.js')).openAiChat,
  anthropic: async () => (await import('../protocols/anthropic.js')).anthropic,
};

function noVerdict({ cutOff, text, raw }: Reply, { protocol }: JudgeSettings): Fault {
  const limit = protocol === 'anthropic' ? 'max_tokens' : 'max_completion_tokens';
  const cause =
    cutOff === 'length'
      ? `it was cut off by its token limit. Raise ${limit} in judge.body`
      : cutOff === 'filter'
        ? 'its provider’s content filter stopped it. Try another judge.model'
        : 'its reply holds no reason and rating of its own. Check judge.url, or try a stronger judge.model';
  return new Fault('bad_reply', `The judge gave no verdict, though asked twice: ${cause}.`, {
    quote: quoteOf((cutOff && text ? withoutBrokenWord(text) : text) || raw),
  });
}

export async function connectJudge(settings: JudgeSettings, http: HttpClient): Promise<Judge> {
  const protocol = await PROTOCOLS[settings.protocol]();
  const service = serviceOf('judge', settings, protocol);
  const endpoint = { url: settings.url, model: settings.model, stream: false };
  const pace = new Pace();
  const bodies = bodiesFor(settings);
  let learnt = 0;

  /** One paid reply, through retries and steps down. */
  async function ask(input: string, { meter, signal }: Parameters<Judge['rate']>[1]): Promise<Reply> {
    const retries = new Retries(pace);
    let retryIn: number | undefined;
    for (let step = learnt; ; step = Math.max(step, learnt)) {
      const send = (call: Call): Promise<Reply> =>
        protocol.open(endpoint, '').ask({ input, body: bodies[step] ?? {}, call });
      try {
        const reply = await pace.run(() => Call.make(http, service, signal, send), signal, retryIn);
        learnt = Math.max(learnt, step);
        meter.charge(reply.billing);
        return reply;
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        const stepsDown = step + 1 < bodies.length && refusesFormat(fault);
        if (stepsDown) step += 1;
        if (fault.details.billing) meter.charge(fault.details.billing);
        retryIn = stepsDown ? 0 : retries.after(fault);
        if (retryIn === undefined) throw fault;
        if (fault.details.billing) meter.extend(1);
      }
    }
  }

  return {
    async rate(request, call) {
      const prompt = promptFor(request);
      const agentText = request.evidence.flatMap(({ text, fromAgent }) => (fromAgent ? text : [])).join('\n');
      const verdictIn = ({ cutOff, text = '' }: Reply): ReturnType<typeof readVerdict> =>
        cutOff ? undefined : readVerdict(text, agentText);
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
