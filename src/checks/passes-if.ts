import type { Turn } from '../core/attempt.js';
import { joinReports } from '../core/attempt.js';
import { Fault } from '../core/errors.js';
import { isObject } from '../core/json.js';
import { functionReference, refuseReturn } from '../schema/code.js';
import { oneOrMany, optional } from '../schema/collections.js';
import { defineCheck, type Finding } from './check.js';

const LONGEST_REASON = 1000;

export const passesIf = defineCheck({
  name: 'passes_if',
  keys: {
    passes_if: optional(oneOrMany(functionReference), 'Your own checks, each as FILE:FUNCTION, that must return true.'),
  },
  field: 'passes_if',
  scope: 'conversation',
  oneForEachItem: true,
  calls: ({ passes_if: [reference = ''] }) => reference,
  async run({ passes_if: [reference = ''] }, { turns, earlier, last, mask, code }): Promise<Finding> {
    if (!code) throw new Error('passes_if was run outside an attempt.');
    // A part of a list would pass for the whole.
    const isPartial = turns.some((turn) => turn.trace_gap);
    const calling = code.call(reference, {
      input: last.input,
      actual_output: last.actual_output,
      turns: [...earlier, ...turns].map(describeTurn),
      tools_called: isPartial ? null : joinReports(turns.map(({ tools_called }) => tools_called)),
      retrieval_context: joinReports(turns.map(({ retrieval_context }) => retrieval_context)),
      reply: last.response?.body ?? null,
      fields: code.fields,
      conversation_id: code.conversationId,
    });
    const returned = await calling.catch((fault: unknown) => {
      const reason = fault instanceof Fault ? fault.details.asserted : undefined;
      return reason === undefined ? Promise.reject(fault) : { passed: false, reason };
    });
    const { passed, reason } = isObject(returned) ? returned : { passed: returned, reason: null };
    if (typeof passed !== 'boolean' || typeof (reason ?? '') !== 'string') {
      throw refuseReturn(reference, returned, 'true, false, or { passed, reason } with a text as the reason');
    }
    return {
      status: passed ? 'passed' : 'failed',
      reason: `${reference} ${passed ? 'passed' : 'failed'}`,
      // The team's reason may repeat the answer, so it is a quote.
      quote: [...mask(String(reason ?? ''))].slice(0, LONGEST_REASON).join(''),
    };
  },
});

const describeTurn = ({ input, actual_output, tools_called, retrieval_context, trace_gap }: Turn): object => ({
  input,
  actual_output,
  tools_called: trace_gap ? null : tools_called,
  retrieval_context,
});
