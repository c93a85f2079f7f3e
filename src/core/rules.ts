/** One thing that the gate enforces, and which way it gets easier to pass. A rule that is gone is always looser. */
export type Rule = { shown?: string } & (
  | { looser: 'lower' | 'higher'; value: number }
  | { looser: 'fewer' | 'more'; value: string[] }
  /** `value` is a hash. Nobody can tell whether an edit is looser, so each is shown. */
  | { looser: 'edited'; value: string }
);

/** By the name that reports and the audit log give them, such as `gate.min_score`. The names are stored: keep them. */
export type Rules = Record<string, Rule>;

export interface Loosening {
  rule: string;
  /** A clause that starts with the rule's name. Unlike the name, it may quote the settings. */
  text: string;
}
