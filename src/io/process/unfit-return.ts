import { Fault } from '../../core/errors.js';

/** The function ran to its end, and only its value cannot be had. */
export class UnfitReturn extends Fault {
  constructor(reference: string, why: string) {
    super('bad_reply', `${reference} returned a value that is not JSON. Return plain data.`, { traceback: why });
  }
}
