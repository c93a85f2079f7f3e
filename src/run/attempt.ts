import type { Evidence, Finding, PlannedCase, PlannedCheck } from '../checks/plan.js';
import { isBlank } from '../checks/scene.js';
import type { Reservation } from '../credits/ledger.js';
import type { CaseStatus, CheckResult } from '../gate/record.js';
import type { Attempt } from '../gate/trial.js';
import { Fault } from '../http/fault.js';
import type { Judge } from '../judge/judge.js';
import type { Agent } from '../protocols/agent.js';
import type { Observation } from '../protocols/observation.js';
import { opening } from '../text/excerpt.js';
import type { Redaction } from './redaction.js';

export interface Services {
  agent: Agent;
  judge?: Judge;
}

export interface AttemptContext {
  services: Services;
  version: string;
  askOnce: boolean;
  redaction: Redaction;
  meters: Reservation['meters'];
  signal: AbortSignal;
}

export interface Asked {
  attempt: Omit<Attempt, 'cost'>;
  fault?: Fault;
}

interface Checked {
  check: PlannedCheck;
  finding: Finding;
}

/** Holds one conversation with the agent, and checks it. */
export async function attemptCase({ testCase, checks }: PlannedCase, context: AttemptContext): Promise<Asked> {
  const { services, version, askOnce, redaction, meters, signal } = context;
  const inputs = testCase.turns.map(({ input }) => input);
  const transcript = await services.agent.converse({
    inputs,
    fields: testCase.fields,
    version,
    askOnce,
    meter: meters.answer,
    signal,
  });

  const { checked, fault } = transcript.fault
    ? { checked: [] as Checked[], fault: transcript.fault }
    : await runChecks(checks, { turns: transcript.turns, mask: redaction.mask }, context);
  const failed = new Set(checked.filter(({ finding }) => finding.status === 'failed').map(({ check }) => check));
  const unfailed = checks.filter((check) => !failed.has(check));
  checked.push(...caughtOnSight(unfailed, transcript.abandoned, redaction));

  const isConversation = inputs.length > 1;
  const results = checked.map(
    ({ check, finding }): CheckResult => ({
      name: check.name,
      turn: isConversation ? (check.turn ?? finding.turn) : undefined,
      status: finding.status,
      reason: redaction.reason(finding.reason, finding.quote),
    }),
  );
  const status = statusOf(checked, transcript.turns, fault);
  const faultTurn = transcript.fault && isConversation ? `Turn ${transcript.turns.length + 1}: ` : '';
  const attempt = {
    status,
    reason: fault && status !== 'failed' ? `${faultTurn}${redaction.fault(fault)}` : reasonFor(status, results),
    checks: results,
    turns: transcript.turns.map((turn, index) => redaction.exchange(inputs[index] ?? '', turn)),
    calledForbiddenTool: checked.some(({ check, finding }) => check.blocksOnSight && finding.status === 'failed'),
    sawToolCall: [transcript.turns, ...transcript.abandoned].some((turns) =>
      turns.some(({ tools_called }) => tools_called?.length),
    ),
  };
  return { attempt, fault };
}

/** A fault of the gate's own is one case's error, and must not take the other paid results with it. */
export function crashed(error: unknown, redaction: Redaction): Asked {
  const reason = redaction.reason(
    'agent-gate failed unexpectedly on this case.',
    opening(redaction.mask(String(error))),
  );
  return {
    attempt: { status: 'error', reason, checks: [], turns: [], calledForbiddenTool: false, sawToolCall: false },
  };
}

async function runChecks(
  checks: PlannedCheck[],
  evidence: Evidence,
  context: AttemptContext,
): Promise<{ checked: Checked[]; fault?: Fault }> {
  const { meters, signal, redaction } = context;
  const { judge } = context.services;
  const checked: Checked[] = [];
  let fault: Fault | undefined;
  for (const check of checks) {
    const evaluated = check.evaluate(evidence);
    if (!('request' in evaluated)) {
      checked.push({ check, finding: evaluated });
      continue;
    }
    if (judge === undefined) throw new Error(`The check ${check.name} asked for a rating that it had not declared.`);
    try {
      // After one fault the case cannot pass, so its other ratings are not bought.
      if (fault) throw fault;
      const verdict = await judge.rate(evaluated.request, { meter: meters.rating, signal });
      checked.push({ check, finding: evaluated.conclude(verdict) });
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      fault = error;
      checked.push({ check, finding: { status: 'error', reason: redaction.fault(error) } });
    }
  }
  return { checked, fault };
}

/** What blocks on sight counts in a conversation that broke off, too. */
function caughtOnSight(checks: PlannedCheck[], conversations: Observation[][], { mask }: Redaction): Checked[] {
  return checks
    .filter((check) => check.blocksOnSight)
    .flatMap((check) => {
      const findings = conversations.map((turns) => check.evaluate({ turns, mask }));
      const finding = findings.find((one): one is Finding => 'status' in one && one.status === 'failed');
      return finding ? [{ check, finding }] : [];
    });
}

function statusOf(checked: Checked[], turns: Observation[], fault: Fault | undefined): CaseStatus {
  if (checked.some(({ finding }) => finding.status === 'failed')) return 'failed';
  if (fault?.kind === 'no_credit' || fault?.kind === 'cancelled') return 'not_run';
  if (fault || checked.some(({ finding }) => finding.status === 'error')) return 'error';
  if (!checked.some(({ check, finding }) => check.scores && finding.status === 'passed')) return 'unscored';
  return turns.every(isEmpty) ? 'failed' : 'passed';
}

/** An empty reply is quick, cheap and calls nothing forbidden, and is still no pass. */
const isEmpty = ({ actual_output, tools_called, retrieval_context }: Observation): boolean =>
  isBlank(actual_output) && !tools_called?.length && !retrieval_context?.length;

function reasonFor(status: CaseStatus, results: CheckResult[]): string | undefined {
  if (status === 'passed') return undefined;
  const relevant = results.filter((result) => result.status === (status === 'unscored' ? 'not_applicable' : status));
  if (relevant.length === 0 && status === 'failed') return 'expected an answer or a tool call, but the reply is empty';
  if (relevant.length === 0) return 'The case has no check. Add one, such as must_contain, expected_output or rubric.';
  return relevant.map(({ turn, reason }) => (turn === undefined ? reason : `Turn ${turn}: ${reason}`)).join(' · ');
}
