import type { AgentSettings } from '../config/settings/agent.js';
import { Fault } from '../core/errors.js';
import { Call } from '../io/http/call.js';
import type { HttpClient, Service } from '../io/http/client.js';
import { withCookies } from '../io/http/cookies.js';
import type { About, Channel } from './conversation.js';
import type { Protocol } from './protocols/protocol.js';
import { callsBeforeFault } from './reply.js';
import { fillRequest, listSentSecrets } from './request.js';

interface Remote {
  settings: AgentSettings;
  protocol: Protocol;
  service: Service;
  http: HttpClient;
  learnSecret(secret: string): void;
}

/** One conversation with a server, under one id and with cookies of its own. */
export function openRemoteChannel(
  { settings, protocol, service, learnSecret, ...remote }: Remote,
  about: About,
): Channel {
  const http = withCookies(remote.http, service.url, learnSecret);
  for (const secret of listSentSecrets(service.headers, about.fields)) learnSecret(secret);
  let session: ReturnType<Protocol['open']> | undefined;
  return ({ input, files, values, traceparent, signal }) => {
    const { url, body, headers } = fillRequest(settings, service.headers, values);
    session ??= protocol.open(url === settings.url ? settings : { ...settings, url }, about.id, about.prior);
    const { ask } = session;
    return Call.make(http, { ...service, url, headers, traceparent }, signal, async (call) => {
      const listCalls = () => callsBeforeFault(call, protocol, settings);
      const started = http.clock.now();
      try {
        const reply = await ask({ input, files, body, call });
        return { reply, source: call, latency_ms: Math.round(http.clock.now() - started), listCalls };
      } catch (fault) {
        if (fault instanceof Fault)
          fault.details.partial ??= { actual_output: '', tools_called: listCalls(), retrieval_context: null };
        throw fault;
      }
    });
  };
}
