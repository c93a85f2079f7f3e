import { createHash } from 'node:crypto';
import { isKeys } from '../input/collections.js';
import type { Problem } from '../input/problem.js';
import { quoted } from '../input/spelling.js';
import type { WrittenCase } from './schema.js';
import type { TestCase } from './test-case.js';

const ID_LENGTH = 8;
const TWIN_MARK_LENGTH = 4;

// A fingerprint covers these keys and no others, where a case has them. A key that joins them must have no default, or
// every stored case would look edited.
const CHECK_KEYS = [
  'must_contain',
  'must_not_contain',
  'rubric',
  'expected_output',
  'match',
  'context',
  'expected_tools',
  'tool_match',
  'forbidden_tools',
  'ignore_tools',
  'agent_role',
  'max_latency',
  'max_cost',
];
const TURN_KEYS = ['input', ...CHECK_KEYS];
const CASE_KEYS = ['fields', 'skip', 'critical', 'ask_once', ...CHECK_KEYS];

const pick = (written: object, keys: string[]): object =>
  Object.fromEntries(Object.entries(written).filter(([key]) => keys.includes(key)));

/** The id is empty until `giveDefaultIds` has seen the whole suite. */
export function toTestCase(written: WrittenCase, file: string, line: number): TestCase {
  const { id = '', input = '', turns = [{ input }], tags, known_failure, ...rest } = written;
  const hashed = { ...pick(rest, CASE_KEYS), turns: turns.map((turn) => pick(turn, TURN_KEYS)) };
  const fingerprint = hash(hashed).slice(0, 16);
  return { id, file, line, fingerprint, turns, tags, ...rest, ...(known_failure && { known_failure }) };
}

/**
 * A default id is a hash of the questions. Twins each add a mark made from their own content, never from their order:
 * a twin that took over another's history would show a regression that never happened.
 */
export function giveDefaultIds(cases: TestCase[]): void {
  const taken = new Set(cases.map(({ id }) => id));
  const unnamed = cases.filter(({ id }) => id === '');
  const byQuestion = groupBy(unnamed, ({ turns }) => hash(turns.map(({ input }) => input)).slice(0, ID_LENGTH));
  for (const [stem, twins] of byQuestion) {
    const marked = twins.length === 1 ? new Map([[stem, twins]]) : markTwins(stem, twins);
    for (const [id, copies] of marked) {
      let copy = 0;
      for (const testCase of copies.sort((a, b) =>
        a.fingerprint < b.fingerprint ? -1 : +(a.fingerprint > b.fingerprint),
      )) {
        do testCase.id = ++copy === 1 ? id : `${id}-${copy}`;
        while (taken.has(testCase.id));
        taken.add(testCase.id);
      }
    }
  }
}

/** Fields tell twins apart where they can, because they outlast an edit of the checks. */
function markTwins(stem: string, twins: TestCase[]): Map<string, TestCase[]> {
  const marks = new Map<TestCase, string>();
  for (const [fields, alike] of groupBy(twins, (twin) => hash(twin.fields))) {
    for (const twin of alike) {
      marks.set(twin, alike.length === 1 && Object.keys(twin.fields).length > 0 ? fields : twin.fingerprint);
    }
  }
  return groupBy(twins, (twin) => `${stem}-${marks.get(twin)?.slice(0, TWIN_MARK_LENGTH)}`);
}

export function repeatedIds(written: { id: string; file: string; line: number }[]): Problem[] {
  return [...groupBy(written, ({ id }) => id).values()].flatMap(([first, ...repeats]) =>
    repeats.map(({ id, file, line }) => ({
      file,
      line,
      message: `The id ${quoted(id)} is already used at ${first?.file}:${first?.line}. Give each case its own.`,
    })),
  );
}

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

function hash(value: unknown): string {
  return createHash('sha256').update(canonical(value)).digest('hex');
}

/** The same text whatever the order of keys, the wrapping of lines and the way that accents are coded. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isKeys(value))
    return JSON.stringify(typeof value === 'string' ? value.normalize().replace(/\s+/g, ' ').trim() : value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}
