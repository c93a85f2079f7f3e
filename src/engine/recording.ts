import { parseCases } from '../config/cases/read.js';
import { describeError } from '../core/errors.js';
import type { CaseResult, Deployment, Reason, Run, RunSummary } from '../core/run.js';
import { finalizeRun } from '../gate/finalize.js';
import { findHeldOutcome } from '../gate/gate.js';
import { findLoosenings } from '../gate/loosenings.js';
import { hasResults, isWholeRelease, listReleases } from '../gate/releases.js';
import type { Decision } from '../gate/types.js';
import { chooseLabel } from '../gate/version-label.js';
import { findCaseChanges } from '../history/case-changes.js';
import type { History, NewRun } from '../history/history.js';
import { RefusedContent } from '../history/store.js';
import { eraseText } from '../history/transcripts.js';
import { describeGround, describeLostFixes, describeNotice } from '../report/reasons.js';
import { MATCHING_VERSION } from '../text/matching.js';
import { type Mask, maskDeep } from '../text/secrets.js';
import { findOvertaking } from './attribution.js';
import type { LoadedGate } from './load-gate.js';
import type { Project } from './project.js';
import type { Redaction } from './redaction.js';
import type { RunContext } from './request.js';
import { listRules } from './rules.js';
import { describeSuite } from './suite.js';
import { findWeakSpots } from './weak-spots.js';

/** All that a run has found out. */
export interface Findings extends LoadedGate {
  /** The verdict, given whatever else casts doubt on the run. */
  decide(interruptions: Reason[]): Decision;
  deployment: Deployment;
  /** Absent when the history is to make a label. */
  version?: string;
  /** When the last attempt began. Absent where the agent itself says which build it is. */
  askedUntil?: string;
  /** The asking ended at the budget or the balance. */
  isAtLimit: boolean;
  facts: Pick<Run, 'run_url' | 'conditions' | 'resumes' | 'credits' | 'warnings'>;
}

interface Recording {
  project: Project;
  redaction: Redaction;
  /** Compares the run with the history as it is now, and asks what that leaves in doubt. */
  findAs(label: string): Promise<Findings>;
}

/**
 * Reaches the verdict, stores the run, and returns it with the runs that came before. When the history refuses it, the
 * results are still reported, and a release is incomplete.
 */
export async function recordRun(
  first: Findings,
  recording: Recording,
  context: RunContext,
): Promise<{ run: Run; others: RunSummary[] }> {
  const { history, cwd, env, signal } = context;
  const isRelease = isWholeRelease(first.deployment);
  let findings = first;
  let whole: NewRun | undefined;

  async function finish(runs: RunSummary[], warnings: string[] = []): Promise<NewRun> {
    // A release that was recorded meanwhile may be this one's baseline.
    if (isRelease && listReleases(runs).length > listReleases(findings.runs).length)
      findings = await recording.findAs(findings.version ?? chooseLabel(findings.deployment, runs));
    findings.runs = runs;
    const decision = findings.decide(findOvertaking(findings.deployment, findings.askedUntil ?? '', runs));
    const lost = isRelease ? await findLostFixes(decision, findings, history) : [];
    const weak = await findWeakSpots(decision, findings.gate, recording.project);
    const record = describeRun(decision, findings, [...warnings, ...lost, ...weak], recording, context);
    const { audited } = findings.comparison;
    const changes =
      audited && (await findCaseChanges({ before: audited, now: record.cases, parseCases, cwd, env, signal }));
    const suite =
      findings.gate.isRelease && hasResults({ ...record, run: 0 }) ? describeSuite(recording.project) : undefined;
    whole = { record, changes, states: decision.states, suite };
    return whole;
  }

  try {
    const stored = await history.append(finish).catch(async (error) => {
      if (!(error instanceof RefusedContent)) throw error;
      const warning = `The run is recorded without its questions and answers, because ${error.message} With hide_answers: true they are never sent.`;
      return history.append(async (runs) => {
        const { record, suite, ...rest } = await finish(runs, [warning]);
        // The suite holds the questions too, so it is kept only where the history has it already.
        const isStored = runs.some(({ files }) => files?.suite?.key === suite?.key);
        return {
          ...rest,
          suite: isStored ? suite : undefined,
          record: { ...record, pruned: true, cases: record.cases.map(eraseText) },
        };
      });
    });
    return { run: { ...(whole as NewRun).record, run: stored.run }, others: findings.runs };
  } catch (error) {
    const text = `This run could not be recorded: ${describeError(error)}`;
    const decision = findings.decide(isRelease ? [{ cause: 'not_recorded', text }] : []);
    const record = describeRun(decision, findings, isRelease ? [] : [text], recording, context);
    return { run: { ...record, run: 0 }, others: findings.runs };
  }
}

/** A release that is recorded late may fix what the one deployed after it still fails. */
async function findLostFixes({ cases }: Decision, { deployment, runs }: Findings, history: History): Promise<string[]> {
  const live = listReleases(runs).findLast(hasResults);
  const fixed = cases.filter(({ change, unconfirmed }) => change === 'fixed' && !unconfirmed);
  if (!live || live.deployed_at <= deployment.deployed_at || fixed.length === 0) return [];
  const states = new Map(Object.entries(await history.loadStates(live)));
  const lost = fixed.flatMap(({ id }) => {
    const state = states.get(id);
    return state && findHeldOutcome(state) === 'failed' ? id : [];
  });
  return lost.length > 0 ? [describeLostFixes(live.version, lost)] : [];
}

/** Attempts are masked already. This is for what a result takes from the case as it is written. */
const maskCase = (result: CaseResult, mask: Mask): CaseResult =>
  Object.assign(result, { inputs: result.inputs.map(mask), replaced: maskDeep(result.replaced, mask) });

function describeRun(
  { grounds, notices, states: _, ...decision }: Decision,
  { deployment, version, facts, comparison, gate, runs, isAtLimit }: Findings,
  warnings: string[],
  { project, redaction: { mask } }: Recording,
  { clock }: RunContext,
): Omit<Run, 'run'> {
  const enforced = maskDeep(listRules(project), mask);
  const { acceptances = [] } = gate;
  // An account that ran dry in the warm-up changes no verdict, but its owner has to hear of it.
  const said = notices.filter(({ kind }) => !(kind === 'ended_early' && isAtLimit)).map(describeNotice);
  const draft = {
    agent: project.settings.agent.name,
    ...deployment,
    version,
    finished_at: new Date(clock.now()).toISOString(),
    ...facts,
    ...decision,
    cases: decision.cases.map((result) => maskCase(result, mask)),
    reasons: grounds.map(describeGround).map((reason) => ({ ...reason, text: mask(reason.text) })),
    warnings: [...facts.warnings, ...said.flat(), ...warnings].map(mask),
    acceptances: acceptances.length > 0 ? acceptances.map(({ id }) => id) : undefined,
    accepted_by: decision.accepted === null || gate.accept !== undefined ? undefined : acceptances[0]?.by,
    enforced,
    loosened: deployment.kind === 'monitor' ? [] : findLoosenings(comparison.baseline?.enforced, enforced),
    matching: MATCHING_VERSION,
    answers_hidden: project.settings.hide_answers,
  };
  return finalizeRun(draft, runs);
}
