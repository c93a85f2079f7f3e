import type { Turn } from '../core/attempt.js';
import type { Assertion } from '../core/case.js';
import type { JudgeExample } from '../core/judge.js';
import type { Keys } from '../schema/collections.js';
import type { Mask } from '../text/secrets.js';
import { resolveAssertions, runAssertion } from './assertion.js';
import type { Check, CheckServices, Setup } from './check.js';
import { correctness } from './correctness.js';
import { faithfulness } from './faithfulness.js';
import type { LabelledAnswer, UnlabelledAnswer } from './labelled-answer.js';
import { role } from './role.js';
import { rubric } from './rubric.js';

/** The checks that judge an answer's text, which is all that a labelled row holds. */
export const LABELLED_CHECKS = [rubric, correctness, faithfulness, role] as unknown as readonly Check[];

/** A row as the gate would meet it: a conversation, and one check on it. */
export interface LabelledConversation {
  check: string;
  turns: Turn[];
  /** Several for a rubric with several criteria. */
  assertions: Assertion[];
}

export function toConversation(row: UnlabelledAnswer, setup: Setup): LabelledConversation {
  const check = LABELLED_CHECKS.find(({ field }) => field in row) as Check;
  const turns = [...(row.earlier ?? []), row].map(
    ({ input, answer }): Turn => ({
      ...{ input, actual_output: answer, tools_called: null, retrieval_context: null },
      ...{ latency_ms: 0, cost: null },
    }),
  );
  const expected = { [check.field]: (row as Keys)[check.field] };
  const assertions = resolveAssertions([{ check, name: check.name, expected }], turns.length, setup);
  return { check: check.name, turns, assertions };
}

/** Has the row's own check lay out the evidence, so that an example looks just like an answer to rate. */
export async function describeExample(row: LabelledAnswer, setup: Setup, mask: Mask): Promise<JudgeExample> {
  const { check, turns, assertions } = toConversation(row, setup);
  const evidence = new Map<string, JudgeExample['evidence'][number]>();
  const judge: CheckServices['judge'] = async (request) => {
    for (const { label, text } of request.evidence) evidence.set(`${label} ${text}`, { label, text: mask(text) });
    return { rating: row.label, reason: '' };
  };
  for (const assertion of assertions) await runAssertion(assertion, turns, setup, { mask, judge });
  return { check, evidence: [...evidence.values()], rating: row.label, reason: row.reason && mask(row.reason) };
}
