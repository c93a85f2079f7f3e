import type { TeamCheck } from '../cases/schema.js';

export type ProtocolName =
  'http' | 'openai-chat' | 'openai-responses' | 'anthropic' | 'ai-sdk' | 'ag-ui' | 'a2a' | 'langgraph';

export interface Price {
  per_call?: number;
  per_million_input?: number;
  per_million_output?: number;
}

/** JSONPaths, each present only where the user wrote it. */
export interface ReplyPaths {
  answer?: string;
  tools?: string;
  retrieved?: string;
  cost?: string;
  input_tokens?: string;
  output_tokens?: string;
  conversation_id?: string;
  error?: string;
}

export interface VersionSettings {
  /** Absent only for `a2a`, whose card holds the version. */
  url?: string;
  /** Default `$.version`; `$` for plain text. */
  path: string;
  headers?: Record<string, string>;
  expect?: string;
  /** Milliseconds; default 5 minutes. */
  wait: number;
}

export interface AgentSettings {
  name: string;
  protocol: ProtocolName;
  url: string;
  headers: Record<string, string>;
  body?: Record<string, unknown>;
  reply: ReplyPaths;
  model?: string;
  api_key?: string;
  /** Same as `body: { stream: true }`. */
  stream: boolean;
  /** `langgraph`; default `agent`. */
  assistant_id: string;
  version?: VersionSettings;
  /** Milliseconds; default 60 s. */
  timeout: number;
  price?: Price;
  retrieval_tools: string[];
  omits_empty_tools: boolean;
  ask_once: boolean;
}

export interface JudgeSettings {
  protocol: 'openai-chat' | 'anthropic';
  /** Defaults to the protocol's own service. */
  url: string;
  model: string;
  api_key?: string;
  headers: Record<string, string>;
  body?: Record<string, unknown>;
  timeout: number;
  price?: Price;
}

export type BalanceProvider = 'openrouter' | 'deepseek' | 'vercel' | 'litellm';

export type BalanceSettings =
  | number
  | { url: string; path: string; headers?: Record<string, string> }
  | { provider: BalanceProvider; api_key: string; url?: string };

export interface CreditSettings {
  unit: 'credits' | 'usd';
  budget?: number;
  balance?: BalanceSettings;
  when_short: 'run' | 'refuse';
}

export interface GateSettings {
  fail_on: 'regression' | 'any' | 'never';
  /** 0 to 1. */
  min_score?: number;
  max_attempts: number;
  forbidden_tools: string[];
  ignore_tools: string[];
}

export interface Settings {
  cases: string[];
  max_cases: number;
  concurrency: number;
  agent: AgentSettings;
  judge?: JudgeSettings;
  credits: CreditSettings;
  gate: GateSettings;
  checks: TeamCheck[];
  hide_answers: boolean;
}
