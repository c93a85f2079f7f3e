import type { ModelSettings } from '../config/settings/models.js';
import type { SentFile } from '../core/attachment.js';
import { Fault } from '../core/errors.js';
import { asObject, asObjects, isObject, type JsonObject } from '../core/json.js';
import { Call } from '../io/http/call.js';
import { refuseReturn } from '../schema/code.js';
import { readAmount, readUsage } from '../targets/protocols/billing.js';
import type { ProtocolReply } from '../targets/protocols/protocol.js';
import { describeFunction, explainRaised } from '../targets/raised.js';
import { describeService } from '../targets/request.js';
import { type ModelHost, openService } from './service.js';

const PROTOCOLS = {
  'openai-chat': async () => (await import('../targets/protocols/openai-chat.js')).openAiChat,
  anthropic: async () => (await import('../targets/protocols/anthropic.js')).anthropic,
};

/** What a model is there for. */
export interface JsonTask {
  /** Names it in messages, and the section of the settings that holds its `model` and `body`. */
  role: 'judge' | 'simulator';
  /** The system prompt. */
  rules: string;
  /** The reply's JSON Schema, and a name for it. */
  schema: JsonObject;
  name: string;
}

export interface ChatRequest {
  prompt: string;
  files?: SentFile[];
  /** An earlier reply ran into the token limit. */
  needsRoom?: boolean;
}

export type ChatReply = Pick<ProtocolReply, 'text' | 'cutOff' | 'billing' | 'raw'>;

/** One try. Throws a `Fault`. */
type Chat = (request: ChatRequest, signal: AbortSignal) => Promise<ChatReply>;

export const connectChat = async (settings: ModelSettings, task: JsonTask, host: ModelHost): Promise<Chat> =>
  settings.run === undefined
    ? connectServer(settings, task, host)
    : connectFunction(settings.run, settings, task, host);

/** Claude's thinking counts against `max_tokens`, which its API makes us set. */
const ROOMY_MAX_TOKENS = 16_384;
const AFFORDABLE_TOKENS = { least: 512, most: 4096 };

/** Asks for JSON in the strictest way that the server takes, which is learnt from its refusals once a run. */
async function connectServer(settings: ModelSettings, task: JsonTask, host: ModelHost): Promise<Chat> {
  const protocol = await PROTOCOLS[settings.protocol]();
  const service = await openService(`The ${task.role}`, settings, host, protocol);
  const endpoint = { url: settings.url, model: settings.model, stream: false };
  const bodies = listBodies(settings, task);
  const hasOwnLimit = (settings.body?.max_tokens ?? settings.body?.max_completion_tokens) !== undefined;
  const learnt: { step: number; maxTokens?: number } = { step: 0 };

  return async ({ prompt, files, needsRoom }, signal) => {
    const roomy = needsRoom && settings.protocol === 'anthropic' && !hasOwnLimit ? ROOMY_MAX_TOKENS : undefined;
    for (let { step, maxTokens = roomy } = learnt; ; ) {
      const body = { ...(maxTokens && { max_tokens: maxTokens }), ...bodies[step] };
      try {
        const reply = await Call.make(host.http, service, signal, (call) =>
          protocol.open(endpoint, '').ask({ input: prompt, files, body, call }),
        );
        learnt.step = Math.max(learnt.step, step);
        return reply;
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        const affordable = hasOwnLimit ? undefined : findAffordableTokens(fault);
        if (affordable && affordable < (maxTokens ?? Number.POSITIVE_INFINITY))
          maxTokens = learnt.maxTokens = affordable;
        else if (step + 1 < bodies.length && refusesFormat(fault)) step += 1;
        else throw fault;
      }
    }
  };
}

/** Without a token limit, OpenRouter wants credit for the model's longest reply, and says how many tokens it would allow. */
function findAffordableTokens({ details: { status, body = '' } }: Fault): number | undefined {
  const tokens = status === 402 ? Number(/can only afford (\d+)/.exec(body)?.[1]) : 0;
  return tokens >= AFFORDABLE_TOKENS.least ? Math.min(tokens, AFFORDABLE_TOKENS.most) : undefined;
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

/** `judge.run`. The function returns the model's text, its parsed reply, or `{ text, usage, cost }`. */
function connectFunction(reference: string, settings: ModelSettings, task: JsonTask, { workers }: ModelHost): Chat {
  const { model, body, timeout } = settings;
  const { role, rules: system, schema } = task;
  const service = describeFunction({
    ...describeService('judge', settings, {}),
    name: `The ${role}`,
    model: undefined,
  });
  return async ({ prompt, files: attachments = [] }, signal) => {
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: prompt },
    ];
    const argument = {
      ...body,
      role,
      model: model === reference ? null : model,
      system,
      prompt,
      messages,
      schema,
      attachments,
    };
    const call = { reference, argument, timeout, timeoutSetting: `${role}.timeout`, signal, threaded: true };
    const raw = await workers.call(call).catch((fault) => explainRaised(fault, service));
    if (typeof raw === 'string') return { text: raw, billing: {}, raw };
    if (!isObject(raw)) throw refuseReturn(reference, raw, "the model's reply as text, or an object such as { text }");
    const { input_tokens, output_tokens } = asObject(raw.usage);
    const billing = { cost: readAmount(raw.cost), usage: readUsage({ input_tokens, output_tokens }) };
    return { text: typeof raw.text === 'string' ? raw.text : JSON.stringify(raw), billing, raw };
  };
}
