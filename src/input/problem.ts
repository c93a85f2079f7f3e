/** Something wrong with settings, cases, arguments or history. The message names the cause and the fix. */
export interface Problem {
  file?: string;
  line?: number;
  message: string;
  /** Set when the cause is this unset environment variable, which on a fork means a withheld secret. */
  variable?: string;
}

export function describeProblem({ file, line, message }: Problem): string {
  if (file === undefined) return message;
  return `${file}${line === undefined ? '' : `:${line}`}: ${message}`;
}

/** Ends a command with the verdict `invalid`, before anything is spent. */
export class InvalidInput extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[] | string) {
    const all = typeof problems === 'string' ? [{ message: problems }] : problems;
    super(all.map(describeProblem).join('\n'));
    this.problems = all;
  }
}
