import { catches, isFree, spoil } from '../checks/spoiling.js';
import { listCalledTools } from '../core/attempt.js';
import { onlyForbids } from '../core/case.js';
import type { Gate } from '../gate/gate.js';
import type { Decision } from '../gate/types.js';
import { nameCase } from '../report/case-facts.js';
import { counted } from '../text/words.js';
import { listUncheckedTools } from './lint.js';
import { createSetup, type Project } from './project.js';

const MOST_NAMED = 3;

const listSome = (names: string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ', …' : '');

/** One sentence for a preview that adds a case which a refusal would pass, or calls a new tool that no case checks. */
export async function findWeakSpots(decision: Decision, gate: Gate, { settings }: Project): Promise<string[]> {
  if (gate.kind !== 'preview' || !gate.comparison.baseline) return [];
  const cases = new Map(gate.cases.map((testCase) => [testCase.id, testCase]));
  const weak: string[] = [];
  for (const result of decision.cases) {
    const testCase = cases.get(result.id);
    if (result.change !== 'new' || result.status !== 'passed' || !testCase) continue;
    if (onlyForbids(testCase) || testCase.awaitsSetup || !testCase.assertions.every(isFree)) continue;
    // The stored answer may be hidden, and a refusal does not need it.
    const turns = result.shown.turns.map((turn) => ({ ...turn, actual_output: turn.actual_output || '…' }));
    const refused = spoil('refusal', turns, { isIgnored: () => false });
    if (refused && !(await catches(testCase.assertions, refused, createSetup(settings)))) weak.push(nameCase(result));
  }
  const before = new Set(listCalledTools([...gate.comparison.answers.values()].flat()));
  const called = listCalledTools(decision.cases.flatMap(({ shown }) => shown.turns)).filter(
    (name) => !before.has(name),
  );
  const tools =
    gate.whole_suite && !gate.comparison.baseline.answers_hidden
      ? listUncheckedTools(called, gate.cases, settings)
      : [];
  const parts = [
    weak.length > 0 && `a refusal would pass ${counted(weak.length, 'new case')} (${listSome(weak)})`,
    tools.length > 0 && `no case checks ${tools.length === 1 ? 'the new tool' : 'the new tools'} ${listSome(tools)}`,
  ].filter(Boolean);
  return parts.length > 0 ? [`In this suite, ${parts.join(', and ')}. agent-gate coverage says more.`] : [];
}
