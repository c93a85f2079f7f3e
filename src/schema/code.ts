import { Fault } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { scalar } from './values.js';

export type Language = 'python' | 'node';

const REFERENCE = /^(?![/\\]|[a-z]:)([^\n:{}]+\.(?:py|[cm]?[jt]s))\s*:\s*([\p{ID_Start}_$][\p{ID_Continue}$]*)$/iu;

export const isFunctionReference = (text: string): boolean => REFERENCE.test(text);

/** The parts of a valid `FILE:FUNCTION`. */
export function parseReference(reference: string): { file: string; name: string; language: Language } {
  const [, file = '', name = ''] = REFERENCE.exec(reference) ?? [];
  return { file: file.replaceAll('\\', '/'), name, language: /\.py$/i.test(file) ? 'python' : 'node' };
}

export const functionReference = scalar({
  expected: 'FILE:FUNCTION, such as checks.py:row_exists, with a .py, .js or .ts file relative to the settings',
  written: { type: 'string', pattern: ':|\\$\\{' },
  standIn: 'unset.js:unset',
  read: (typed) => (isFunctionReference(typed.trim()) ? typed.trim() : undefined),
});

/** Gives what the function returned, null for nothing. A crash or a hang is thrown as a `Fault`. */
export type CallFunction = (reference: string, argument: JsonObject) => Promise<unknown>;

/** The fault for a function that returned something else than `expected`. */
export function refuseReturn(reference: string, value: unknown, expected: string): Fault {
  const message = `${reference} must return ${expected}${value === null ? ', but returned nothing' : ''}.`;
  return new Fault('bad_reply', message, { quote: value === null ? undefined : JSON.stringify(value) });
}
