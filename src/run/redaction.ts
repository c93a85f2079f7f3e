import type { Exchange, RunRecord } from '../gate/record.js';
import type { Fault } from '../http/fault.js';
import type { Observation } from '../protocols/observation.js';
import { createMask, maskDeep } from '../text/secrets.js';

const QUOTED_CHARACTERS = 200;
const HIDDEN = { actual_output: null, tools_called: null, retrieval_context: null };
const HIDDEN_REASON = 'Hidden by hide_answers.';

/** The one door through which anything from a reply reaches a record: masked, or under `hide_answers` not at all. */
export class Redaction {
  readonly mask: (text: string) => string;
  readonly #hidesAnswers: boolean;

  constructor(secrets: string[], hidesAnswers: boolean) {
    this.mask = createMask(secrets);
    this.#hidesAnswers = hidesAnswers;
  }

  reason(reason: string, quote?: string): string {
    return this.mask(this.#hidesAnswers || !quote ? reason : `${reason.replace(/\.$/, '')}; ${quote}`);
  }

  fault({ message, details }: Fault): string {
    const quoted = [
      ...this.mask(details.quote ?? '')
        .replace(/\s+/g, ' ')
        .trim(),
    ];
    const start = `${quoted.slice(0, QUOTED_CHARACTERS).join('')}${quoted.length > QUOTED_CHARACTERS ? '…' : ''}`;
    return this.mask(this.#hidesAnswers || start === '' ? message : `${message} What came back: ${start}`);
  }

  exchange(input: string, { actual_output, tools_called, retrieval_context, latency_ms, cost }: Observation): Exchange {
    const shown = this.#hidesAnswers
      ? HIDDEN
      : {
          actual_output: this.mask(actual_output),
          tools_called: maskDeep(tools_called, this.mask),
          retrieval_context: maskDeep(retrieval_context, this.mask),
        };
    return { input: this.mask(input), ...shown, latency_ms, cost };
  }

  /** For a record stored before `hide_answers` was set. Its reasons go whole, since quotes are mixed into them. */
  earlierRecord(record: RunRecord): RunRecord {
    if (!this.#hidesAnswers || record.answers_hidden) return record;
    const cases = record.cases.map((result) => ({
      ...result,
      ...HIDDEN,
      previous_output: undefined,
      reason: result.reason && HIDDEN_REASON,
      checks: result.checks.map((check) => ({ ...check, reason: HIDDEN_REASON })),
      turns: result.turns?.map((turn) => ({ ...turn, ...HIDDEN })),
    }));
    return { ...record, answers_hidden: true, cases };
  }
}
