import { resolve } from 'node:path';
import { compileSchema } from '../../checks/json-schema.js';
import type { Expectations } from '../../checks/registry.js';
import { InvalidInput, type Problem } from '../../core/errors.js';
import { asObject } from '../../core/json.js';
import { Refusal } from '../../schema/values.js';
import { placeholdersIn } from '../../text/template.js';
import { shownPath } from '../../text/words.js';
import { asSchemaValue } from '../files/json-value.js';
import { parseDocuments } from '../files/parse.js';
import { readTextFile } from '../files/text-file.js';
import { plainValue } from '../files/tree.js';
import type { SettingsFile } from '../settings/settings.js';
import { type CaseDefinition, hash } from './identity.js';

/**
 * Puts each schema file's content in the place of its path, and returns what is wrong with any schema. The content
 * joins the fingerprint, so that an edit to the file is an edit to its cases.
 */
export async function loadSchemas(cases: CaseDefinition[], settings: SettingsFile, cwd: string): Promise<Problem[]> {
  const files = new Map<string, Expectations['json_schema']>();
  const problems = new Map<string, Problem>();

  async function load(place: Expectations, locate: (message: string) => Problem): Promise<void> {
    const written = place.json_schema;
    const name = typeof written === 'string' ? `json_schema ${written}` : 'json_schema';
    try {
      if (typeof written === 'string') {
        place.json_schema = files.get(written) ?? readSchemaFile(resolve(settings.folder, written), cwd);
        files.set(written, place.json_schema);
      }
      const fault = await findSchemaFault(place.json_schema);
      const awaitsFields = placeholdersIn(place.json_schema).some((one) => one.startsWith('fields.'));
      if (fault && !awaitsFields) throw new InvalidInput(fault);
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      const message = `${name} ${error.problems[0]?.file ? 'cannot be read: ' : ''}${error.message}`;
      // A schema that many cases share is reported at the first of them.
      const key = JSON.stringify(written);
      if (!problems.has(key)) problems.set(key, locate(message));
    }
  }

  for (const definition of cases) {
    const { file, line } = definition;
    for (const place of [definition, ...definition.turns].filter(({ json_schema }) => json_schema !== undefined)) {
      const isFile = typeof place.json_schema === 'string';
      await load(place, (message) => ({ file, line, message }));
      if (isFile) definition.fingerprint = hash([definition.fingerprint, place.json_schema]).slice(0, 16);
    }
  }
  for (const [index, check] of (settings.settings?.checks ?? []).entries()) {
    if (!('json_schema' in check)) continue;
    await load(check as Expectations, (message) => settings.problemAt(['checks', index, 'json_schema'], message));
  }
  return [...problems.values()];
}

export async function findSchemaFault(schema: unknown): Promise<string | undefined> {
  const compiled = await compileSchema(schema);
  return compiled instanceof Refusal ? compiled.message : undefined;
}

function readSchemaFile(path: string, cwd: string): Record<string, unknown> {
  const file = shownPath(path, cwd);
  const syntax = /\.ya?ml$/i.test(path) ? 'YAML' : 'JSON';
  const { documents, problems } = parseDocuments(readTextFile(path, file), { file, syntax });
  if (problems.length > 0) throw new InvalidInput(problems.slice(0, 1));
  const [tree] = documents;
  return asObject(tree && plainValue(tree, (scalar, at) => scalar.text && asSchemaValue(scalar.text, scalar, at)));
}
