import type { Stop, Turn } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import type { Meter } from '../core/credits.js';
import type { Simulator } from '../core/simulator.js';
import type { Mask } from '../text/secrets.js';

interface UserOptions {
  simulator?: Simulator;
  meter: Meter;
  mask: Mask;
  signal: AbortSignal;
}

export type UserMessage = Pick<Turn, 'input' | 'attachments' | 'simulated'>;

/** The user's side of one attempt: the case's written inputs, and then whatever its simulated user says. */
export class User {
  #case: Case;
  readonly #options: UserOptions;
  readonly #messages: (UserMessage & { stop?: Stop })[];
  /** Why a simulated user has no more to say. */
  ended: Stop | 'max_turns' | undefined;

  constructor(testCase: Case, options: UserOptions) {
    this.#case = testCase;
    this.#options = options;
    this.#messages = testCase.inputs.map((input) => ({ input }));
  }

  /** Whether a message follows these turns. It may buy one from the simulator, and throws that call's `Fault`. */
  async goesOn(turns: Turn[]): Promise<boolean> {
    const { simulated_user: brief } = this.#case;
    const { simulator, mask, meter, signal } = this.#options;
    if (turns.length < this.#messages.length) return true;
    if (!brief) return false;
    if (!simulator) throw new Error('A case has a simulated user, and the run has no simulator.');
    this.ended = this.#messages.at(-1)?.stop ?? (turns.length >= brief.max_turns ? 'max_turns' : undefined);
    if (this.ended) return false;

    const dialogue = turns.map(({ input, actual_output }) => ({ input, answer: mask(actual_output) }));
    const { message, stop } = await simulator.speak(brief, dialogue, { meter, signal });
    // A message that comes with a stop is delivered: it is often the "yes" that the agent is waiting for.
    if (message === undefined) this.ended = stop;
    else this.#messages.push({ input: message, simulated: true, stop });
    return message !== undefined;
  }

  /** Takes the case as `setup` has filled it in. */
  adopt(testCase: Case): void {
    this.#case = testCase;
    for (const [turn, input] of testCase.inputs.entries()) this.#messages[turn] = { input };
  }

  getMessage(turn: number): UserMessage {
    const { input = '', simulated } = this.#messages[turn] ?? {};
    const attachments = this.#case.attachments?.[turn] ?? [];
    return { input, ...(simulated && { simulated }), ...(attachments.length > 0 && { attachments }) };
  }

  /** For a conversation that begins again. The opening is kept, unless a new setup outdates it; what answered the agent has to be written anew. */
  startOver(): void {
    const dropped = this.#messages.splice(Math.max(this.#case.hooks ? 0 : 1, this.#case.inputs.length));
    this.#options.meter.extend(dropped.length);
  }
}
