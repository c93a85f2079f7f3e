import { validateHeaderName, validateHeaderValue } from 'node:http';
import parseJsonPath from 'jsonpath-rfc9535/parser';
import * as z from 'zod/mini';
import { InvalidInput } from '../../core/errors.js';
import { type Keys, ownKeys } from '../../schema/collections.js';
import { type Reader, Refusal, scalar, textThat } from '../../schema/values.js';

const SIMPLE_PATH = /^\$(\.[A-Za-z_]\w*|\[(0|\*)\])*$/;

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

export const url = textThat((typed) => {
  const trimmed = typed.trim();
  if (/^https?:\/\/[^\s/]\S*$/i.test(trimmed) && URL.canParse(trimmed)) return trimmed;
  return new Refusal('must be a whole URL that starts with http:// or https:// and has no spaces.');
}, 'http://unset.invalid');

export const jsonPath = scalar({
  expected: "a JSONPath such as $.answer, $.choices[0].text or $['my-key']",
  written: { type: 'string', pattern: '^\\s*\\$' },
  standIn: '$',
  read(typed) {
    const path = typed.trim();
    return SIMPLE_PATH.test(path) || succeeds(() => parseJsonPath(path)) ? path : undefined;
  },
});

/** It goes into folder names, git trees, a comment's hidden marker and the name of a check run. */
export const agentName = scalar({
  expected: 'up to 64 letters and digits, with single spaces, dots, hyphens or underscores between them',
  written: { type: ['string', 'number'] },
  standIn: 'agent',
  read(typed) {
    const name = typed.trim();
    return name.length <= 64 && /^[\p{L}\p{N}]([ ._-]?[\p{L}\p{M}\p{N}])*$/u.test(name) ? name : undefined;
  },
});

/** Trimmed, because a secret that was pasted or piped in often ends in a line break. */
export const headerValue = textThat((typed) => {
  const value = typed.trim();
  if (/^(Bearer )?\$[A-Z]+_[A-Z\d_]+$/.test(value)) return new Refusal('reads a variable only with braces: ${NAME}.');
  if (succeeds(() => validateHeaderValue('name', value))) return value;
  return new Refusal('holds a line break or another character that an HTTP header cannot carry.');
});

export const headers: Reader<Record<string, string>> = z
  .pipe(
    ownKeys,
    z.transform((written: Keys, { issues }) => {
      const seen = new Set<string>();
      const entries = Object.entries(written).flatMap(([name, input]) => {
        if (input === null) return [];
        const { data = '', error } = headerValue.safeParse(input);
        const message = nameFault(name, seen) ?? error?.issues[0]?.message;
        if (message) issues.push({ code: 'custom', input, path: [name], message });
        seen.add(name.toLowerCase());
        return [[name, data] as const];
      });
      return Object.fromEntries(entries);
    }),
  )
  .check(z.meta({ additionalProperties: { type: ['string', 'number', 'boolean'] } }));

function nameFault(name: string, seen: Set<string>): string | undefined {
  if (!succeeds(() => validateHeaderName(name))) return 'is not a header name. Use letters, digits and hyphens.';
  return seen.has(name.toLowerCase()) ? 'is set twice, in two letter cases. Keep one.' : undefined;
}

/** Not an option parser, whose message would repeat an address that may hold a credential. */
export function parseUrlFlag(written: string): URL {
  if (/^\s*https?:\/\//i.test(written) && URL.canParse(written)) return new URL(written);
  throw new InvalidInput(
    '--url needs a whole address that starts with http:// or https://, such as http://localhost:3000.',
  );
}
