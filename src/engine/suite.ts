import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { findUnmetNeeds, getCheck } from '../checks/assertion.js';
import { hash } from '../config/cases/identity.js';
import { findSimulator } from '../config/settings/models.js';
import { type Assertion, type Case, listFunctions, type StoredCase } from '../core/case.js';
import type { NewRun } from '../history/history.js';
import { parseReference } from '../schema/code.js';
import { createMask, maskDeep } from '../text/secrets.js';
import { createSetup, type Project } from './project.js';
import { listRules } from './rules.js';

// A release stores its cases, so that a monitoring run can ask them, and a pull request be held to those it takes away.

export function describeSuite(project: Project): NonNullable<NewRun['suite']> {
  const { cases, settingsFile } = project;
  const identities = cases.map((one) => [
    one.id,
    one.fingerprint,
    one.code,
    one.known_failure,
    one.critical,
    one.repeat,
    one.tags,
  ]);
  return {
    key: hash([JSON.stringify(identities), listRules(project)]).slice(0, 16),
    listCases() {
      const mask = createMask(settingsFile.secrets);
      return cases.map((testCase): StoredCase => {
        let isMasked = false;
        const masked = maskDeep(testCase, (text) => {
          const shown = mask(text);
          isMasked ||= shown !== text;
          return shown;
        });
        return isMasked ? { ...masked, isMasked } : testCase;
      });
    },
  };
}

function hasFunction(reference: string, { settingsFile }: Project): boolean {
  const { file, name } = parseReference(reference);
  try {
    return readFileSync(resolve(settingsFile.folder, file), 'utf8').includes(name);
  } catch {
    return false;
  }
}

/** Whether today's settings and code can still run a stored assertion. */
export function canRun(assertion: Assertion, project: Project): boolean {
  const needs = findUnmetNeeds(getCheck(assertion), assertion.expected, createSetup(project.settings));
  const { calls, judgeCalls } = assertion;
  return (
    needs.every(({ refusal, idle }) => !refusal && !idle) &&
    (judgeCalls === 0 || project.settings.judge !== undefined) &&
    (calls === undefined || hasFunction(calls, project))
  );
}

/** Whether today's settings and code can still run a stored case. */
export function canAsk(stored: StoredCase, project: Project): stored is Case {
  return (
    !stored.isMasked &&
    stored.assertions.every((assertion) => !assertion.applies || canRun(assertion, project)) &&
    listFunctions(stored).every((reference) => hasFunction(reference, project)) &&
    (!stored.simulated_user || findSimulator(project.settings) !== undefined)
  );
}
