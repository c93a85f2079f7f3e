import type { GateSettings } from '../config/settings/gate.js';
import type { Attempt } from '../core/attempt.js';
import type { CaseRun, GateInput, Policy, Question } from '../core/policy.js';
import { canAsk, countAttemptsLeft } from '../gate/assessment.js';
import { inheritRepeatedFailures, requireSameChecks } from '../gate/baseline.js';
import { findOutage, isOnlySlow, type Logged, listControls, listPassing, matchApologies } from '../gate/outage.js';
import { counted } from '../text/words.js';
import { CANCELLED, runInWorkers } from './paid-loop.js';
import type { RunContext } from './request.js';
import type { Runner } from './runner.js';

/** A run in which the agent goes down more often than this has an agent that is unwell. */
const MOST_OUTAGES = 3;
const CASES_PROBED = 2;

interface SchedulerOptions {
  runner: Pick<Runner, 'ask' | 'stop' | 'wait'>;
  policy: Policy;
  gate: GateSettings;
  concurrency: number;
  onProgress: RunContext['onProgress'];
  /** True unless given. */
  wholeSuite?: boolean;
  /** Whether the attempts so far break `max_latency_increase`. */
  isTooSlow?(): boolean;
  /** Called before the failures so far are weighed. */
  correctBaselines?(): Promise<void>;
}

/** What ended the asking early, if anything, and what happened on the way. */
export type Ending = Pick<GateInput, 'interruptions' | 'lateStop'> & { warnings: string[] };

/** Asks every case, then whatever the policy wants to know, and keeps what an outage spoilt out of the evidence. */
export class Scheduler {
  readonly #cases: CaseRun[];
  readonly #options: SchedulerOptions;
  readonly #warnings: string[] = [];
  /** In the order in which the attempts began. */
  readonly #log: { caseRun: CaseRun; attempt?: Attempt }[] = [];
  /** Failures that have been looked into, as a possible outage. */
  readonly #judged = new Set<Attempt>();
  #outages = 0;

  constructor(cases: CaseRun[], options: SchedulerOptions) {
    this.#cases = cases;
    this.#options = options;
  }

  async run(): Promise<Ending> {
    const { runner, policy, concurrency, onProgress } = this.#options;
    const warnings = this.#warnings;
    await this.#askRequired();
    await this.#excuseColdStart();
    if (runner.stop) return { interruptions: [runner.stop], warnings };

    while (!runner.stop) {
      await this.#options.correctBaselines?.();
      while (this.#outages < MOST_OUTAGES && !runner.stop && (await this.#lookIntoOutage()));
      inheritRepeatedFailures(this.#cases);
      const round = policy.next();
      if (round.length === 0) break;
      await runInWorkers(round, concurrency, async (question) => {
        const { testCase, attempts } = question.caseRun;
        onProgress({ type: 'confirming', id: testCase.id, attempt: attempts.length + 1 });
        await this.#ask(question);
      });
    }
    const isCutShort = runner.stop === CANCELLED || this.#listMissing().length > 0;
    return isCutShort && runner.stop
      ? { interruptions: [runner.stop], warnings }
      : { interruptions: [], lateStop: runner.stop, warnings };
  }

  async #ask(question: Question): Promise<Attempt | undefined> {
    const { caseRun, ofOldVersion } = question;
    const entry: { caseRun: CaseRun; attempt?: Attempt } = { caseRun };
    if (!ofOldVersion) this.#log.push(entry);
    const made = await this.#options.runner.ask(question);
    if (!made) return undefined;
    const attempt = ofOldVersion ? made : requireSameChecks(made, caseRun);
    entry.attempt = attempt;
    (ofOldVersion ? caseRun.onOldVersion : caseRun.attempts).push(attempt);
    return attempt;
  }

  /** One entry for each attempt that a case must have and lacks. Every case's first comes before any second. */
  #listMissing(): CaseRun[] {
    const lacking = this.#cases.flatMap((caseRun) => {
      const count = Math.min(
        caseRun.testCase.repeat - caseRun.attempts.length,
        countAttemptsLeft(caseRun, this.#options.gate),
      );
      return Array.from({ length: Math.max(0, count) }, (_, round) => ({ caseRun, round }));
    });
    return lacking.sort((a, b) => a.round - b.round).map(({ caseRun }) => caseRun);
  }

  async #askRequired(): Promise<void> {
    const missing = this.#listMissing();
    const tally = { done: 0, failed: 0 };
    await runInWorkers(missing, this.#options.concurrency, async (caseRun) => {
      const status = (await this.#ask({ caseRun }))?.status;
      if (status === undefined) return;
      tally.done += 1;
      if (status === 'failed' || status === 'error') tally.failed += 1;
      this.#options.onProgress({ type: 'checked', ...tally, total: missing.length });
    });
  }

  #listAsked(): Logged[] {
    return this.#log.filter((entry): entry is Logged => entry.attempt !== undefined);
  }

  async #setAside(spoilt: Logged[]): Promise<void> {
    for (const entry of spoilt) {
      const { caseRun, attempt } = entry;
      caseRun.setAside.push(...caseRun.attempts.splice(caseRun.attempts.indexOf(attempt), 1));
      Object.assign(entry, { attempt: undefined });
    }
    await this.#askRequired();
  }

  /** The first requests of a run may have had to wake the agent. Those that were only slow get one more try. */
  async #excuseColdStart(): Promise<void> {
    const { runner, gate, concurrency, isTooSlow } = this.#options;
    const first = this.#listAsked()
      .slice(0, concurrency)
      .filter(({ caseRun }) => canAsk(caseRun, gate) && !runner.stop);
    const late = first.filter(isOnlySlow);
    const slow = isTooSlow?.() ? first.filter(({ attempt }) => attempt.status === 'passed') : [];
    if (late.length + slow.length === 0) return;
    await this.#setAside([...late, ...slow]);
    if (slow.length > 0 && !runner.stop && !isTooSlow?.())
      this.#warnings.push(
        `The agent was slow to start: ${counted(slow.length, 'answer was', 'answers were')} set aside and asked again, and latency is then within max_latency_increase.`,
      );
    const quickNow = late.filter(({ caseRun }) => caseRun.attempts.at(-1)?.status === 'passed').length;
    if (quickNow > 0)
      this.#warnings.push(
        `The agent was slow to start: ${counted(quickNow, 'answer')} over max_latency came in time when asked again, and the first try was set aside.`,
      );
  }

  /** False when nothing looks like an outage. */
  async #lookIntoOutage(): Promise<boolean> {
    const { gate, wholeSuite = true } = this.#options;
    const asked = this.#listAsked();
    // An outage must not become a new case's record. An agent that has passed nothing may just be set up wrongly.
    const expectsNew = gate.confirm_new && wholeSuite && asked.some(({ attempt }) => attempt.status === 'passed');
    const shouldPass = ({ baseline: { was } }: CaseRun): boolean => (was ? was === 'passed' : expectsNew);
    const failures = findOutage(asked, { isJudged: (attempt) => this.#judged.has(attempt), shouldPass, wholeSuite });
    if (failures.length === 0) return false;
    const started = performance.now();
    const probesFrom = this.#log.length;
    const state = await this.#probe(failures.filter(({ caseRun }) => shouldPass(caseRun)));
    const probes = this.#log.slice(probesFrom).filter((entry): entry is Logged => entry.attempt?.status === 'failed');
    const waited = `${Math.round((performance.now() - started) / 1000)} s`;
    if (state === 'over') {
      const spoilt = [...failures, ...probes.filter(({ attempt }) => !attempt.called_forbidden_tool)];
      this.#outages += 1;
      this.#warnings.push(
        `The agent had an outage: different questions failed together, and passed after a wait of ${waited}. ${counted(spoilt.length, 'attempt was', 'attempts were')} set aside.`,
      );
      await this.#setAside(spoilt);
      return true;
    }
    for (const { attempt } of [...failures, ...probes]) this.#judged.add(attempt);
    // Where the failures are real, looking into each further stretch of them would only spend more.
    this.#outages = state === 'lasting' ? MOST_OUTAGES : this.#outages + 1;
    if (state === 'lasting')
      this.#warnings.push(
        `Different questions failed together, as in an outage, and still did after a wait of ${waited}.`,
      );
    return true;
  }

  /** Asks a little at a time, until failed cases pass again, others pass beside them, or patience runs out. */
  async #probe(failures: Logged[]): Promise<'over' | 'real' | 'lasting'> {
    const { runner, gate, onProgress } = this.#options;
    const failed = [...new Set(failures.map(({ caseRun }) => caseRun))];
    const isApology = matchApologies(failures);
    const isSpoilt = (caseRun: CaseRun): boolean =>
      failed.includes(caseRun) || caseRun.attempts.some((attempt) => isApology({ caseRun, attempt }));
    const fresh = this.#cases.filter(({ baseline }) => baseline.was === undefined);
    const hasEverPassed = ({ baseline, attempts }: CaseRun): boolean =>
      baseline.was === 'passed' || attempts.some(({ status }) => status === 'passed');
    const passes = async (caseRun: CaseRun): Promise<boolean> => (await this.#ask({ caseRun }))?.status === 'passed';
    for (let pauses = 0; ; pauses++) {
      const suspects = failed
        .filter((caseRun) => canAsk(caseRun, gate))
        .sort((a, b) => a.attempts.length - b.attempts.length);
      if (suspects.length === 0 || runner.stop) return pauses > 0 ? 'lasting' : 'real';
      const control = [...listControls(this.#cases, gate), ...listPassing(fresh, gate)].find(
        (caseRun) => !isSpoilt(caseRun),
      );
      if (!control || ((await passes(control)) && !isSpoilt(control))) {
        const probed = await Promise.all(suspects.slice(0, control ? CASES_PROBED : 1).map(passes));
        if (probed.includes(true)) return 'over';
        if (control || !failed.some(hasEverPassed)) return 'real';
      }
      onProgress({
        type: 'waiting',
        text: 'Different questions fail together. Waiting to see whether it is an outage.',
      });
      if (!(await runner.wait(pauses))) return pauses > 0 ? 'lasting' : 'real';
    }
  }
}
