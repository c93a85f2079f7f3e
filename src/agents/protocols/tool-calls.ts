import type { ToolCall } from '../../model/attempt.js';
import { isObject, parseJson } from '../../model/json.js';

/** Arguments sent as JSON text are parsed; none at all are `{}`; other text stays text. */
export function readArguments(value: unknown): unknown {
  if (value === undefined || value === null || value === '') return {};
  return typeof value === 'string' ? (parseJson(value) ?? value) : value;
}

const NAME_KEYS = ['name', 'toolName', 'tool_name', 'tool'];
const ARGUMENT_KEYS = ['args', 'arguments', 'input', 'toolInput', 'tool_input', 'tool_args', 'parameters', 'params'];
const WRAPPER_KEYS = ['function', 'custom', 'functionCall', 'function_call', 'toolUse', 'payload', 'action'];

/** Reads a call in any of the usual shapes. */
function knownCall(value: unknown): ToolCall | undefined {
  if (typeof value === 'string') return /^[^\s[{][^\n]*$/.test(value) ? { name: value, args: {} } : undefined;
  if (!isObject(value)) return undefined;
  const name = NAME_KEYS.map((key) => value[key]).find((name) => typeof name === 'string' && name !== '');
  if (typeof name === 'string')
    return { name, args: readArguments(ARGUMENT_KEYS.map((key) => value[key]).find((args) => args !== undefined)) };
  return knownCall(WRAPPER_KEYS.map((key) => value[key]).find(isObject));
}

/** A call of no known shape has no name, which makes its reply an error, and keeps all of itself to be quoted. */
export const toolCallIn = (value: unknown): ToolCall => knownCall(value) ?? { name: '', args: value };

const RESULT_KEYS = ['result', 'output', 'observation'];

/** The result that some agents put beside a call's name and arguments. */
export const resultIn = (call: unknown): unknown =>
  isObject(call) ? RESULT_KEYS.map((key) => call[key]).find((result) => result !== undefined) : undefined;

/** Sent back for a tool that the model asked its caller to run: the APIs refuse a next turn without a result. */
export const NOT_RUN = 'The tool was not run.';
