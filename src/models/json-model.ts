import type { ModelSettings } from '../config/settings/models.js';
import type { Billing } from '../core/credits.js';
import { Fault } from '../core/errors.js';
import { toQuote, withoutBrokenWord } from '../io/http/failures.js';
import { type ChatReply, type ChatRequest, connectChat, type JsonTask } from './chat.js';
import { type FoundObject, findObjects } from './json-reply.js';
import { createRetrying, type ModelHost, type PaidCall } from './service.js';

/** A reply that is of no use. */
export class Slip {
  constructor(
    /** What the model is told before its next try. */
    readonly reminder: string,
    /** What the team is told after the last, with the fix and no full stop. */
    readonly cause: string,
  ) {}
}

interface Question<Value> extends Omit<ChatRequest, 'needsRoom'> {
  /** Takes the JSON objects of a reply; none for one that was cut off. */
  read(objects: FoundObject[]): Value | Slip;
}

interface Tries {
  tries: number;
  /** Starts the fault after the last try: `The judge gave no verdict`. */
  failure: string;
}

/** Throws a `Fault`. The first try must be set aside on the meter, and each further one is added. */
type AskForJson = <Value>(question: Question<Value>, call: PaidCall) => Promise<Value>;

/** A model that is asked for JSON, and reminded and asked again until its reply can be read. */
export async function connectJsonModel(
  settings: ModelSettings,
  task: JsonTask & Tries,
  host: ModelHost,
): Promise<AskForJson> {
  const chat = await connectChat(settings, task, host);
  const retry = createRetrying(host.http);

  return async ({ read, ...question }, call) => {
    let request: ChatRequest = question;
    for (let tries = 1; ; tries++) {
      const reply = await retry(call, () => chat(request, call.signal));
      const { text = '', cutOff, billing, raw } = reply;
      call.meter.charge(billing);
      if (settings.run === undefined) refuseTruncated(task.rules + request.prompt, billing, task.role);
      const value = read(cutOff ? [] : await findObjects(text));
      if (!(value instanceof Slip)) return value;
      if (tries === task.tries) {
        const cause = explainCutOff(reply, settings, task.role) ?? value.cause;
        throw new Fault(
          'bad_reply',
          `${task.failure}, though asked ${tries === 2 ? 'twice' : `${tries} times`}: ${cause}.`,
          {
            quote: toQuote((cutOff ? withoutBrokenWord(text) : text) || raw),
          },
        );
      }
      call.meter.extend(1);
      const prompt = `${question.prompt}\n\nYour last reply could not be used. ${value.reminder}`;
      request = { ...question, prompt, needsRoom: cutOff === 'length' };
    }
  };
}

/** No tokenizer gets by with fewer tokens than there are words. A long word counts as several. */
const WORD = /[\p{L}\p{M}\p{N}]{1,12}/gu;
const FEWEST_TOKENS_A_WORD = 0.75;
/** No server's context is shorter. */
const SHORTEST_CONTEXT = 2000;

/** Ollama drops the start of a prompt that is longer than its context, and answers as if it had read it all. */
function refuseTruncated(prompt: string, { usage }: Billing, role: JsonTask['role']): void {
  if (!usage?.input_tokens) return;
  const words = prompt.match(WORD)?.length ?? 0;
  if (words < SHORTEST_CONTEXT || usage.input_tokens >= words * FEWEST_TOKENS_A_WORD) return;
  const fix = 'Raise its context length; for Ollama, set OLLAMA_CONTEXT_LENGTH where it runs.';
  throw new Fault(
    'bad_reply',
    `The ${role} read only ${usage.input_tokens} tokens of a prompt of ${words} words, so its reply is not used. ${fix}`,
  );
}

function explainCutOff(
  { cutOff }: ChatReply,
  { url, body }: ModelSettings,
  role: JsonTask['role'],
): string | undefined {
  // OpenAI's newer models refuse max_tokens, and most other servers know nothing else.
  const isOpenAi = body?.max_completion_tokens !== undefined || /\bopenai\.(azure\.)?com$/.test(new URL(url).hostname);
  if (cutOff === 'length')
    return `it was cut off by its token limit. Raise ${isOpenAi ? 'max_completion_tokens' : 'max_tokens'} in ${role}.body`;
  return cutOff === 'filter' ? `its provider’s content filter stopped it. Try another ${role}.model` : undefined;
}
