import type * as z from 'zod/mini';
import { functionReference, isFunctionReference } from '../../schema/code.js';
import { type KeyFault, type Keys, oneOrMany, optional, section } from '../../schema/collections.js';
import { duration, Refusal, textThat, trimmedText } from '../../schema/values.js';
import { SIGN_IN_KEYS } from './connection.js';
import { url } from './values.js';

export const codeSection = section({
  timeout: optional(duration({ least: 1 }), 'How long a check, setup or teardown may take. By default agent.timeout.'),
  python: optional(oneOrMany(trimmedText), 'The program that runs Python, or a list with its arguments.'),
  node: optional(oneOrMany(trimmedText), 'The program that runs JavaScript, or a list with its arguments.'),
});

/** For the settings and for a case. */
export const hookKeys = {
  setup: optional(functionReference, 'FILE:FUNCTION to run before every attempt. It may return more fields.'),
  teardown: optional(functionReference, 'FILE:FUNCTION to run after every attempt, however that ended.'),
};

/** Stands for `agent.url` beside `agent.run`. Nothing is ever sent there. */
export const NO_ADDRESS = 'http://agent-run.invalid';

/** A source file alone, or with something after a colon. It would fail obscurely as a command. */
const NEARLY_A_FUNCTION = /^([^\s/]+\.(py|[cm]?[jt]s)|\S+\.(py|[cm]?[jt]s):\S*)$/i;

export const runTarget = textThat((typed) => {
  const target = typed.trim();
  if (isFunctionReference(target) || !NEARLY_A_FUNCTION.test(target)) return target;
  return new Refusal(
    'must be FILE:FUNCTION with a path relative to the settings, or a command such as python3 agent.py.',
  );
});

export const readyAddress = textThat((typed) => {
  const address = typed.trim();
  if (/^\/(?![/\\])\S*$/.test(address) || url.safeParse(address).success) return address;
  return new Refusal('must be a path such as /health, or a whole URL.');
}, '/');

/** Faults between the keys of `agent` that say where it is. */
export function findAddressFaults(keys: Keys, protocol: string): KeyFault[] {
  const refuse = (key: string, why: string): KeyFault[] =>
    key in keys ? [{ path: [key], message: `agent.${key} ${why}` }] : [];
  if ('run' in keys) {
    return [
      ...['url', 'start', 'ready', 'headers', ...SIGN_IN_KEYS].flatMap((key) =>
        refuse(key, 'is for a server, and agent.run has none. Keep one of the two.'),
      ),
      ...(protocol === 'http' ? [] : refuse('protocol', 'must be http beside agent.run. Remove it.')),
    ];
  }
  const message = 'agent.url is missing. Add it, or name a function or a command in agent.run.';
  return [
    ...('url' in keys ? [] : [{ message }]),
    ...('start' in keys ? [] : refuse('ready', 'goes with agent.start. Add that, or remove this.')),
  ];
}

export type CodeSettings = z.output<typeof codeSection>;
