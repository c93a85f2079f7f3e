import { createHash } from 'node:crypto';
import { CHECK_KEYS, type Expectations } from '../../checks/registry.js';
import type { Attachment } from '../../core/attachment.js';
import type { PriorMessage } from '../../core/attempt.js';
import type { Problem } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { groupBy } from '../../core/lists.js';
import type { SimulatedUser } from '../../core/simulator.js';
import { asText, fillTemplate, lookUp, placeholdersIn } from '../../text/template.js';
import { normalizeText, quoteInput } from '../../text/words.js';
import type { TurnDefinition, WrittenCase } from './schema.js';

/** A case as its author wrote it, with its place and identity. A single-turn case is a conversation of one turn, with its checks on the case. */
export interface CaseDefinition extends Expectations {
  id: string;
  /** Relative to the working folder, with forward slashes. */
  file: string;
  line: number;
  /** A hash of what is asked and expected. Place, layout, `tags` and `known_failure` do not change it. */
  fingerprint: string;
  turns: TurnDefinition[];
  prior_messages?: PriorMessage[];
  simulated_user?: SimulatedUser;
  /** As written. */
  attachments?: string[];
  /** For each turn, once `loadAttachments` has read them. */
  files?: Attachment[][];
  tool_results?: Record<string, unknown>;
  /** Only while one attempt is resolved. */
  conversation_id?: string;
  fields: Record<string, unknown>;
  setup?: string;
  teardown?: string;
  tags: string[];
  skip: string[];
  critical: boolean;
  known_failure?: string;
  ask_once: boolean;
  repeat?: number;
}

const ID_LENGTH = 8;
const LONGEST_ID = 200;
const MARK_LENGTH = 4;

// A fingerprint covers these keys and no others, where a case has them. A key that joins them must have no default, or
// every stored case would look edited.
const TURN_KEYS = ['input', 'attachments', ...Object.keys(CHECK_KEYS)];
const CASE_KEYS = [
  'fields',
  'skip',
  'critical',
  'ask_once',
  'setup',
  'teardown',
  'simulated_user',
  'prior_messages',
  'attachments',
  'tool_results',
  ...Object.keys(CHECK_KEYS),
];

const pick = (written: object, keys: string[]): object =>
  Object.fromEntries(Object.entries(written).filter(([key]) => keys.includes(key)));

/** The id is empty until `giveDefaultIds` has seen the whole suite. */
export function defineCase(written: WrittenCase, file: string, line: number): CaseDefinition {
  const {
    id = '',
    input,
    turns = input === undefined ? [] : [{ input }],
    tags,
    known_failure,
    each: [row] = [],
    ...rest
  } = written;
  if (row) rest.fields = { ...rest.fields, ...row };
  const hashed = { ...pick(rest, CASE_KEYS), turns: turns.map((turn) => pick(turn, TURN_KEYS)) };
  const fingerprint = hash(hashed).slice(0, 16);
  const definition = { id, file, line, fingerprint, turns, tags, ...rest, ...(known_failure && { known_failure }) };
  return row ? { ...definition, id: identifyRow(definition, row) } : definition;
}

/** From the row's own content, so that it outlasts every change to the other rows. */
function identifyRow(definition: CaseDefinition, row: object): string {
  const { id, fields } = definition;
  const filled = asText(fillTemplate(id, { fields }))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .normalize();
  const isNamedByRow = placeholdersIn(id).some(
    (name) => name.startsWith('fields.') && lookUp(name, { fields: row }) !== undefined,
  );
  if (isNamedByRow && filled !== '' && filled.length <= LONGEST_ID) return filled;
  const stem = [...filled].slice(0, LONGEST_ID / 2).join('') || hash(listQuestions(definition)).slice(0, ID_LENGTH);
  return `${stem}-${hash(row).slice(0, ID_LENGTH)}`;
}

/**
 * A default id is a hash of the questions. Duplicates each add a mark made from their own content, never from their order:
 * a duplicate that took over another's history would show a regression that never happened.
 */
export function giveDefaultIds(cases: CaseDefinition[]): void {
  const taken = new Set(cases.map(({ id }) => id));
  const unnamed = cases.filter(({ id }) => id === '');
  const byQuestion = groupBy(unnamed, (testCase) => hash(listQuestions(testCase)).slice(0, ID_LENGTH));
  for (const [stem, duplicates] of byQuestion) {
    const marked = duplicates.length === 1 ? new Map([[stem, duplicates]]) : markDuplicates(stem, duplicates);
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

const listQuestions = ({ prior_messages = [], turns, simulated_user }: CaseDefinition): string[] => [
  ...prior_messages.map(({ content }) => content),
  ...turns.map(({ input }) => input),
  ...(simulated_user ? [simulated_user.goal] : []),
];

/** Fields tell duplicates apart where they can, because they outlast an edit of the checks. */
function markDuplicates(stem: string, duplicates: CaseDefinition[]): Map<string, CaseDefinition[]> {
  const marks = new Map<CaseDefinition, string>();
  for (const [fields, alike] of groupBy(duplicates, (duplicate) => hash(duplicate.fields))) {
    for (const duplicate of alike) {
      marks.set(
        duplicate,
        alike.length === 1 && Object.keys(duplicate.fields).length > 0 ? fields : duplicate.fingerprint,
      );
    }
  }
  return groupBy(duplicates, (duplicate) => `${stem}-${marks.get(duplicate)?.slice(0, MARK_LENGTH)}`);
}

export function findRepeatedIds(written: { id: string; file: string; line: number }[]): Problem[] {
  return [...groupBy(written, ({ id }) => id).values()].flatMap(([first, ...repeats]) =>
    repeats.map(({ id, file, line }) => ({
      file,
      line,
      message: `The id ${quoteInput(id)} is already used at ${first?.file}:${first?.line}. Give each case its own.`,
    })),
  );
}

export function hash(value: unknown): string {
  return createHash('sha256').update(toCanonicalText(value)).digest('hex');
}

/** The same text whatever the order of keys, the wrapping of lines and the way that accents are coded. */
function toCanonicalText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toCanonicalText)}]`;
  if (!isObject(value)) return JSON.stringify(typeof value === 'string' ? normalizeText(value) : value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${toCanonicalText(value[key])}`)}}`;
}
