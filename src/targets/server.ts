import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentSettings } from '../config/settings/agent.js';
import { systemClock } from '../core/clock.js';
import { cancelled, Fault } from '../core/errors.js';
import type { Target } from '../core/target.js';
import { createHttpClient } from '../io/http/client.js';
import { shownUrl } from '../io/http/redirects.js';
import { type Place, Program, waitAtMost } from '../io/process/program.js';

const POLL_MS = 50;
const PROBE_MS = 2000;
/** A dying server drops its connections a moment before its end can be seen. */
const DYING_MS = 300;

/** The same agent, served by `agent.start` for the length of a run. */
export function withServer(agent: Target, settings: AgentSettings, place: Place): Target {
  const { start: command = '', start_timeout, url, ready } = settings;
  const address = new URL(ready ?? '/', url);
  const shown = ready === undefined ? address.origin : shownUrl(address);
  let program: Program | undefined;
  let ending: string | undefined;
  const describeEnd = (when: string): Fault =>
    new Fault('stopped', `The command in agent.start ${ending} ${when}.`, { log: program?.log });

  async function startServer(signal: AbortSignal): Promise<void> {
    // Otherwise some other version would answer, and the verdict would be about that one.
    if (await acceptsConnections(new URL(url))) {
      const message = `Something already answers at ${new URL(url).origin}, so agent.start was not run. Stop it, or choose another port.`;
      throw new Fault('stopped', message);
    }
    program = new Program(command, place);
    void program.ended.then(({ how }) => {
      ending = how;
    });
    const deadline = performance.now() + start_timeout;
    while (!(await (ready === undefined ? acceptsConnections(address) : answers(address, signal)))) {
      if (signal.aborted) throw cancelled();
      if (ending) throw describeEnd(`before ${shown} was ready`);
      if (performance.now() > deadline) {
        const key = ready === undefined ? 'agent.url' : 'agent.ready';
        const message = `${shown} was not ready ${start_timeout / 1000} s after agent.start. Check ${key}, or raise agent.start_timeout.`;
        throw new Fault('stopped', message, { log: program.log });
      }
      await sleep(POLL_MS);
    }
  }

  /** A launcher that leaves the server running in the background has ended too, so the port has the last word. */
  async function explain(fault: unknown): Promise<never> {
    if (!(fault instanceof Fault) || fault.kind !== 'transient' || !program) throw fault;
    if (fault.details.status === undefined) await waitAtMost(DYING_MS, program.ended);
    if (!ending || (await acceptsConnections(new URL(url)))) throw fault;
    const death = describeEnd('during the run');
    Object.assign(death.details, { partial: fault.details.partial, billing: fault.details.billing });
    throw death;
  }

  return {
    ...agent,
    async start(run) {
      await startServer(run.signal);
      await agent.start(run);
    },
    open(about) {
      const conversation = agent.open(about);
      const send = conversation.send.bind(conversation);
      conversation.send = (...turn) => send(...turn).catch(explain);
      return conversation;
    },
    async close() {
      await Promise.all([agent.close(), program?.stop()]);
    },
  };
}

function acceptsConnections({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '');
  const socket = connect({ host, port: Number(port) || (protocol === 'https:' ? 443 : 80), timeout: PROBE_MS });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true));
    for (const event of ['error', 'timeout']) socket.on(event, () => resolve(false));
  }).finally(() => socket.destroy());
}

async function answers(url: URL, signal: AbortSignal): Promise<boolean> {
  const http = createHttpClient({}, systemClock);
  try {
    const until = AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]);
    const { statusCode } = await http.send({ url, method: 'GET', headers: {} }, until);
    return statusCode >= 200 && statusCode < 300;
  } catch {
    return false;
  } finally {
    await http.close();
  }
}
