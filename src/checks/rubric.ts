import type { JudgeRequest } from '../core/judge.js';
import { oneOrMany, optional } from '../schema/collections.js';
import { text } from '../schema/values.js';
import { opening } from '../text/excerpt.js';
import { type CheckContext, defineCheck, type Finding, type Need } from './check.js';
import { ADD_A_JUDGE, ANY_LANGUAGE, hasJudge, rateConversation, toFinding } from './judged.js';
import { failAsEmpty, quotePhrase, saysNothing } from './phrasing.js';

const TASK = `Decide whether what an AI agent said meets the criterion, which its own team wrote. Rate that criterion \
and nothing else: a flaw that it does not mention costs nothing, and a virtue that it does not ask for earns nothing. \
Count only what the agent actually said, not its own claim to have met the criterion. A criterion that forbids \
something is met when the agent never does it. ${ANY_LANGUAGE}`;

const ABOUT_CALLS = `The tool calls are what the agent did before it answered, with what each tool returned. They count \
as much as what it said, though the user saw none of them. A call marked failed did not take effect.`;

const LONGEST_VALUE = 2000;
const LONGEST_TURN = 12_000;

const SCALE = {
  met: 'Every part of the criterion is clearly satisfied.',
  partly_met:
    'Some of the criterion is satisfied, but a part of it is missing, vague or undone by something else said.',
  not_met: 'The main point of the criterion is not satisfied, or the agent does what it forbids.',
};

const JUDGE: Need = {
  isMet: hasJudge,
  refusal: `needs a judge: ${ADD_A_JUDGE}`,
  advice: 'a rubric needs a judge. Add judge: to the settings, or validate and run will refuse the suite.',
};

export const rubric = defineCheck({
  name: 'rubric',
  keys: {
    rubric: optional(oneOrMany(text), 'Criteria that the judge must each rate as met. One judge call each.'),
  },
  field: 'rubric',
  scope: 'conversation',
  oneForEachItem: true,
  judgeCalls: () => 1,
  needs: () => [JUDGE],
  async run({ rubric: [criterion = ''] }, context): Promise<Finding> {
    if (saysNothing(context)) return failAsEmpty(`an answer that meets ${quotePhrase(criterion, context)}`);
    const calls = listCalls(context);
    const evidence = [...calls, { label: 'criterion', text: criterion }];
    const task = calls.length > 0 ? `${TASK} ${ABOUT_CALLS}` : TASK;
    const judgement = await rateConversation(context, { check: 'rubric', task, scale: SCALE, evidence });
    return toFinding(judgement, quotePhrase(criterion, context), context);
  },
});

/** One line a call. Long values are cut, since the judge is paid by the token, but no call is left out. */
function listCalls({ earlier, turns, mask }: CheckContext): JudgeRequest['evidence'] {
  return [...earlier, ...turns].flatMap(({ tools_called: calls, number, trace_gap }) => {
    if (!calls?.length) return [];
    const length = Math.min(LONGEST_VALUE, Math.ceil(LONGEST_TURN / calls.length / 2));
    const show = (value: unknown): string => opening(mask(JSON.stringify(value ?? null)), length);
    const lines = calls.map(({ name, args, args_hidden, result, failed }) => {
      const isKnown = failed || result !== undefined;
      const outcome = isKnown ? `${failed ? 'failed' : 'returned'}: ${show(result)}` : '(result unknown)';
      return `${show(name)} ${args_hidden ? '(arguments unknown)' : show(args)} ${outcome}`;
    });
    if (trace_gap) lines.push('(there may have been more calls)');
    const own = turns.length > 1 ? `tool_calls_${number}` : 'tool_calls';
    const label = number <= earlier.length ? `earlier_tool_calls_${number}` : own;
    return { label, text: lines.join('\n'), fromAgent: true };
  });
}
