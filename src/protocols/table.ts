import type { AgentSettings, ProtocolName } from '../settings/schema.js';
import type { Abilities } from './agent.js';
import type { Protocol } from './protocol.js';

interface Row {
  /** What its replies can hold without any `reply` path. `results` are those of tools, for `retrieval_tools`. */
  reports: (keyof Abilities | 'results')[];
  load(): Promise<Protocol<AgentSettings>>;
}

export const PROTOCOLS: Record<ProtocolName, Row> = {
  http: { reports: [], load: async () => (await import('./http.js')).http },
  'openai-chat': {
    reports: ['tools', 'usage', 'cost'],
    load: async () => (await import('./openai-chat.js')).openAiChat,
  },
  'openai-responses': {
    reports: ['tools', 'results', 'retrieved', 'usage', 'cost'],
    load: async () => (await import('./openai-responses.js')).openAiResponses,
  },
  anthropic: {
    reports: ['tools', 'results', 'usage', 'cost'],
    load: async () => (await import('./anthropic.js')).anthropic,
  },
  'ai-sdk': { reports: ['tools', 'results', 'usage'], load: async () => (await import('./ai-sdk.js')).aiSdk },
  'ag-ui': { reports: ['tools', 'results', 'usage'], load: async () => (await import('./ag-ui.js')).agUi },
  a2a: { reports: ['tools', 'results'], load: async () => (await import('./a2a.js')).a2a },
  langgraph: { reports: ['tools', 'results', 'usage'], load: async () => (await import('./langgraph.js')).langgraph },
};
