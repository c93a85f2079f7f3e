import type { AgentSettings } from '../config/settings/agent.js';
import { Fault } from '../core/errors.js';
import { isContainer, isObject, type JsonObject, parseJson } from '../core/json.js';
import { toHttpFault, toQuote, withoutBrokenWord } from '../io/http/failures.js';
import { runCommand } from '../io/process/command.js';
import type { Workers } from '../io/process/workers.js';
import { isFunctionReference, refuseReturn } from '../schema/code.js';
import { asText } from '../text/template.js';
import type { Channel, Sending } from './conversation.js';
import { findCutOff, refuseError } from './protocols/http.js';
import { describeFunction, explainRaised } from './raised.js';
import { callsBeforeFault, HTTP_ANSWER, type ReplySource } from './reply.js';
import { describeService, fillRequest } from './request.js';

/** As `jq` and Node print a value that is not there. */
const NOTHING = /^(null|undefined)?$/;
const OBJECT_START = /^\{\s*["']/;

interface Returned {
  value: unknown;
  /** Without the wait for a worker. */
  milliseconds: number;
}

/** `agent.run`. It is given what the `http` protocol would post, and what it returns is read like a reply to that. */
export function createLocalChannel(settings: AgentSettings, workers: Workers, concurrency: number): Channel {
  const { run = '', timeout, reply: paths } = settings;
  const limit = { timeout, timeoutSetting: 'agent.timeout' };
  const service = describeFunction(describeService('agent', settings, {}));

  async function callFunction(argument: JsonObject, { signal, traceparent, isLastTurn }: Sending): Promise<Returned> {
    const call = { reference: run, argument, ...limit, signal, traceparent, isLastTurn, threaded: concurrency > 1 };
    const returned = await workers.time(call);
    if (typeof returned.value === 'string' || isContainer(returned.value)) return returned;
    throw refuseReturn(run, returned.value, 'the answer as text, or an object such as { answer }');
  }

  async function callCommand(argument: JsonObject, { signal, traceparent }: Sending): Promise<Returned> {
    const { cwd, env } = workers.place;
    const place = { cwd, env: traceparent ? { ...env, TRACEPARENT: traceparent } : env };
    const started = performance.now();
    const { output, log, ...ended } = await runCommand(run, {
      place,
      input: `${JSON.stringify(argument)}\n`,
      ...limit,
      signal,
    });
    const failure = ended.failure ?? (NOTHING.test(output) ? 'printed nothing.' : undefined);
    if (failure) throw new Fault('bad_reply', `The command in agent.run ${failure}`, { log });
    return { value: readOutput(output), milliseconds: performance.now() - started };
  }

  return async (sending) => {
    const { body } = fillRequest(settings, {}, sending.values);
    const { value, milliseconds } = await (isFunctionReference(run) ? callFunction : callCommand)(body, sending).catch(
      (fault) => explainRaised(fault, service),
    );
    const raw = typeof value === 'string' && (paths.answer ?? HTTP_ANSWER) === HTTP_ANSWER ? { answer: value } : value;
    const source: ReplySource = {
      ...{ isStream: false, headers: {}, status: 200, received: [JSON.stringify(raw)] },
      badReply: (problem, quote = raw, billing) =>
        new Fault('bad_reply', `The agent ${problem}`, { quote: toQuote(quote), billing }),
      reportedError: (error) => toHttpFault(service, { body: asText(error), headers: {} }),
    };
    const reply = {
      text: paths.answer === '$' ? asText(raw) : undefined,
      raw,
      tools: null,
      billing: {},
      cutOff: findCutOff([raw].flat()),
    };
    const listCalls = () => callsBeforeFault(source, {}, settings);
    try {
      refuseError(raw, paths, source);
    } catch (fault) {
      (fault as Fault).details.partial = { actual_output: '', tools_called: listCalls(), retrieval_context: null };
      throw fault;
    }
    return { reply, source, latency_ms: Math.round(milliseconds), listCalls };
  };
}

function readOutput(text: string): unknown {
  // Where logs share the output with the reply, the reply comes last.
  const last = text.slice(text.lastIndexOf('\n{') + 1);
  const value = parseJson(text) ?? [parseJson(last), parseJson(text.slice(text.lastIndexOf('\n') + 1))].find(isObject);
  // Taken as text, half a reply or an error in one would be checked as the answer.
  if (value === undefined && [text, text.slice(text.lastIndexOf('\n') + 1)].some((part) => OBJECT_START.test(part))) {
    const fix = 'Print one whole JSON object last, and logs on standard error.';
    throw new Fault('bad_reply', `The command in agent.run printed an object that is not JSON. ${fix}`, {
      quote: toQuote(withoutBrokenWord(text)),
    });
  }
  return typeof value === 'object' || typeof value === 'string' ? value : text;
}
