import type { Setup } from '../../checks/check.js';
import type { Assertion, Case } from '../../core/case.js';
import { Fault } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { lookUp, placeholdersIn } from '../../text/template.js';
import type { Settings, SettingsFile } from '../settings/settings.js';
import type { CaseDefinition } from './identity.js';
import { isFieldName } from './placeholders.js';
import { type ResolvedSuite, resolveCases } from './resolve.js';

/**
 * Resolves cases that may have a `setup`. Nobody knows beforehand which fields that returns, so such a case is resolved
 * twice: now as if it had every field that is used, and for each attempt with the real ones.
 */
export function resolveSuite(
  definitions: CaseDefinition[],
  setup: Setup<Settings>,
  problemAt: SettingsFile['problemAt'],
): ResolvedSuite {
  const { settings } = setup;
  const usedBySettings = placeholdersIn([settings.agent, settings.checks]);
  const plans = definitions.map((definition) => {
    const hooks = [settings, definition]
      .map(({ setup, teardown }) => ({ setup, teardown }))
      .filter(({ setup, teardown }) => setup ?? teardown);
    const used = hooks.some(({ setup }) => setup) ? [...usedBySettings, ...placeholdersIn(definition)] : [];
    return { definition, hooks, used: used.filter(isFieldName) };
  });

  const suite = resolveCases(
    plans.map(({ definition, used }) => addStandIns(definition, used)),
    setup,
    problemAt,
  );
  for (const [index, { definition, hooks, used }] of plans.entries()) {
    const usesId = placeholdersIn([definition.turns, definition.prior_messages]).includes('conversation_id');
    if (hooks.length === 0 && !usesId) continue;
    const planned = suite.cases[index] as Case;
    const { fields } = definition;
    const awaitsSetup =
      usesId ||
      placeholdersIn([definition, settings.checks]).some(
        (name) => isFieldName(name) && lookUp(name, definition) === undefined,
      );
    Object.assign(planned, { hooks, fields }, (used.length > 0 || usesId) && { template: definition, awaitsSetup });
  }
  return suite;
}

/** The case as one attempt asks it, with the fields that its `setup` gave. Throws a `Fault` if one is missing. */
export function fillCase(planned: Case, fields: JsonObject, conversation_id: string, setup: Setup<Settings>): Case {
  if (!planned.template) return { ...planned, fields };
  const definition = { ...(planned.template as CaseDefinition), fields, conversation_id };
  const { cases, problems } = resolveCases([definition], setup, (_, message) => ({ message }));
  if (problems[0]) throw new Fault('bad_reply', `After setup, ${problems[0].message}`);
  const filled = cases[0] as Case;
  const earlier = planned.assertions.filter(({ isHeld, isReplaced }) => isHeld || isReplaced);
  const assertions = [...filled.assertions, ...listDropped(planned, filled), ...earlier];
  const distinct = new Map(assertions.map((assertion) => [assertion.id, assertion]));
  return { ...filled, hooks: planned.hooks, assertions: [...distinct.values()] };
}

/** A team's check that lacks a field does not apply. It is still listed, since `validate` has promised it. */
function listDropped(planned: Case, filled: Case): Assertion[] {
  const idle = 'neither the case nor its setup has a field that this check refers to';
  return planned.assertions
    .filter(({ name }) => !filled.assertions.some((assertion) => assertion.name === name))
    .map((assertion) => ({ ...assertion, applies: false, idle }));
}

/** Each missing field stands for itself, as its placeholder. */
function addStandIns(definition: CaseDefinition, used: string[]): CaseDefinition {
  const missing = used.filter((name) => lookUp(name, definition) === undefined);
  if (missing.length === 0) return definition;
  const standIns = missing.map((name) => [name.slice('fields.'.length), `{{${name}}}`]);
  return { ...definition, fields: { ...definition.fields, ...Object.fromEntries(standIns) } };
}
