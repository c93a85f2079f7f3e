import type { Problem } from '../../core/errors.js';
import type { AgentSettings } from './agent.js';
import type { CodeSettings } from './code.js';
import type { CreditSettings } from './credits.js';
import type { GateSettings } from './gate.js';
import type { EmbeddingsSection, JudgeSettings, SimulatorSection } from './models.js';

export const DEFAULT_CONFIG = 'agent-gate.yml';

export type Environment = Readonly<Record<string, string | undefined>>;

/** `agent-gate.yml` with its defaults filled in. Each section's schema, beside this file, is the source of its type. */
export interface Settings {
  cases: string[];
  max_cases: number;
  concurrency: number;
  agent: AgentSettings;
  judge?: JudgeSettings;
  /** As written. `findSimulator` fills in what it takes from the judge. */
  simulator?: SimulatorSection;
  /** As written. See `findEmbeddings`. */
  embeddings?: EmbeddingsSection;
  credits: CreditSettings;
  gate: GateSettings;
  /** The team's own checks. Their other keys are those of `checks/`. */
  checks: { name: string; passes_if?: string[] }[];
  setup?: string;
  teardown?: string;
  code?: CodeSettings;
  hide_answers: boolean;
}

export type SettingsPath = readonly (string | number)[];

/** `agent-gate.yml` as read. It keeps what it can of a faulty file, so that case errors are listed beside its own. */
export interface SettingsFile {
  /** Relative to the working folder, for messages. */
  file: string;
  /** Absolute; case patterns and the default history are relative to it. */
  folder: string;
  /** Undefined when there are problems. */
  settings: Settings | undefined;
  problems: Problem[];
  /** By name, the agent as each of `variants` changes it. */
  variants: Map<string, AgentSettings>;
  /** The file does not set `hide_answers`, and it is on because the repository is public. */
  isHiddenAsPublic: boolean;
  agentName: string;
  /** Undefined when the file is too broken to tell where the cases are. */
  casePatterns: string[] | undefined;
  maxCases: number;
  /** Variables that have no value. Each is a problem only for a command that needs the key at `path`. */
  unset: { path: SettingsPath; problem: Problem }[];
  /** The names of the variables whose values were used. */
  variables: Set<string>;
  /** From `--url`, the event or the environment. */
  deploymentUrl?: string;
  /** Values that must never be shown or stored. */
  secrets: string[];
  /** A problem placed at the key, or at its nearest written parent. */
  problemAt(path: SettingsPath, message: string): Problem;
}
