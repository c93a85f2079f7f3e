export interface ExpectedTool {
  name: string;
  /** A subset of the call's arguments. Scalars are the text that the author typed. */
  args?: Record<string, unknown>;
}

/** What an author may expect of a case, of one turn, or in one of the team's own checks. */
export interface Expectations {
  /** An inner list means any one of them. */
  must_contain?: (string | string[])[];
  must_not_contain?: string[];
  rubric?: string[];
  expected_output?: string;
  match?: 'exact' | 'meaning';
  context?: string[];
  expected_tools?: ExpectedTool[];
  tool_match?: 'exact' | 'ordered' | 'includes';
  forbidden_tools?: string[];
  ignore_tools?: string[];
  agent_role?: string;
  /** Milliseconds. */
  max_latency?: number;
  max_cost?: number;
}

export interface Turn extends Expectations {
  input: string;
}

export interface TeamCheck extends Expectations {
  name: string;
}
