import type { Call, Response, ServerEvent } from '../http/call.js';
import { isFilled, objectOf, parseJson, textOf } from '../http/json.js';
import type { ReplyPaths } from '../settings/schema.js';
import type { Protocol, Reply } from './protocol.js';

const CLOSING = /(^|[._-])(done|end|finish(ed)?|complete(d)?|stop|close)$/i;
/** These end a part of the reply, such as `node_finished` or `text-end`. */
const CLOSING_A_PART = /node|step|tool|text|block|item|reasoning/i;

function namesOf({ event, data }: ServerEvent): string[] {
  return [textOf(event), textOf(objectOf(data).event), textOf(objectOf(data).type)];
}

function isClosing(event: ServerEvent): boolean {
  if (event.text === '[DONE]' || objectOf(event.data).done === true) return true;
  return namesOf(event).some((name) => CLOSING.test(name) && !CLOSING_A_PART.test(name));
}

/** `error` is read as an error unless `reply.error` names another place. */
function refuseError(body: unknown, paths: ReplyPaths, call: Call): void {
  const { error, message } = objectOf(body);
  if (paths.error === undefined && isFilled(error))
    throw call.reportedError(error === true ? { error, message } : error);
}

async function readStream(response: Response, paths: ReplyPaths, call: Call): Promise<Pick<Reply, 'text' | 'raw'>> {
  const raw: unknown[] = [];
  let text = '';
  let closed = false;
  for await (const event of response.events()) {
    if (namesOf(event).includes('error')) throw call.reportedError(event.data);
    refuseError(event.data, paths, call);
    raw.push(event.data);
    if (isClosing(event)) closed = true;
    else text += typeof event.data === 'string' ? event.data : event.text;
    if (event.text === '[DONE]') break;
  }
  if (!closed) throw call.cutShort('a closing event, such as [DONE] or one named done or end');
  return { text, raw };
}

async function readWhole(response: Response, paths: ReplyPaths, call: Call): Promise<Pick<Reply, 'text' | 'raw'>> {
  const text = await response.text();
  const raw = parseJson(text);
  refuseError(raw, paths, call);
  if (paths.answer !== '$' && raw === undefined && /^\s*[^\s[{]/.test(text))
    throw call.badReply('sent text that is not JSON. If that text is the answer, set agent.reply.answer to $.');
  if (paths.answer !== '$') return { text: undefined, raw: raw ?? call.parse(text) };
  const isQuoted = typeof raw === 'string' && String(call.headers['content-type']).includes('json');
  return { text: isQuoted ? raw : text, raw: raw ?? text };
}

/** Any JSON endpoint: the request is all `body`, and the reply is read by the `reply` paths. */
export const http: Protocol = {
  open: ({ url, reply: paths, stream }) => ({
    async ask({ body, call }) {
      const response = await call.send({ url, body: stream ? { stream, ...body } : body });
      const read = response.isStream ? readStream : readWhole;
      return { ...(await read(response, paths, call)), tools: null, billing: {} };
    },
  }),
};
