import * as z from 'zod';
import type { Environment } from '../config/settings/settings.js';
import { DEFAULT_CONFIG } from '../config/settings/settings.js';
import type { Problem } from '../core/errors.js';

const flag = z.stringbool({ truthy: ['true'], falsy: ['false'], error: 'true or false' });
const globs = z
  .string()
  .transform((text) => text.split(/[,\n]/).flatMap((glob) => glob.trim() || []))
  .refine((list) => list.length > 0, 'names or globs, separated by commas');

const INPUTS = {
  config: z.string().default(DEFAULT_CONFIG),
  'agent-version': z.string().optional(),
  url: z.url({ protocol: /^https?$/, error: 'an address that starts with https:// or http://' }).optional(),
  'github-token': z.string().optional(),
  preview: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['auto', 'true', 'false'], 'auto, true or false'))
    .default('auto'),
  environments: globs.default(['*']),
  'release-environments': globs.default(['auto']),
  projects: globs.default(['*']),
  accept: z.string().optional(),
  budget: z
    .string()
    .regex(/^(\d+\.?\d*|\.\d+)$/, 'a plain number, such as 200 or 0.5')
    .transform(Number)
    .optional(),
  history: z.string().default('git'),
  comment: flag.default(true),
  check: flag.default(true),
  'allow-forks': flag.default(false),
  'estimate-only': flag.default(false),
};

export type Inputs = { [Name in keyof typeof INPUTS]: z.output<(typeof INPUTS)[Name]> };

/** A faulty input takes its default, so that the problem can still be published. */
export function readInputs(env: Environment): { inputs: Inputs; problems: Problem[] } {
  const problems: Problem[] = [];
  const entries = Object.entries(INPUTS).map(([name, schema]) => {
    const parsed = schema.safeParse(env[`INPUT_${name.toUpperCase()}`]?.trim() || undefined);
    if (parsed.success) return [name, parsed.data];
    // The value is not quoted: it may come from a secret, and only the log is masked by the runner.
    problems.push({ message: `The workflow's input "${name}" must be ${parsed.error.issues[0]?.message}.` });
    return [name, schema.parse(undefined)];
  });
  return { inputs: Object.fromEntries(entries), problems };
}
