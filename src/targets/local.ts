import { Readable } from 'node:stream';
import type { AgentSettings } from '../config/settings/agent.js';
import { systemClock } from '../core/clock.js';
import { Fault } from '../core/errors.js';
import { isContainer, isObject, parseJson } from '../core/json.js';
import { type HttpClient, MAX_REPLY_BYTES, MAX_REPLY_MIB } from '../io/http/client.js';
import { toQuote, withoutBrokenWord } from '../io/http/failures.js';
import { Patience } from '../io/http/patience.js';
import { type Place, Program } from '../io/process/program.js';
import type { Workers } from '../io/process/workers.js';
import { isFunctionReference, refuseReturn } from '../schema/code.js';
import { HTTP_ANSWER } from './reply.js';

/**
 * `agent.run` in the place of the network, so that its requests and replies are those of the `http` protocol. It keeps
 * its own time, because waiting for a worker must not count.
 */
export function createLocalTransport(settings: AgentSettings, workers: Workers, concurrency: number): HttpClient {
  const { run = '', timeout, reply } = settings;
  const programs = new Set<Program>();

  async function callFunction(body: string, signal: AbortSignal, traceparent?: string): Promise<unknown> {
    const call = { reference: run, argument: JSON.parse(body), timeout, timeoutSetting: 'agent.timeout', signal };
    const returned = await workers.call({ ...call, traceparent, threaded: concurrency > 1 });
    if (typeof returned === 'string' || isContainer(returned)) return returned;
    throw refuseReturn(run, returned, 'the answer as text, or an object such as { answer }');
  }

  return {
    async send({ body = '{}', headers: { traceparent } }, signal) {
      const { cwd, env } = workers.place;
      const place = { cwd, env: traceparent ? { ...env, TRACEPARENT: traceparent } : env };
      const asking = isFunctionReference(run)
        ? callFunction(body, signal, traceparent)
        : runCommand({ run, timeout, body, signal, place, programs });
      const returned = await asking.catch((fault: unknown) => {
        // The agent may have paid its model before it failed.
        if (fault instanceof Fault && fault.details.sent !== false) fault.details.billing ??= {};
        throw fault;
      });
      const isBareAnswer = typeof returned === 'string' && (reply.answer ?? HTTP_ANSWER) === HTTP_ANSWER;
      return {
        statusCode: 200,
        headers: { 'content-type': 'application/json' },
        body: Readable.from([Buffer.from(JSON.stringify(isBareAnswer ? { answer: returned } : returned))]),
        discard: () => undefined,
      };
    },
    clock: systemClock,
    patience: new Patience(0, systemClock),
    usesProxy: () => false,
    holdsSecret: () => false,
    async close() {
      await Promise.all([...programs].map((program) => program.stop()));
    },
  };
}

/** As `jq` and Node print a value that is not there. */
const NOTHING = /^(null|undefined)?$/;
const OBJECT_START = /^\{\s*["']/;

interface CommandCall {
  run: string;
  body: string;
  timeout: number;
  signal: AbortSignal;
  place: Place;
  /** Those that are running. */
  programs: Set<Program>;
}

/** One process for one turn. Gives the object that it printed, or else its text. */
async function runCommand({ run, body, timeout, signal, place, programs }: CommandCall): Promise<unknown> {
  const program = new Program(run, place, { keepsStdout: true });
  programs.add(program);
  let failure: string | undefined;
  const giveUp = (why: string): void => {
    failure ??= why;
    void program.stop();
  };
  const chunks: Buffer[] = [];
  let bytes = 0;
  program.pipe(1).on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) giveUp(`printed more than the limit of ${MAX_REPLY_MIB} MiB.`);
    else chunks.push(chunk);
  });
  program.pipe(0).end(`${body}\n`);
  const late = `timed out: it did not end within ${timeout / 1000} s. Raise agent.timeout if it needs longer.`;
  const timer = setTimeout(() => giveUp(late), timeout);
  const cancel = (): void => giveUp('was cancelled.');
  signal.addEventListener('abort', cancel);

  const { code, how } = await program.ended;
  clearTimeout(timer);
  signal.removeEventListener('abort', cancel);
  await program.stop();
  programs.delete(program);
  signal.throwIfAborted();

  const text = new TextDecoder().decode(Buffer.concat(chunks)).trim();
  failure ??= code !== 0 ? `${how}.` : NOTHING.test(text) ? 'printed nothing.' : undefined;
  if (failure) throw new Fault('bad_reply', `The command in agent.run ${failure}`, { log: program.log });
  return readOutput(text);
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
