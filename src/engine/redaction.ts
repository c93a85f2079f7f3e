import { stripVTControlCharacters } from 'node:util';
import type { Attempt, Turn } from '../core/attempt.js';
import { WITHHELD_ANSWER } from '../core/attempt.js';
import type { Fault } from '../core/errors.js';
import type { JudgeRequest } from '../core/judge.js';
import type { Run } from '../core/run.js';
import { type Mask, maskDeep, Secrets } from '../text/secrets.js';

const QUOTED_CHARACTERS = 200;
const LOG_LINES = 30;
const LOG_LINE_CHARACTERS = 200;
const HIDDEN_INPUT = '(hidden)';
const HIDDEN_REASON = 'Hidden by hide_answers.';

/** The one door through which anything from a reply reaches a record: masked, or under `hide_answers` not at all. */
export class Redaction {
  readonly #secrets: Secrets;
  readonly #hidesAnswers: boolean;

  constructor(secrets: string[], hidesAnswers: boolean) {
    this.#secrets = new Secrets(secrets);
    this.#hidesAnswers = hidesAnswers;
  }

  readonly mask: Mask = (text) => this.#secrets.mask(text);

  /** For a secret that only turns up during the run, such as a token from a login. */
  readonly learnSecret = (secret: string): void => this.#secrets.add(secret);

  reason(reason: string, quote?: string): string {
    return this.mask(this.#hidesAnswers || !quote ? reason : `${reason.replace(/\.$/, '')}; ${quote}`);
  }

  fault({ message, details }: Fault): string {
    const log = this.mask(stripVTControlCharacters(details.log ?? '')).trimEnd();
    // What was printed before any question was sent holds no answer.
    if (log !== '' && !(this.#hidesAnswers && details.sent !== false))
      return `${this.mask(message)}\n${shortenLog(log)}`;
    const start = cut(
      this.mask(details.quote ?? '')
        .replace(/\s+/g, ' ')
        .trim(),
      QUOTED_CHARACTERS,
    );
    return this.mask(this.#hidesAnswers || start === '' ? message : `${message} What came back: ${start}`);
  }

  judgeRequest(request: JudgeRequest): JudgeRequest {
    return { ...request, evidence: request.evidence.map((item) => ({ ...item, text: this.mask(item.text) })) };
  }

  turn({ response: _, ...turn }: Turn): Turn {
    const { input, actual_output, tools_called, retrieval_context } = turn;
    const said = this.#hidesAnswers ? WITHHELD_ANSWER : { actual_output, tools_called, retrieval_context };
    return {
      ...turn,
      // A simulated user may repeat what the agent said.
      input: this.#hidesAnswers && turn.simulated ? HIDDEN_INPUT : this.mask(input),
      actual_output: this.mask(said.actual_output),
      tools_called: maskDeep(said.tools_called, this.#secrets.mask),
      retrieval_context: maskDeep(said.retrieval_context, this.#secrets.mask),
    };
  }

  /** For a run stored before `hide_answers` was set. Its reasons go whole, since quotes are mixed into them. */
  earlierRun(run: Run): Run {
    if (!this.#hidesAnswers || run.answers_hidden) return run;
    const hide = (attempt: Attempt): Attempt => ({
      ...attempt,
      reason: attempt.reason && HIDDEN_REASON,
      checks: attempt.checks.map((check) => ({ ...check, reason: HIDDEN_REASON })),
      turns: attempt.turns.map((turn) => this.turn(turn)),
    });
    const cases = run.cases.map((result) => {
      const shown = hide(result.shown);
      const attempts = result.attempts.map((attempt) => (attempt === result.shown ? shown : hide(attempt)));
      const inputs = result.inputs.map((input, index) => shown.turns[index]?.input ?? input);
      return { ...result, inputs, attempts, shown, before: undefined, reason: result.reason && HIDDEN_REASON };
    });
    return { ...run, answers_hidden: true, cases };
  }
}

/** The end, where a log and a Python traceback say what went wrong. */
function shortenLog(log: string): string {
  const lines = log.split(/\r\n|[\r\n]/).filter((line) => line.trim() !== '');
  const kept = lines.length > LOG_LINES ? ['…', ...lines.slice(-LOG_LINES)] : lines;
  return kept.map((line) => cut(line, LOG_LINE_CHARACTERS)).join('\n');
}

function cut(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : text;
}
