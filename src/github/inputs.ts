import { DEFAULT_CONFIG, type Environment } from '../config/settings/settings.js';
import type { Problem } from '../core/errors.js';

interface Input<Value> {
  /** Undefined for text that is not `expected`. */
  read(text: string): Value | undefined;
  expected: string;
  fallback: Value;
}

const text = <Fallback extends string | undefined>(fallback: Fallback): Input<string | Fallback> => ({
  read: (typed) => typed,
  expected: 'text',
  fallback,
});

const flag = <Fallback extends boolean | 'auto'>(fallback: Fallback): Input<boolean | Fallback> => ({
  read: (typed) => [true, false, fallback].find((value) => `${value}` === typed.toLowerCase()),
  expected: fallback === 'auto' ? 'auto, true or false' : 'true or false',
  fallback,
});

const globs = (fallback: string): Input<string[]> => ({
  read: (typed) => (/[^\s,]/.test(typed) ? typed.split(/[,\n]/).flatMap((glob) => glob.trim() || []) : undefined),
  expected: 'names or globs, separated by commas',
  fallback: [fallback],
});

const address: Input<string | undefined> = {
  read: (typed) => (/^https?:\/\//i.test(typed) && URL.canParse(typed) ? typed : undefined),
  expected: 'an address that starts with https:// or http://',
  fallback: undefined,
};

const amount: Input<number | undefined> = {
  read: (typed) => (/^(\d+(\.\d*)?|\.\d+)$/.test(typed) ? Number(typed) : undefined),
  expected: 'a plain number, such as 200 or 0.5',
  fallback: undefined,
};

const INPUTS = {
  config: text(DEFAULT_CONFIG),
  'agent-version': text(undefined),
  url: address,
  'github-token': text(undefined),
  preview: flag('auto'),
  monitor: flag('auto'),
  environments: globs('*'),
  'release-environments': globs('auto'),
  projects: globs('*'),
  accept: text(undefined),
  budget: amount,
  history: text('git'),
  comment: flag(true),
  check: flag(true),
  upload: flag(true),
  'allow-forks': flag(false),
  'estimate-only': flag(false),
};

export type Inputs = { [Name in keyof typeof INPUTS]: (typeof INPUTS)[Name]['fallback'] };

/** A faulty input takes its default, so that the problem can still be published. */
export function readInputs(env: Environment): { inputs: Inputs; problems: Problem[] } {
  const problems: Problem[] = [];
  const entries = Object.entries(INPUTS).map(([name, { read, expected, fallback }]) => {
    const typed = env[`INPUT_${name.toUpperCase()}`]?.trim();
    const value = typed ? read(typed) : undefined;
    // The value is not quoted: it may come from a secret, and only the log is masked by the runner.
    if (typed && value === undefined) problems.push({ message: `The workflow's input "${name}" must be ${expected}.` });
    return [name, value ?? fallback];
  });
  return { inputs: Object.fromEntries(entries), problems };
}
