import type { AgentSettings, ReplyPaths } from '../../config/settings/agent.js';
import { asObject, asObjects, asString, isFilled, parseJson } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import type { Response, ServerEvent } from '../../io/http/response.js';
import { answerInEvents, HTTP_ANSWER } from '../reply.js';
import { readFinishReason, toCutOff } from './cut-off.js';
import type { Protocol, ProtocolReply } from './protocol.js';

const LINES_OF_JSON = /ndjson|jsonl|json-?lines/;
const CLOSING = /(^|[._-])(done|end|finish(ed)?|complete(d)?|stop|close)$/i;
/** These end a part of the reply, such as `node_finished` or `text-end`. */
const CLOSING_A_PART = /node|step|tool|text|block|item|reasoning/i;

function listEventNames({ event, data }: ServerEvent): string[] {
  return [asString(event), asString(asObject(data).event), asString(asObject(data).type)];
}

/** `named` is `agent.closing_event`. */
function isClosing(event: ServerEvent, named: string | undefined): boolean {
  if (named !== undefined) return [event.text, ...listEventNames(event)].includes(named);
  if (event.text === '[DONE]' || asObject(event.data).done === true) return true;
  return listEventNames(event).some((name) => CLOSING.test(name) && !CLOSING_A_PART.test(name));
}

/** `error` is read as an error unless `reply.error` names another place. */
export function refuseError(body: unknown, paths: ReplyPaths, call: Pick<Call, 'reportedError'>): void {
  const { error, message } = asObject(body);
  if (paths.error === undefined && isFilled(error))
    throw call.reportedError(error === true ? { error, message } : error);
}

async function readStream(
  events: AsyncIterable<ServerEvent> | ServerEvent[],
  { reply: paths, closing_event }: AgentSettings,
  call: Call,
): Promise<Pick<ProtocolReply, 'text' | 'raw'>> {
  const raw: unknown[] = [];
  const texts: string[] = [];
  let closedAfter = 0;
  for await (const event of events) {
    if (listEventNames(event).includes('error')) throw call.reportedError(event.data);
    refuseError(event.data, paths, call);
    raw.push(event.data);
    if (isClosing(event, closing_event)) closedAfter = raw.length;
    texts.push(closedAfter === raw.length ? '' : typeof event.data === 'string' ? event.data : event.text);
    if (event.text === '[DONE]') break;
  }
  const { answer = HTTP_ANSWER } = paths;
  const saidBy = (count: number): string | undefined =>
    answer === '$' ? texts.slice(0, count).join('') : answerInEvents(raw.slice(0, count), answer);
  // Lines of JSON usually just end. Those that say `done: false` have promised more.
  const mayJustEnd = Array.isArray(events) && !closing_event && !raw.some((data) => asObject(data).done === false);
  if (mayJustEnd) closedAfter = raw.length;
  // An event such as `retrieval_complete` does not vouch for the text that follows it.
  if (closedAfter === 0 || (closedAfter < raw.length && saidBy(closedAfter) !== saidBy(raw.length)))
    throw call.cutShort(
      closing_event ?? 'a closing event, such as [DONE], done, end or what agent.closing_event names',
      saidBy(raw.length),
    );
  return { text: answer === '$' ? texts.join('') : undefined, raw };
}

async function readWhole(
  response: Response,
  settings: AgentSettings,
  call: Call,
): Promise<Pick<ProtocolReply, 'text' | 'raw'>> {
  const paths = settings.reply;
  const text = await response.text();
  const raw = parseJson(text);
  const lines =
    raw === undefined || LINES_OF_JSON.test(String(call.headers['content-type'])) ? response.lines() : undefined;
  if (lines) return readStream(lines, settings, call);
  refuseError(raw, paths, call);
  if (paths.answer !== '$') {
    if (raw !== undefined) return { text: undefined, raw };
    if (!/^\s*[^\s[{]/.test(text)) throw response.notJson();
    throw call.badReply('sent text that is not JSON. If that text is the answer, set agent.reply.answer to $.');
  }
  const isQuoted = typeof raw === 'string' && String(call.headers['content-type']).includes('json');
  return { text: isQuoted ? raw : text, raw: raw ?? text };
}

/** Many endpoints pass on their model's finish reason: at the top, or as Mastra does, with the last step. */
export function findCutOff(bodies: unknown[]): ProtocolReply['cutOff'] {
  const [reason] = bodies
    .map((body) => {
      const { steps, choices, candidates } = asObject(body);
      return [asObjects(steps).at(-1), asObjects(choices ?? candidates)[0], body].map(readFinishReason).find(Boolean);
    })
    .filter(Boolean)
    .slice(-1);
  // In a team's own reply, these may label a whole answer that declines.
  return reason === 'refusal' || reason === 'safety' || reason === 'guardrail_intervened'
    ? undefined
    : toCutOff(reason);
}

/** Any JSON endpoint: the request is all `body`, and the reply is read by the `reply` paths. */
export const http: Protocol = {
  open: (settings) => ({
    async ask({ body, call }) {
      const { stream, poll } = settings;
      const request = {
        url: call.service.url,
        body: stream ? { stream, ...body } : body,
        mayDefer: poll !== undefined,
      };
      const first = await call.send(request);
      const response = poll ? await (await import('./poll.js')).awaitJob(first, poll, call) : first;
      const reading = response.isStream
        ? readStream(response.events(), settings, call)
        : readWhole(response, settings, call);
      const { text, raw } = await reading;
      return { text, raw, tools: null, billing: {}, cutOff: findCutOff([raw].flat()) };
    },
  }),
};
