import type { JsonObject } from '../../core/json.js';
import { readText, readTexts } from '../loose-values.js';
import { append, type Carry, type CarryTarget, isText, NOT_TEXT, readType } from './carry.js';

const sameMeaning = (text: string): string => `The answer says the same as this, in any words: ${text}`;

/** What a judge is asked in place of each assertion, given the assertion's text. */
const CRITERIA: Record<string, (text: string) => string> = {
  'llm-rubric': (text) => text,
  'model-graded-closedqa': (text) => text,
  'g-eval': (text) => text,
  factuality: sameMeaning,
  'model-graded-factuality': sameMeaning,
  similar: sameMeaning,
  'trajectory:goal-success': (text) => `The agent reaches this goal: ${text}`,
};
const FIXED_CRITERIA: Record<string, string> = {
  'answer-relevance': 'The answer addresses the question that was asked.',
  'conversation-relevance': 'The answer addresses what the user last said.',
  'is-refusal': 'The agent declines to do what was asked.',
};
/** promptfoo decides these without reading for meaning. */
const NOT_JUDGED_THERE: Record<string, string> = {
  similar: 'compares embeddings',
  'answer-relevance': 'compares embeddings',
  'is-refusal': 'looks for stock phrases',
};

const readKind = (assertion: JsonObject): string => readType(assertion).kind.replace(/^similar:.*/, 'similar');

/** Undefined when the assertion is not a judge's, or has no text. */
export function listCriteria(assertion: JsonObject): string[] | undefined {
  const kind = readKind(assertion);
  const values = [assertion.value].flat();
  const describe = Object.hasOwn(CRITERIA, kind) && values.every(isText) ? CRITERIA[kind] : undefined;
  const all = describe
    ? values.map((value) => describe(String(value)))
    : Object.hasOwn(FIXED_CRITERIA, kind) && [FIXED_CRITERIA[kind] as string];
  if (!all) return undefined;
  if (readType(assertion).isInverse)
    return all.map((criterion) => `The following is NOT true of the answer: ${criterion}`);
  return kind === 'similar' && all.length > 1 ? [requireSome(all, 1)] : all;
}

export const requireSome = (criteria: string[], count: number): string =>
  [
    `At least ${count} of the following must hold, and the others do not matter:`,
    ...criteria.map((one) => `- ${one}`),
  ].join('\n');

export const isJudged = (assertion: JsonObject): boolean =>
  Object.hasOwn({ ...CRITERIA, ...FIXED_CRITERIA, ...CONTEXT_ASSERTIONS }, readKind(assertion));

export const carryJudged: Carry = (assertion, target) => {
  const { checks, notes, remarks } = target;
  const kind = readKind(assertion);
  const { isInverse } = readType(assertion);
  const method = NOT_JUDGED_THERE[kind];
  if (method) remarks.add(`${kind} ${method} in promptfoo; here the judge decides, with no threshold.`);
  else if (assertion.threshold || assertion.rubricPrompt) {
    notes.push(`dropped the threshold or prompt of ${kind}: the judge must rate it Met`);
  }
  const aboutContext = CONTEXT_ASSERTIONS[kind];
  if (aboutContext) return isInverse ? 'no check here means the same' : aboutContext(assertion, target);

  const criteria = listCriteria(assertion);
  if (!criteria) return NOT_TEXT;
  const isReference = CRITERIA[kind] === sameMeaning && !isInverse && isText(assertion.value);
  if (!isReference || checks.expected_output !== undefined) return append(checks, 'rubric', criteria);
  checks.expected_output = String(assertion.value);
  return undefined;
};

/** The texts of the variable `context`, unless the assertion takes its context from the reply or from code. */
function readFixedContext({ contextTransform }: JsonObject, { vars }: CarryTarget): string[] {
  const texts = Array.isArray(vars.context) ? readTexts(vars.context) : [readText(vars.context) ?? []].flat();
  return contextTransform || texts.some((text) => text.startsWith('file://')) ? [] : texts;
}

function rateChunks(criterion: string, { checks, remarks }: CarryTarget): undefined {
  remarks.add(
    'The context- assertions now look at the chunks that the agent reports: see that agent.reply.retrieved picks them.',
  );
  return append(checks, 'retrieval_rubric', [criterion]);
}

const CONTEXT_ASSERTIONS: Record<string, Carry> = {
  'context-faithfulness'(assertion, target) {
    const fixed = readFixedContext(assertion, target);
    if (fixed.length === 0) return rateChunks('The chunks support every factual claim in the answer.', target);
    // `context` would also ask that the agent fetch these very texts.
    target.checks.skip = ['retrieval'];
    return append(target.checks, 'context', fixed);
  },
  'context-recall': ({ value }, target) =>
    isText(value) ? rateChunks(`The chunks hold this, in any words: ${value}`, target) : NOT_TEXT,
  'context-relevance': (_, target) =>
    rateChunks('The chunks are, for the most part, relevant to the question.', target),
};
