import type { Judge } from '../../model/agent.js';
import { Fault } from '../../model/errors.js';
import { asObject, asObjects, type JsonObject } from '../../model/json.js';
import type { JudgeSettings } from '../../model/settings/judge.js';
import { Call } from '../../net/call.js';
import type { HttpClient } from '../../net/client.js';
import { toQuote, withoutBrokenWord } from '../../net/failures.js';
import { RateLimiter } from '../../net/rate-limiter.js';
import { Retrier } from '../../net/retry.js';
import type { ProtocolReply } from '../protocols/protocol.js';
import { describeService } from '../request.js';
import { RATINGS, readJudgement } from './judgement.js';
import { REMINDER, RULES, writePrompt } from './prompt.js';

const PROTOCOLS = {
  'openai-chat': async () => (await import('../protocols/openai-chat.js')).openAiChat,
  anthropic: async () => (await import('../protocols/anthropic.js')).anthropic,
};

function noVerdict({ cutOff, text, raw }: ProtocolReply, { protocol }: JudgeSettings): Fault {
  const limit = protocol === 'anthropic' ? 'max_tokens' : 'max_completion_tokens';
  const cause =
    cutOff === 'length'
      ? `it was cut off by its token limit. Raise ${limit} in judge.body`
      : cutOff === 'filter'
        ? 'its provider’s content filter stopped it. Try another judge.model'
        : 'its reply holds no reason and rating of its own. Check judge.url, or try a stronger judge.model';
  return new Fault('bad_reply', `The judge gave no verdict, though asked twice: ${cause}.`, {
    quote: toQuote((cutOff && text ? withoutBrokenWord(text) : text) || raw),
  });
}

export async function connectJudge(settings: JudgeSettings, http: HttpClient): Promise<Judge> {
  const protocol = await PROTOCOLS[settings.protocol]();
  const service = describeService('judge', settings, protocol);
  const endpoint = { url: settings.url, model: settings.model, stream: false };
  const limiter = new RateLimiter();
  const bodies = listBodies(settings);
  let learnt = 0;

  /** One paid reply, through retries and steps down. */
  async function ask(input: string, { meter, signal }: Parameters<Judge['rate']>[1]): Promise<ProtocolReply> {
    let step = learnt;
    const retrier: Retrier = new Retrier({
      limiter,
      meter,
      signal,
      findDelay(fault) {
        const stepsDown = step + 1 < bodies.length && refusesFormat(fault);
        step = Math.max(stepsDown ? step + 1 : step, learnt);
        return stepsDown ? 0 : retrier.findDelay(fault);
      },
      prepare: ({ details }) => meter.extend(details.billing ? 1 : 0),
    });
    const send = (call: Call): Promise<ProtocolReply> =>
      protocol.open(endpoint, '').ask({ input, body: bodies[step] ?? {}, call });
    const reply = await retrier.run(() => Call.make(http, service, signal, send));
    learnt = Math.max(learnt, step);
    meter.charge(reply.billing);
    return reply;
  }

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

/** The request's fields for each way of asking for JSON, the strictest first and the prompt alone last. */
function listBodies({ protocol, body = {} }: JudgeSettings): JsonObject[] {
  if (protocol === 'anthropic') {
    const plain = { ...body, system: body.system ? [{ type: 'text', text: RULES }, ...toBlocks(body.system)] : RULES };
    return [
      { ...plain, output_config: { format: { type: 'json_schema', schema }, ...asObject(body.output_config) } },
      plain,
    ];
  }
  const plain = { ...body, messages: [{ role: 'system', content: RULES }, ...asObjects(body.messages)] };
  if (body.response_format !== undefined) return [plain];
  return [
    { ...plain, response_format: { type: 'json_schema', json_schema: { name: 'verdict', strict: true, schema } } },
    { ...plain, response_format: { type: 'json_object' } },
    plain,
  ];
}

const toBlocks = (system: unknown): unknown[] => (Array.isArray(system) ? system : [{ type: 'text', text: system }]);

const ABOUT_FORMAT = /(?<![a-z])((response)?format|structured)|schema|json[_ ](object|mode)|output_config|grammar/i;
const ABOUT_A_FIELD = /(unsupported|unknown|unrecognized|unexpected|extra) (\w+ )?(param|field|arg|input|key)/i;

/** Whether a server turned a request away for its way of asking for JSON. Some local servers say so with a 500. */
function refusesFormat({ kind, details: { status, quote = '', billing } }: Fault): boolean {
  if (billing) return false;
  if (kind === 'bad_reply' && (status === 400 || status === 422))
    return ABOUT_FORMAT.test(quote) || ABOUT_A_FIELD.test(quote);
  return (kind === 'bad_reply' || status === 500) && /response_format|json_schema|output_config/.test(quote);
}
