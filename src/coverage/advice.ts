import type { SpoilKind } from '../checks/spoiling.js';
import { getLastAnswer, type Turn } from '../core/attempt.js';
import { asObject } from '../core/json.js';
import type { SuiteFinding } from '../engine/lint.js';
import { clip } from '../report/plain.js';
import { type Fact, listFacts, listWords } from '../text/facts.js';
import type { CaseTrials } from './trials.js';

export const SPOIL_NAMES: Record<SpoilKind, string> = {
  refusal: 'a refusal',
  other_answer: "another case's answer",
  echo: 'the question echoed',
  half: 'half the answer',
  number: 'a changed number',
  date: 'a changed date',
  name: 'a changed name',
  negation: 'a negation',
  tool_dropped: 'a dropped tool call',
  tool_doubled: 'a doubled tool call',
  tool_argument: 'a wrong argument',
  chunk_lost: 'a lost chunk',
};

/** Suggests a phrase of the passing answer that is not in the question: a fact of these kinds, or any telling word. */
const requireFact =
  (...kinds: Fact['kind'][]) =>
  (turns: Turn[]): string => {
    const asked = turns.map(({ input }) => input.toLowerCase()).join('\n');
    const answer = getLastAnswer(turns);
    const facts = listFacts(answer).filter(({ kind }) => kinds.length === 0 || kinds.includes(kind));
    const longest = kinds.length > 0 ? [] : listWords(answer).sort((a, b) => b.length - a.length);
    const phrase = [...facts.map(({ text }) => text), ...longest].find((text) => !asked.includes(text.toLowerCase()));
    return phrase ? `must_contain: ${JSON.stringify(phrase)}` : 'a rubric';
  };

function requireCalls(turns: Turn[]): string {
  const calls = turns.flatMap(({ tools_called }) => tools_called ?? []);
  const written = calls.map(({ name, args }) => (Object.keys(asObject(args)).length > 0 ? { name, args } : name));
  return `expected_tools: ${clip(JSON.stringify(written), 200)}`;
}

/**
 * A case that lets one of these through is weak. The other ways count in the strength and make no finding, since a
 * phrase that is well chosen still misses them: they take a judge, or do not matter to every case.
 */
const REMEDIES: Partial<Record<SpoilKind, (turns: Turn[]) => string>> = {
  refusal: requireFact(),
  other_answer: requireFact(),
  echo: requireFact(),
  number: requireFact('amount', 'period', 'number'),
  tool_dropped: requireCalls,
  tool_argument: requireCalls,
};

export function describeWeakCase({ testCase, turns, trials }: CaseTrials): SuiteFinding[] {
  const survived = trials.flatMap(({ kind, outcome }) => (outcome === 'survived' ? kind : []));
  const remedies = [...new Set(survived.flatMap((kind) => REMEDIES[kind]?.(turns) ?? []))];
  if (remedies.length === 0) return [];
  const text = `It still passes with ${survived.map((kind) => SPOIL_NAMES[kind]).join(', ')}. Try ${remedies.join(' and ')}.`;
  return [{ kind: 'weak_case', case: testCase.id, text }];
}
