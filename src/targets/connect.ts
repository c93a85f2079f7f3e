import type { AgentSettings, ProtocolName } from '../config/settings/agent.js';
import type { Abilities, Target } from '../core/target.js';
import { Call } from '../io/http/call.js';
import type { HttpClient } from '../io/http/client.js';
import type { Workers } from '../io/process/workers.js';
import { placeholdersIn } from '../text/template.js';
import { openConversation } from './conversation.js';
import { OAuthLogin } from './oauth.js';
import type { Protocol } from './protocols/protocol.js';
import { describeService } from './request.js';
import type { Tracing } from './traces/tracing.js';
import { describeVersionService, readVersion } from './version.js';

const IN_TRACES: Row['reports'] = ['tools', 'results', 'retrieved', 'usage'];

export function findAbilities({ protocol, reply, retrieval_tools, body, traces }: AgentSettings): Abilities {
  const reports = [...PROTOCOLS[protocol].reports, ...(traces?.enabled ? IN_TRACES : [])];
  const hasResults = reports.includes('results') || reply.tools !== undefined;
  return {
    tools: reports.includes('tools') || reply.tools !== undefined,
    retrieved:
      reports.includes('retrieved') || reply.retrieved !== undefined || (hasResults && retrieval_tools.length > 0),
    usage: reports.includes('usage') || (reply.input_tokens !== undefined && reply.output_tokens !== undefined),
    cost: reports.includes('cost') || reply.cost !== undefined,
    priorMessages:
      protocol === 'http'
        ? body === undefined || placeholdersIn(body).includes('messages')
        : protocol !== 'a2a' && protocol !== 'adk',
  };
}

/** For an agent that runs on this machine. */
interface Host {
  workers: Workers;
  concurrency: number;
}

/** Starts nothing yet. */
export async function connectAgent(settings: AgentSettings, http: HttpClient, host: Host): Promise<Target> {
  if (!settings.traces?.enabled) return connectWhereItRuns(settings, http, host);
  const tracing = (await import('./traces/tracing.js')).createTracing(settings, settings.traces, host.workers.place);
  return tracing.surround(await connectWhereItRuns(settings, http, host, tracing));
}

async function connectWhereItRuns(
  settings: AgentSettings,
  http: HttpClient,
  host: Host,
  tracing?: Tracing,
): Promise<Target> {
  if (settings.run !== undefined) {
    const transport = (await import('./local.js')).createLocalTransport(settings, host.workers, host.concurrency);
    return { ...(await connectThrough(transport, settings, http, tracing)), close: transport.close };
  }
  const agent = await connectThrough(http, settings, http, tracing);
  if (settings.start === undefined) return agent;
  return (await import('./server.js')).withServer(agent, settings, host.workers.place);
}

/** Only the turns go through `transport`. */
async function connectThrough(
  transport: HttpClient,
  settings: AgentSettings,
  http: HttpClient,
  tracing?: Tracing,
): Promise<Target> {
  const protocol = await PROTOCOLS[settings.protocol].load();
  // agent.run keeps its own time.
  const timeout = settings.run === undefined ? settings.timeout : Number.POSITIVE_INFINITY;
  const service = describeService('agent', { ...settings, timeout }, protocol);
  const { url, path = '$.version' } = settings.version ?? {};
  const askVersion =
    url === undefined ? protocol.version?.bind(protocol, settings) : (call: Call) => readVersion(call, url, path);
  let run: Parameters<Target['start']>[0] | undefined;
  const learnSecret = (secret: string): void => run?.learnSecret(secret);
  const login = settings.oauth && new OAuthLogin(settings.oauth, http, settings.timeout, learnSecret);
  const versionService = describeVersionService(service, settings.version);
  const isVersionAtHome = new URL(versionService.url).origin === new URL(service.url).origin;
  const versionLogin = isVersionAtHome && !versionService.headers.authorization ? login : undefined;
  return {
    async start(started) {
      run = started;
    },
    open: (about) =>
      openConversation({ settings, protocol, service, http: transport, tracing, login, learnSecret }, about),
    close: async () => {},
    reportedVersion: askVersion && ((signal) => (versionLogin ?? Call).make(http, versionService, signal, askVersion)),
  };
}

interface Row {
  /** What its replies can hold without any `reply` path. `results` are those of tools, for `retrieval_tools`. */
  reports: (keyof Abilities | 'results')[];
  load(): Promise<Protocol<AgentSettings>>;
}

export const PROTOCOLS: Record<ProtocolName, Row> = {
  http: { reports: [], load: async () => (await import('./protocols/http.js')).http },
  'openai-chat': {
    reports: ['tools', 'usage', 'cost'],
    load: async () => (await import('./protocols/openai-chat.js')).openAiChat,
  },
  'openai-responses': {
    reports: ['tools', 'results', 'retrieved', 'usage', 'cost'],
    load: async () => (await import('./protocols/openai-responses.js')).openAiResponses,
  },
  anthropic: {
    reports: ['tools', 'results', 'usage', 'cost'],
    load: async () => (await import('./protocols/anthropic.js')).anthropic,
  },
  'ai-sdk': { reports: ['tools', 'results', 'usage'], load: async () => (await import('./protocols/ai-sdk.js')).aiSdk },
  'ag-ui': { reports: ['tools', 'results', 'usage'], load: async () => (await import('./protocols/ag-ui.js')).agUi },
  a2a: { reports: ['tools', 'results'], load: async () => (await import('./protocols/a2a.js')).a2a },
  langgraph: {
    reports: ['tools', 'results', 'usage'],
    load: async () => (await import('./protocols/langgraph.js')).langgraph,
  },
  adk: { reports: ['tools', 'results', 'usage'], load: async () => (await import('./protocols/adk.js')).adk },
  mastra: { reports: ['tools', 'results', 'usage'], load: async () => (await import('./protocols/mastra.js')).mastra },
};
