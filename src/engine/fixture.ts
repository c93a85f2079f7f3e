import { randomUUID } from 'node:crypto';
import type { Setup } from '../checks/check.js';
import { fillCase } from '../config/cases/hooks.js';
import type { Settings } from '../config/settings/settings.js';
import type { Case, Hooks } from '../core/case.js';
import { cancelled, Fault } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { type CallFunction, refuseReturn } from '../schema/code.js';
import { listCredentials } from '../text/credentials.js';

interface FixtureOptions {
  setup: Setup<Settings>;
  /** It outlasts the run's signal, so that what was set up can be torn down. */
  callHook: CallFunction;
  learnSecret(secret: string): void;
  signal: AbortSignal;
}

/** What one attempt starts from: its conversation's id, and the case with the fields that `setup` has added. */
export class Fixture {
  testCase: Case;
  conversationId = '';
  readonly #written: Case;
  readonly #options: FixtureOptions;
  #fields: JsonObject;
  /** Those whose teardown is owed, innermost first. */
  #entered: Hooks[] = [];

  constructor(testCase: Case, options: FixtureOptions) {
    this.testCase = this.#written = testCase;
    this.#fields = testCase.fields;
    this.#options = options;
  }

  /** Comes before each conversation. One that starts over is set up afresh, since the agent may have changed things. */
  async setUp(): Promise<void> {
    const { hooks = [], fields } = this.#written;
    const fault = await this.tearDown();
    if (fault) throw fault;
    this.conversationId = randomUUID();
    this.#fields = fields;
    for (const level of hooks) {
      if (this.#options.signal.aborted) throw cancelled();
      // A setup that fails may have done half of its work.
      this.#entered.unshift(level);
      if (level.setup === undefined) continue;
      const returned = await this.#call(level.setup);
      if (returned !== null && !isObject(returned)) {
        throw refuseReturn(level.setup, returned, 'an object of fields, or nothing');
      }
      listCredentials(returned).forEach(this.#options.learnSecret);
      this.#fields = { ...this.#fields, ...returned };
    }
    this.testCase = fillCase(this.#written, this.#fields, this.conversationId, this.#options.setup);
  }

  /** Runs every teardown that is owed, and returns the first fault. */
  async tearDown(): Promise<Fault | undefined> {
    let first: Fault | undefined;
    for (const { teardown } of this.#entered.splice(0)) {
      try {
        if (teardown !== undefined) await this.#call(teardown);
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        first ??= fault;
      }
    }
    return first;
  }

  #call(reference: string): Promise<unknown> {
    const argument = { id: this.#written.id, fields: this.#fields, conversation_id: this.conversationId };
    return this.#options.callHook(reference, argument);
  }
}
