import type { AgentSettings, ProtocolName } from '../config/settings/agent.js';
import type { Abilities, Target } from '../core/target.js';
import { Call } from '../io/http/call.js';
import type { Workers } from '../io/process/workers.js';
import { addSignIn, type SignInHost } from '../io/sign-in/sign-in.js';
import { placeholdersIn } from '../text/template.js';
import { type About, type Channel, openConversation } from './conversation.js';
import { refuseForProtocol } from './protocols/files.js';
import { placesConversation } from './protocols/preamble.js';
import type { Protocol } from './protocols/protocol.js';
import { openRemoteChannel } from './remote.js';
import { describeService } from './request.js';
import type { Tracing } from './traces/tracing.js';
import { describeVersionService, readVersion } from './version.js';

const IN_TRACES: Row['reports'] = ['tools', 'results', 'retrieved', 'usage'];

export function findAbilities({ protocol, reply, retrieval_tools, body, traces }: AgentSettings): Abilities {
  const reports = [...PROTOCOLS[protocol].reports, ...(traces?.enabled ? IN_TRACES : [])];
  const hasResults = reports.includes('results') || reply.tools !== undefined;
  const placesItself = placesConversation([body?.messages, protocol === 'openai-responses' && body?.input]);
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
    toolResults: !/^(http|a2a|adk|langgraph)$/.test(protocol) && !placesItself,
    refuseFile(file) {
      if (protocol === 'http')
        return body && !placeholdersIn(body).includes('attachments')
          ? 'agent.body would not send it. Put "{{attachments}}" there'
          : undefined;
      return placesItself
        ? 'agent.body writes the question itself, as text. Take {{input}} out of its messages'
        : refuseForProtocol(protocol, file);
    },
  };
}

/** A server that speaks a model's API and is offered no tools may run its own, and never show them. */
export function mayHideTools({ protocol, body = {}, reply, traces, omits_empty_tools }: AgentSettings): boolean {
  const isOffered = ['tools', 'functions', 'mcp_servers'].some((key) => key in body);
  return (
    /^(openai-chat|anthropic)$/.test(protocol) && !isOffered && !reply.tools && !traces?.enabled && !omits_empty_tools
  );
}

interface Host extends SignInHost {
  workers: Workers;
  concurrency: number;
}

/** Starts nothing yet. */
export async function connectAgent(settings: AgentSettings, host: Host): Promise<Target> {
  if (!settings.traces?.enabled) return connectWhereItRuns(settings, host);
  const tracing = (await import('./traces/tracing.js')).createTracing(settings, settings.traces, host.place);
  return tracing.surround(await connectWhereItRuns(settings, host, tracing));
}

async function connectWhereItRuns(settings: AgentSettings, host: Host, tracing?: Tracing): Promise<Target> {
  const { http, place, learnSecret } = host;
  const protocol = await PROTOCOLS[settings.protocol].load();
  const service = await addSignIn(describeService('agent', settings, protocol), settings, host);
  const local =
    settings.run && (await import('./local.js')).createLocalChannel(settings, host.workers, host.concurrency);
  const openChannel = (about: About): Channel =>
    local || openRemoteChannel({ settings, protocol, service, http, learnSecret }, about);
  const { url, path = '$.version' } = settings.version ?? {};
  const askVersion =
    url === undefined ? protocol.version?.bind(protocol, settings) : (call: Call) => readVersion(call, url, path);
  const versionService = describeVersionService(service, settings.version);
  const agent: Target = {
    start: async () => {},
    open: (about) => openConversation(openChannel(about), about, { settings, folder: place.cwd, tracing }),
    close: async () => {},
    reportedVersion: askVersion && ((signal) => Call.make(http, versionService, signal, askVersion)),
  };
  return settings.start === undefined ? agent : (await import('./server.js')).withServer(agent, settings, place);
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
