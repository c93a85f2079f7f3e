import { hash } from '../config/cases/identity.js';
import type { GateSettings } from '../config/settings/gate.js';
import { type Assertion, type Case, isScorable, type StoredCase } from '../core/case.js';
import type { Rules } from '../core/rules.js';
import type { CaseState } from '../core/state.js';
import { findLoosenings } from '../gate/loosenings.js';
import type { History } from '../history/history.js';
import { rename } from '../history/renames.js';
import { createMask, MASKED, type Mask, maskDeep } from '../text/secrets.js';
import type { LoadedComparison } from './comparison.js';
import type { Project } from './project.js';
import { listRules, restoreRule } from './rules.js';
import { canAsk, canRun, describeSuite } from './suite.js';

// A pull request is held once more to the cases, checks and rules that it takes away. A check that it edits is meant to
// change, so the old one is run only to show what the edit lets through.

export interface Held {
  /** With what is held put back. */
  project: Project;
  /** Ids of the cases that lose something which cannot be run. */
  unrunnable: string[];
}

interface Holding {
  project: Project;
  mask: Mask;
  /** False for a release, which only shows replaced checks. */
  isPreview: boolean;
  /** `gate.forbidden_tools` has lost a name. */
  bansFewerTools: boolean;
}

export async function holdToRelease(
  project: Project,
  { latest, states }: LoadedComparison,
  { history, isPreview }: { history: History; isPreview: boolean },
): Promise<Held> {
  if (!latest || !project.wholeSuite || latest.files?.suite?.key === describeSuite(project).key)
    return { project, unrunnable: [] };
  const mask = createMask(project.settingsFile.secrets);
  const loosened = isPreview ? findLoosenings(latest.enforced, maskDeep(listRules(project), mask)) : [];
  const bansFewerTools = loosened.some(({ rule }) => rule === 'gate.forbidden_tools');
  const holding = { project, mask, isPreview, bansFewerTools };

  const suite = await history.loadSuite(latest);
  const stored = new Map(rename(suite ?? [], project.cases).map((one) => [one.id, one]));
  const cases = new Map(project.cases.map((testCase) => [testCase.id, testCase]));
  const unrunnable: string[] = [];
  for (const [id, state] of Object.entries(states)) {
    const [now, before] = [cases.get(id), stored.get(id)];
    // A blocked release that removed a case leaves its state behind, and this change is not what took it away.
    if (suite && !before && !now) continue;
    if ((now ?? before)?.known_failure !== undefined || listGuarded(state).length === 0) continue;
    const held = before ? holdCase(now, before, holding) : isPreview && losesChecks(now, state) ? undefined : now;
    if (held) cases.set(id, held);
    else if (isPreview) unrunnable.push(id);
  }
  const gate = loosened.reduce(
    (settings: GateSettings, { rule }) => restoreRule(settings, rule, latest.enforced as Rules),
    project.settings.gate,
  );
  return { project: { ...project, cases: [...cases.values()], settings: { ...project.settings, gate } }, unrunnable };
}

/** Ids of the assertions that usually pass. A case without any has nothing to lose. */
const listGuarded = ({ checks }: CaseState): string[] =>
  Object.entries(checks).flatMap(([id, [passes, failures]]) => (passes >= failures ? id : []));

/** For a case that the release did not store. */
function losesChecks(now: Case | undefined, state: CaseState): boolean {
  const ids = now?.assertions.flatMap(({ id, applies }) => (applies ? id : [])) ?? [];
  return listGuarded(state).some((id) => !ids.includes(id)) && ids.every((id) => Object.hasOwn(state.checks, id));
}

/** Undefined when what the case loses cannot be run. */
function holdCase(now: Case | undefined, before: StoredCase, holding: Holding): Case | undefined {
  const { project, mask, isPreview, bansFewerTools } = holding;
  if (!now || !isScorable(now)) {
    if (!isPreview || !isScorable(before)) return now;
    if (!canAsk(before, project)) return undefined;
    const assertions = before.assertions.map((assertion) => ({ ...assertion, isHeld: true }));
    return now ? { ...before, assertions, file: now.file, line: now.line } : { ...before, isHeld: true };
  }
  const toKey = ({ name, turn, expected }: Assertion): string => hash([name, turn ?? 0, maskDeep(expected, mask)]);
  const listOwn = (one: Case, other: Case): Assertion[] => {
    const shared = new Set(other.assertions.filter(({ applies }) => applies).map(toKey));
    return one.assertions.filter((assertion) => assertion.applies && !shared.has(toKey(assertion)));
  };
  const [gone, added] = [listOwn(before, now), listOwn(now, before)];
  const asksTheSame = hash(now.inputs.map(mask)) === hash(before.inputs);
  const isEdit = ({ name, check, blocksOnSight }: Assertion): boolean =>
    !(blocksOnSight && bansFewerTools) &&
    (added.some((one) => one.name === name) ||
      (name === check && (!asksTheSame || added.some(({ scores }) => scores))));
  const isRunnable = (assertion: Assertion): boolean =>
    canRun(assertion, project) &&
    !before.awaitsSetup &&
    !(before.isMasked && JSON.stringify(assertion.expected).includes(MASKED));

  const taken = isPreview ? gone.filter((assertion) => !isEdit(assertion)) : [];
  if (!taken.every(isRunnable)) return undefined;
  // A release would pay the judge for each attempt of the warm-up.
  const replaced = gone.filter(
    (one) => asksTheSame && isEdit(one) && isRunnable(one) && (isPreview || one.judgeCalls === 0),
  );
  const kept = now.assertions.filter(({ id, applies }) => applies || !taken.some((one) => one.id === id));
  const findFreeId = (id: string): string => (kept.some((one) => one.id === id) ? `${id} (held)` : id);
  return {
    ...now,
    critical: now.critical || (isPreview && before.critical),
    assertions: [
      ...kept,
      ...taken.map((one) => ({ ...one, id: findFreeId(one.id), isHeld: true })),
      ...replaced.map((one) => ({
        ...one,
        id: `${one.id} (replaced)`,
        isReplaced: true,
        scores: false,
        blocksOnSight: false,
      })),
    ],
  };
}
