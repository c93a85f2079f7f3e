export interface Usage {
  /** All input tokens, cached ones included. */
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
}

/** What a reply says about its own cost. */
export interface Billing {
  cost?: number;
  usage?: Usage;
  model?: string;
}

/** The credits set aside for one attempt's calls to the agent, or to the judge. */
export interface Meter {
  /** Books one paid call and returns its cost in the run's unit, or null when that is unknown. */
  charge(billing: Billing): number | null;
  /** Sets aside more, before paid calls are made again. Throws a `no_credit` fault when they do not fit. */
  extend(calls: number): void;
}
