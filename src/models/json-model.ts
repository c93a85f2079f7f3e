import type { ModelSettings } from '../config/settings/judge.js';
import type { Meter } from '../core/credits.js';
import type { Fault } from '../core/errors.js';
import { asObject, asObjects, type JsonObject } from '../core/json.js';
import { Call } from '../io/http/call.js';
import type { HttpClient } from '../io/http/client.js';
import { RateLimiter } from '../io/http/rate-limiter.js';
import { Retrier } from '../io/http/retry.js';
import type { ProtocolReply } from '../targets/protocols/protocol.js';
import { describeService } from '../targets/request.js';

const PROTOCOLS = {
  'openai-chat': async () => (await import('../targets/protocols/openai-chat.js')).openAiChat,
  anthropic: async () => (await import('../targets/protocols/anthropic.js')).anthropic,
};

/** What a model is there for. */
interface JsonTask {
  role: 'judge' | 'simulator';
  /** The section of the settings that holds its address and key. */
  section: 'judge' | 'simulator';
  /** The system prompt. */
  rules: string;
  /** The reply's JSON Schema, and a name for it. */
  schema: JsonObject;
  name: string;
}

/** One paid reply, through retries. */
type AskModel = (input: string, call: { meter: Meter; signal: AbortSignal }) => Promise<ProtocolReply>;

/** A model that is asked for JSON, in the strictest way that its server takes. */
export async function connectJsonModel(settings: ModelSettings, task: JsonTask, http: HttpClient): Promise<AskModel> {
  const protocol = await PROTOCOLS[settings.protocol]();
  const service = { ...describeService(task.section, settings, protocol), name: `The ${task.role}` };
  const endpoint = { url: settings.url, model: settings.model, stream: false };
  const limiter = new RateLimiter(http);
  const bodies = listBodies(settings, task);
  let learnt = 0;

  return async (input, { meter, signal }) => {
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
  };
}

/** Why a reply that was cut off is of no use, and the fix. */
export function explainCutOff(
  { cutOff }: ProtocolReply,
  { protocol }: ModelSettings,
  role: JsonTask['role'],
): string | undefined {
  const limit = protocol === 'anthropic' ? 'max_tokens' : 'max_completion_tokens';
  if (cutOff === 'length') return `it was cut off by its token limit. Raise ${limit} in ${role}.body`;
  return cutOff === 'filter' ? `its provider’s content filter stopped it. Try another ${role}.model` : undefined;
}

/** The request's fields for each way of asking for JSON, the strictest first and the prompt alone last. */
function listBodies({ protocol, body = {} }: ModelSettings, { rules, name, schema }: JsonTask): JsonObject[] {
  if (protocol === 'anthropic') {
    const plain = { ...body, system: body.system ? [{ type: 'text', text: rules }, ...toBlocks(body.system)] : rules };
    return [
      { ...plain, output_config: { format: { type: 'json_schema', schema }, ...asObject(body.output_config) } },
      plain,
    ];
  }
  const plain = { ...body, messages: [{ role: 'system', content: rules }, ...asObjects(body.messages)] };
  if (body.response_format !== undefined) return [plain];
  return [
    { ...plain, response_format: { type: 'json_schema', json_schema: { name, strict: true, schema } } },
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
