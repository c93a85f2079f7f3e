import { stripVTControlCharacters } from 'node:util';
import type { SettingsFile } from '../config/settings/settings.js';
import type { Attempt, Turn } from '../core/attempt.js';
import { WITHHELD_ANSWER } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import type { Fault } from '../core/errors.js';
import type { JudgeRequest } from '../core/judge.js';
import { mapAttempts, type Run } from '../core/run.js';
import { MASKED, type Mask, maskDeep, Secrets } from '../text/secrets.js';

const QUOTED_CHARACTERS = 200;
const LOG_LINES = 30;
const LOG_LINE_CHARACTERS = 200;
const HIDDEN_INPUT = '(hidden)';
const HIDDEN_REASON = 'Hidden by hide_answers.';
/** A fault that every case meets would otherwise fill the job's log. */
const MOST_OUTPUTS = 10;
const ABOUT_MASKS = `In the evidence, ${MASKED} may stand for a key, a password or a full card number that was written out there.`;

/** The one door through which text leaves a command: masked, and under `hide_answers` with nothing from a reply. */
export class Redaction {
  readonly mask: Mask;
  readonly #secrets: Secrets;
  readonly #hidesAnswers: boolean;
  readonly #print: ((output: string) => void) | undefined;
  readonly #printed = new Set<string>();

  /** The file's `secrets` are those of the settings and of the environment. `print` writes to the job's log. */
  constructor({ secrets, settings }: Pick<SettingsFile, 'secrets' | 'settings'>, print?: (output: string) => void) {
    this.#secrets = new Secrets(secrets);
    this.mask = this.#secrets.mask;
    this.#hidesAnswers = settings?.hide_answers ?? false;
    this.#print = print;
  }

  /** For a secret that only turns up during the run, such as a token from a login. */
  readonly learnSecret = (secret: string): void => this.#secrets.add(secret);

  /** What a case says about itself goes into every report, and never to the agent or a check. */
  readonly maskLabels = (testCase: Case): void => {
    testCase.known_failure &&= this.mask(testCase.known_failure);
    testCase.tags &&= testCase.tags.map(this.mask);
  };

  request<Request extends { version?: string; accept?: string }>(request: Request): Request {
    const { version, accept } = request;
    return { ...request, version: version && this.mask(version), accept: accept && this.mask(accept) };
  }

  reason(reason: string, quote?: string): string {
    return this.mask(this.#hidesAnswers || !quote ? reason : `${reason.replace(/\.$/, '')}; ${quote}`);
  }

  /** The reason to record for a fault. What a child process printed may hold anything, so only the job's log gets it. */
  fault({ message, details }: Fault): string {
    // What was printed before any question was sent holds no answer.
    const mayShow = !this.#hidesAnswers || details.sent === false;
    const [output, traceback] = [details.log, details.traceback].map((text) =>
      mayShow && text ? keepEnd(this.mask(stripVTControlCharacters(text))) : '',
    );
    if (traceback) return `${this.mask(message)}\n${traceback}`;
    if (output) {
      this.#printOnce(`${this.mask(message)}\n${output}`);
      return `${this.mask(message)} Its output is in the log of the run.`;
    }
    const start = cut(
      this.mask(details.quote ?? '')
        .replace(/\s+/g, ' ')
        .trim(),
      QUOTED_CHARACTERS,
    );
    return this.mask(this.#hidesAnswers || start === '' ? message : `${message} What came back: ${start}`);
  }

  #printOnce(output: string): void {
    if (this.#printed.has(output) || this.#printed.size === MOST_OUTPUTS) return;
    this.#printed.add(output);
    this.#print?.(output);
  }

  /** The judge is told of masks, or it would pass an answer that gives a card number away. */
  judgeRequest(request: JudgeRequest): JudgeRequest {
    const evidence = request.evidence.map((item) => ({ ...item, text: this.mask(item.text) }));
    const hasMasks = evidence.some(({ text }) => text.includes(MASKED));
    return { ...request, task: hasMasks ? `${request.task} ${ABOUT_MASKS}` : request.task, evidence };
  }

  turn({ response: _, ...turn }: Turn): Turn {
    const { input, actual_output, tools_called, retrieval_context } = turn;
    const said = this.#hidesAnswers ? WITHHELD_ANSWER : { actual_output, tools_called, retrieval_context };
    return {
      ...turn,
      // A simulated user may repeat what the agent said.
      input: this.#hidesAnswers && turn.simulated ? HIDDEN_INPUT : this.mask(input),
      actual_output: this.mask(said.actual_output),
      other_text: this.#hidesAnswers ? undefined : turn.other_text && this.mask(turn.other_text),
      tools_called: maskDeep(said.tools_called, this.mask),
      retrieval_context: maskDeep(said.retrieval_context, this.mask),
    };
  }

  /** For a run stored before `hide_answers` was set. Its reasons go whole, since quotes are mixed into them. */
  earlierRun(run: Run): Run {
    if (!this.#hidesAnswers || run.answers_hidden) return run;
    const hide = (attempt: Attempt): Attempt => ({
      ...attempt,
      reason: attempt.reason && HIDDEN_REASON,
      checks: attempt.checks.map((check) => ({ ...check, reason: HIDDEN_REASON })),
      replaced_checks: undefined,
      unrated: undefined,
      turns: attempt.turns.map((turn) => this.turn(turn)),
    });
    const cases = run.cases.map((stored) => {
      const result = mapAttempts(stored, hide);
      const inputs = result.inputs.map((input, index) => result.shown.turns[index]?.input ?? input);
      const replaced = result.replaced?.map((check) => ({ ...check, reason: HIDDEN_REASON }));
      return { ...result, inputs, replaced, before: undefined, reason: result.reason && HIDDEN_REASON };
    });
    return { ...run, answers_hidden: true, cases };
  }
}

/** The end, where a log and a Python traceback say what went wrong. */
function keepEnd(log: string): string {
  const lines = log.split(/\r\n|[\r\n]/).filter((line) => line.trim() !== '');
  const kept = lines.length > LOG_LINES ? ['…', ...lines.slice(-LOG_LINES)] : lines;
  return kept.map((line) => cut(line, LOG_LINE_CHARACTERS)).join('\n');
}

function cut(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : text;
}
