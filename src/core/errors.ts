import type { Answer } from './attempt.js';
import type { Billing } from './credits.js';

/** Something wrong with settings, cases, arguments or history. The message names the cause and the fix. */
export interface Problem {
  file?: string;
  line?: number;
  message: string;
  /** Set when the cause is this unset environment variable, which on a fork means a withheld secret. */
  variable?: string;
}

export function describeProblem({ file, line, message }: Problem): string {
  if (file === undefined) return message;
  return `${file}${line === undefined ? '' : `:${line}`}: ${message}`;
}

/** Ends a command with the verdict `invalid`, before anything is spent. */
export class InvalidInput extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[] | string) {
    const all = typeof problems === 'string' ? [{ message: problems }] : problems;
    super(all.map(describeProblem).join('\n'));
    this.problems = all;
  }
}

/**
 * - `transient`: worth another try (429, 5xx, a dropped connection, a time-out)
 * - `no_credit`: the provider, the balance or the budget cannot pay; stops the run
 * - `auth`: a refused key or an unknown model, which no other case can get past; stops the run
 * - `stopped`: the server that the run started is gone, or never came; stops the run
 * - `bad_reply`: something came back that is no answer or no verdict
 * - `cancelled`: the run's signal fired
 */
type FaultKind = 'transient' | 'no_credit' | 'auth' | 'stopped' | 'bad_reply' | 'cancelled';

interface FaultDetails {
  /** What came back, unmasked. Kept out of the message so that it can be masked before it is cut, or hidden. */
  quote?: string;
  /** What a child process printed, unmasked. Its last lines go to the job's log, and nowhere else. */
  log?: string;
  /** The error that one of the team's functions threw, unmasked. Its last lines become part of the reason. */
  traceback?: string;
  status?: number;
  /** The body that came with `status`, unmasked, for a case that expects it. */
  body?: string;
  retryAfterMs?: number;
  /** Why it came, where that changes how it is retried. */
  cause?: 'rate_limit' | 'timeout' | 'token_limit';
  /** False when the request never left. */
  sent?: boolean;
  /** False when the request never left, or was refused before the agent saw it, as with a 429. */
  mayHaveActed?: boolean;
  /** Set when the call was probably paid for although it gave nothing usable. */
  billing?: Billing;
  /** Of the turn's earlier requests, where it had rounds of tool results. */
  earlierBillings?: Billing[];
  /** The message of an assertion that failed in one of the team's functions, unmasked. */
  asserted?: string;
  /** What the agent's reply had shown by then. A forbidden call in it still counts. */
  partial?: Answer;
}

/** A call that gave no answer. A fault is never a score, and its message quotes nothing that came back. */
export class Fault extends Error {
  readonly kind: FaultKind;
  readonly details: FaultDetails;

  constructor(kind: FaultKind, message: string, details: FaultDetails = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

export const cancelled = (): Fault => new Fault('cancelled', 'The run was cancelled.');

/** A file with more is the wrong file, and listing them would only cost time and memory. */
export const MAX_PROBLEMS = 1000;

export const describeError = (error: unknown): string => (error instanceof Error ? error.message : String(error));
