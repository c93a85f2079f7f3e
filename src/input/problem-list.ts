import type { Problem } from './problem.js';

/** A file with more is the wrong file, and listing them would only cost time and memory. */
export const MAX_PROBLEMS = 1000;
const TOO_MANY = 'This file has more than 1,000 problems. Mend those above, or check that it is the right file.';

/** One file's problems. A faulty header or anchor is met many times and listed once. */
export class ProblemList {
  private readonly distinct = new Map<string, Problem>();

  constructor(problems: Problem[] = []) {
    this.add(problems);
  }

  get isFull(): boolean {
    return this.distinct.size > MAX_PROBLEMS;
  }

  add(problems: Problem[]): void {
    for (const problem of problems) if (!this.isFull) this.distinct.set(`${problem.line} ${problem.message}`, problem);
  }

  inLineOrder(): Problem[] {
    const placeOf = ({ line = Number.MAX_SAFE_INTEGER }: Problem): number => line;
    const sorted = [...this.distinct.values()].sort((a, b) => placeOf(a) - placeOf(b));
    return sorted.map((problem, index) => (index < MAX_PROBLEMS ? problem : { file: problem.file, message: TOO_MANY }));
  }
}
