import type { Expectations, Turn } from './schema.js';

/** What the author supplies. A single-turn case is a conversation of one turn, with its checks on the case. */
export interface TestCase extends Expectations {
  id: string;
  /** Relative to the working folder, with forward slashes. */
  file: string;
  line: number;
  /** A hash of what is asked and expected. Place, layout, `tags` and `known_failure` do not change it. */
  fingerprint: string;
  turns: Turn[];
  fields: Record<string, unknown>;
  tags: string[];
  skip: string[];
  critical: boolean;
  known_failure?: string;
  ask_once: boolean;
}
