import { matches } from '../../checks/matchers.js';
import type { PollSettings } from '../../config/settings/agent.js';
import { backOff } from '../../core/clock.js';
import { Fault } from '../../core/errors.js';
import { type JsonObject, parseJson } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { valuesAt } from '../../io/http/json-path.js';
import type { Response } from '../../io/http/response.js';
import { asText, lookUp, placeholdersIn, WHOLE_PLACEHOLDER } from '../../text/template.js';
import { fillUrl } from '../request.js';

const PAUSES = { first: 100, longest: 2000 };

/** Whether each path has its value, or one of a list. */
const holds = (condition: JsonObject | undefined, body: unknown): boolean =>
  condition !== undefined &&
  Object.entries(condition).every(([path, wanted]) =>
    valuesAt(body, path).some((value) => [wanted].flat().some((one) => matches(one, value))),
  );

function findStatusUrl(written: string | undefined, reply: unknown, call: Call): string {
  const missing = placeholdersIn(written).find((name) => (lookUp(name, { reply }) ?? undefined) === undefined);
  if (missing)
    throw call.badReply(`started a job, and its reply has nothing for {{${missing}}}. Check agent.poll.url.`);
  const whole = written && WHOLE_PLACEHOLDER.exec(written)?.[1]?.trim();
  const address = whole
    ? asText(lookUp(whole, { reply }))
    : written
      ? fillUrl(written, { reply })
      : call.headers.location;
  if (typeof address !== 'string' || !URL.canParse(address, call.service.url))
    throw call.badReply('started a job, and gave no address for it in a Location header. Set agent.poll.url.');
  return new URL(address, call.service.url).href;
}

/** The job is being paid for, so a poll that fails for a moment gives nothing. The time-out ends the next pause. */
async function askStatus(url: string, call: Call): Promise<Response | undefined> {
  try {
    const response = await call.send({ url });
    await response.text();
    return response;
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    const { status, quote } = fault.details;
    if (fault.kind === 'transient') return undefined;
    if (status !== 404 && status !== 405) throw fault;
    throw call.badReply(`has no job's status at ${call.address} (HTTP ${status}). Check agent.poll.url.`, quote);
  }
}

/** Asks for a job's status until it has ended, and returns that reply. `first` is the one that started the job. */
export async function awaitJob(
  first: Response,
  { url: written, until, failed }: PollSettings,
  call: Call,
): Promise<Response> {
  let [response, url] = [first, ''];
  try {
    for (let polls = 0; ; polls++) {
      const body = parseJson(await response.text());
      if (holds(failed, body)) throw call.badReply('reports that its job failed. See its logs.');
      if (holds(until, body)) return response;
      url ||= findStatusUrl(written, body, call);
      await call.pause(Math.max(backOff(polls, PAUSES), 1000 * Number(call.headers['retry-after']) || 0));
      response = (await askStatus(url, call)) ?? response;
    }
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    const isLate = fault.details.cause === 'timeout';
    const message = isLate
      ? `The agent's job did not end within ${call.service.timeout / 1000} s. Raise agent.timeout if it needs longer, or check agent.poll.until.`
      : fault.message;
    // No retry may start the job again, and no case may take a poll's status for the reply that it expects.
    const quote = isLate ? response.quote : fault.details.quote;
    throw new Fault(fault.kind === 'transient' ? 'bad_reply' : fault.kind, message, { quote, billing: {} });
  }
}
