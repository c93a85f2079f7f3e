import { isCommitHash } from '../../core/deployment.js';
import type { CaseResult, Run } from '../../core/run.js';
import { clip } from '../plain.js';
import { type Report, sortByDeployment } from '../report.js';

const LONGEST_HEADING = 8;
const PART = /[\p{L}\p{N}]+|[^\p{L}\p{N}]+/gu;

/** One version in the grid. */
export interface VersionColumn {
  run: Run;
  /** Its name, or as much of it as sets it apart. */
  heading: string;
  role?: 'this run' | 'baseline';
  results: Map<string, CaseResult>;
}

/** Oldest first. */
export function listVersionColumns({ run, earlier }: Report): VersionColumn[] {
  const runs = sortByDeployment([...earlier, run]);
  const headings = shortenNames(runs.map(({ version }) => version));
  return runs.map((each) => ({
    run: each,
    heading: headings.get(each.version) ?? each.version,
    role: each === run ? 'this run' : each.run === run.baseline_run ? 'baseline' : undefined,
    results: new Map(each.cases.map((result) => [result.id, result])),
  }));
}

/** A heading has two lines, and breaks after a hyphen. */
function fitsHeading(name: string): boolean {
  const lines = name.split(/(?<=-)/);
  return (
    name.length <= LONGEST_HEADING || (lines.length === 2 && lines.every(({ length }) => length <= LONGEST_HEADING))
  );
}

const DATE = /^v?\d{4}[-.]?(\d\d)[-.]?(\d\d)(?:[T _-]?(\d\d)[:.-]?(\d\d)(?:[:.-]?(\d\d))?[\d.:+Z-]*)?$/;

/** A commit's hash by its start, and a date by its day, with the time where that is needed. */
export function abbreviate(names: string[]): Map<string, string> {
  const dates = [...new Set(names)].flatMap((name) => {
    const [, month, day, ...time] = DATE.exec(name) ?? [];
    return month ? { name, day: `${month}-${day}`, time: time.filter(Boolean) } : [];
  });
  const writeDates = (parts: number): [string, string][] =>
    dates.map(({ name, day, time }) => [name, `${day} ${time.slice(0, parts).join(':')}`.trim()]);
  const distinct = [0, 2, 3].map(writeDates).find((all) => new Set(all.map(([, short]) => short)).size === all.length);
  return new Map([
    ...names.filter(isCommitHash).map((name): [string, string] => [name, name.slice(0, 7)]),
    ...(distinct ?? []),
  ]);
}

/** Of any other long name, the fewest last parts that tell it from the others, such as `…4409`. */
function shortenNames(names: string[]): Map<string, string> {
  const abbreviated = abbreviate(names);
  return new Map([
    ...abbreviated,
    ...keepEnds([...new Set(names)].filter((name) => !fitsHeading(name) && !abbreviated.has(name))),
  ]);
}

function keepEnds(long: string[]): Map<string, string> {
  const parts = long.map((name): string[] => name.match(PART) ?? []);
  const endsAlike = (): boolean => parts.every((each) => each.length > 1 && each.at(-1) === parts[0]?.at(-1));
  let ending = '';
  while (parts.length > 1 && endsAlike()) {
    for (const each of parts) each.pop();
    ending = '…';
  }
  const most = Math.max(0, ...parts.map(({ length }) => length));
  for (let count = 1; count <= most; count++) {
    const short = parts.map((each) => {
      const kept = each.slice(-count).map((part) => clip(part, LONGEST_HEADING));
      return `${each.length > count ? '…' : ''}${kept.join('')}${ending}`.replace('……', '…');
    });
    if (new Set(short).size === long.length) return new Map(long.map((name, index) => [name, short[index] ?? name]));
  }
  return new Map();
}
