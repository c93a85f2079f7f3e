export interface ToolCall {
  name: string;
  args: unknown;
}

/** What the run fills in for one turn. Null means that the agent did not report it, which is not the same as none. */
export interface Observation {
  actual_output: string;
  tools_called: ToolCall[] | null;
  retrieval_context: string[] | null;
  latency_ms: number;
  /** In the run's unit. */
  cost: number | null;
  /** What the reply itself gave as its cost. */
  reported_cost?: number;
}
