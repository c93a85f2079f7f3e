import type { Problem } from '../input/problem.js';
import type { Settings } from './schema.js';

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
  agentName: string;
  /** Undefined when the file is too broken to tell where the cases are. */
  casePatterns: string[] | undefined;
  maxCases: number;
  /** Variables that have no value. Each is a problem only for a command that needs the key at `path`. */
  unset: { path: SettingsPath; problem: Problem }[];
  /** The names of the variables whose values were used. */
  variables: Set<string>;
  /** Values that must never be shown or stored. */
  secrets: string[];
  /** A problem placed at the key, or at its nearest written parent. */
  problemAt(path: SettingsPath, message: string): Problem;
}
