import type { Billing } from '../credits/meter.js';

/**
 * - `passing`: worth another try (429, 5xx, a dropped connection, a time-out)
 * - `no_credit`: the provider, the balance or the budget cannot pay; stops the run
 * - `auth`: a refused key; stops the run
 * - `bad_reply`: something came back that is no answer or no verdict
 * - `cancelled`: the run's signal fired
 */
export type FaultKind = 'passing' | 'no_credit' | 'auth' | 'bad_reply' | 'cancelled';

export interface FaultDetails {
  /** What came back, unmasked. Kept out of the message so that it can be masked before it is cut, or hidden. */
  quote?: string;
  status?: number;
  retryAfterMs?: number;
  /** Why a `passing` fault passes, where that changes how it is retried. */
  cause?: 'rate_limit' | 'timeout';
  /** False when the request never left. */
  sent?: boolean;
  /** False when the request never left, or was turned away at the door, as with a 429. */
  mayHaveActed?: boolean;
  /** Set when the call was probably paid for although it gave nothing usable. */
  billing?: Billing;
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
