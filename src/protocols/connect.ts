import { Call } from '../http/call.js';
import type { HttpClient } from '../http/client.js';
import { Pace } from '../http/pace.js';
import type { AgentSettings } from '../settings/schema.js';
import type { Abilities, Agent } from './agent.js';
import { converse } from './converse.js';
import { serviceOf } from './credentials.js';
import { PROTOCOLS } from './table.js';
import { readVersion, serviceForVersion } from './version.js';

export function abilitiesOf({ protocol, reply, retrieval_tools }: AgentSettings): Abilities {
  const { reports } = PROTOCOLS[protocol];
  const hasResults = reports.includes('results') || reply.tools !== undefined;
  return {
    tools: reports.includes('tools') || reply.tools !== undefined,
    retrieved:
      reports.includes('retrieved') || reply.retrieved !== undefined || (hasResults && retrieval_tools.length > 0),
    usage: reports.includes('usage') || (reply.input_tokens !== undefined && reply.output_tokens !== undefined),
    cost: reports.includes('cost') || reply.cost !== undefined,
  };
}

export async function connectAgent(settings: AgentSettings, http: HttpClient): Promise<Agent> {
  const protocol = await PROTOCOLS[settings.protocol].load();
  const service = serviceOf('agent', settings, protocol);
  const link = { settings, protocol, service, http, pace: new Pace() };
  const { url, path = '$.version' } = settings.version ?? {};
  const askVersion =
    url === undefined ? protocol.version?.bind(protocol, settings) : (call: Call) => readVersion(call, url, path);
  return {
    converse: (request) => converse(link, request),
    reportedVersion:
      askVersion && ((signal) => Call.make(http, serviceForVersion(service, settings.version), signal, askVersion)),
  };
}
