import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { InvalidInput } from '../core/errors.js';
import { asObject, asObjects, isContainer, type JsonObject } from '../core/json.js';
import { groupBy, sum } from '../core/lists.js';
import { listIntroducedNames } from '../text/personal-data.js';
import { counted, snakeCase } from '../text/words.js';
import { isGreeting, joinEntries, type LoggedTurn } from './conversation.js';
import { COLUMN_KEYS, type Columns, type LogEntry, type LogFormat } from './entry.js';
import { readPair, refuseMapKey } from './flags.js';
import { HELP_DESK_FORMATS } from './help-desks.js';
import { createMessage, decode, isKnownRole, type LoggedMessage, toList } from './messages.js';
import { Ratings, type Scores, type UserRating } from './ratings.js';
import { MAX_LOG_MEGABYTES, measureFile, type Place, unwrapPage, visitRecords } from './records.js';
import { readPath, rows } from './rows.js';
import { TRACING_FORMATS } from './tracing.js';

// A log is read twice, so that a large one never lies in memory: first for how each conversation opens, and then for
// the whole of the few that are wanted.

const EXPORT_FORMATS = [...TRACING_FORMATS, ...HELP_DESK_FORMATS];
const LONGEST_OPENING = 400;
const MOST_NAMED = 5;
const OTHER_NAMES: Record<string, keyof Columns> = {
  question: 'input',
  output: 'answer',
  expected_output: 'answer',
  actual_output: 'answer',
  conversation_id: 'conversation',
  session: 'conversation',
  expected_tools: 'tools',
  feedback: 'rating',
};

export interface LogRequest {
  files: string[];
  cwd: string;
  /** Each is `COLUMN=KEY`. */
  map?: string[];
  /** Each is `KEY=VALUE`. */
  where?: string[];
  /** The name of the score that holds the users' rating. */
  rating?: string;
}

/** A conversation, as far as choosing among them needs it. */
export interface Opening {
  /** How it opens, cut short. It is not redacted. */
  question: string;
  /** A hash of its first answer. */
  answer?: string;
  rating?: UserRating;
  names: string[];
  entries: Placed[];
}

export interface LoggedConversation {
  turns: LoggedTurn[];
  rating?: UserRating;
  names: string[];
  /** Such as `chats.jsonl:12`. */
  source: string;
  unknownRoles: string[];
}

export interface Log {
  formats: string[];
  /** In the order of the files. */
  openings: Opening[];
  offeredTools: string[];
  calledTools: string[];
  /** Sentences about what could not be read. */
  unread: string[];
  aboutRatings: string;
  load(wanted: Opening[]): Promise<Map<Opening, LoggedConversation>>;
}

/** An entry as the first reading keeps it. */
interface Placed extends LogEntry {
  /** The index of its file. */
  file: number;
  place: Place;
  /** Its index among the entries that its line or record gives. */
  serial: number;
  scores?: Scores;
  /** For each `--where`, whether it holds. */
  meets?: boolean[];
}

function readMaps(maps: string[]): Columns {
  const pairs = maps.map((written) => {
    const [path, typed] = readPair(written, '--map takes COLUMN=KEY, as in --map Frage=input');
    const key = COLUMN_KEYS.find((one) => one === snakeCase(typed)) ?? OTHER_NAMES[snakeCase(typed)];
    return [key ?? refuseMapKey(typed, COLUMN_KEYS), path];
  });
  return Object.fromEntries(pairs);
}

function meets(record: JsonObject, [key, value]: [string, string]): boolean {
  const found = readPath(record, key) ?? readPath(asObject(decode(record.metadata)), key);
  return toList(found).some((one) => String(one).toLowerCase() === value.toLowerCase());
}

const NAME_KEY = /^(first|last|full|given|family|customer|user|contact|passenger)[_ ]?name$/i;

function listNamesIn(value: unknown, names: Set<string>): void {
  if (!isContainer(value)) return;
  for (const key in value) {
    const item = value[key];
    if (typeof item !== 'string') listNamesIn(item, names);
    else if (NAME_KEY.test(key)) names.add(item);
  }
}

/** The names that the export gives, that the user introduces, and that tools were given or returned. */
function listPeople({ names = [], calls, messages = [] }: LogEntry): string[] | undefined {
  const introduced = messages.flatMap(({ role, text }) => (role === 'user' && text ? listIntroducedNames(text) : []));
  const all = new Set([...names.filter(Boolean), ...introduced]);
  listNamesIn([calls, messages], all);
  return all.size > 0 ? [...all] : undefined;
}

/** Half an address or half a card's number would no longer be recognised, so the last word or number goes whole. */
function cutOpening(text: string): string {
  if (text.length <= LONGEST_OPENING) return text;
  const start = text.slice(0, LONGEST_OPENING).replace(/[\p{Nd} ().+-]{0,40}[!-~]{0,100}$/u, '');
  // A slice would keep the whole text in memory.
  return Buffer.from(start).toString();
}

/** Keeps the first questions, cut short, and a hash of each answer to them. */
function shrink(messages: LoggedMessage[] = []): LoggedMessage[] {
  let questions = 0;
  return messages.flatMap(({ role, text, calls }) => {
    questions += Number(role === 'user');
    if (questions > 2 || role === 'system' || role === 'tool') return [];
    if (role === 'user') return createMessage(role, text && cutOpening(text));
    const said = text ?? calls[0]?.name;
    return createMessage(role, said && createHash('sha1').update(said).digest('base64').slice(0, 12));
  });
}

/** Puts each entry with its conversation. One that names none goes by its trace, or by the span that it rates. */
function groupEntries(entries: Placed[]): Placed[][] {
  const traces = new Map(entries.flatMap(({ id, trace }) => (id && trace ? [[id, trace] as const] : [])));
  for (const entry of entries) if (entry.about) entry.trace = traces.get(entry.about) ?? entry.trace;
  const sessions = new Map(
    entries.flatMap(({ trace, conversation }) => (trace && conversation ? [[trace, conversation] as const] : [])),
  );
  const getKey = (entry: Placed): unknown => {
    const conversation = entry.conversation ?? sessions.get(entry.trace ?? '');
    if (conversation !== undefined) return `conversation ${conversation}`;
    return entry.kind === 'message' ? entry.file : (entry.trace ?? entry);
  };
  return [...groupBy(entries, getKey).values()];
}

type Unread = Place & { isJson: boolean };

function describeUnread(file: string, unread: Unread[]): string[] {
  const [first] = unread;
  if (!first) return [];
  const numbers = unread.slice(0, MOST_NAMED).map(({ number }) => number);
  const more = unread.length > numbers.length ? ` and ${unread.length - numbers.length} more` : '';
  const [unit, subject] = unread.length === 1 ? [first.unit, 'It'] : [`${first.unit}s`, 'The first'];
  const cause = `${subject} ${first.isJson ? 'holds no question or message' : 'is not valid JSON'}.`;
  return [`${file}: ${unread.length} ${unit} could not be read: ${unit} ${numbers.join(', ')}${more}. ${cause}`];
}

/** Reads a record in the first of the formats that fits it. */
function readRecord(record: JsonObject, formats: LogFormat[], columns: Columns) {
  for (const { name, read } of formats) {
    try {
      const entries = read(record, columns);
      if (entries) return { format: name, entries };
    } catch {
      // The record has this format's keys and not its shape.
    }
  }
  return undefined;
}

/** Undefined for a conversation in which the user says nothing. */
function readOpening(entries: Placed[], ratings: Ratings): Opening | undefined {
  const [first, second] = joinEntries(entries);
  for (const entry of entries) entry.messages = undefined;
  const question = [first?.input, isGreeting(first) && second?.input].filter(Boolean).join('\n');
  if (!question) return undefined;
  const names = [...new Set(entries.flatMap((entry) => entry.names ?? []))];
  return { question, answer: first?.answer, rating: ratings.read(entries.map(({ scores }) => scores)), names, entries };
}

export async function openLog({ files, cwd, map = [], where = [], rating }: LogRequest): Promise<Log> {
  const sources = files.map((file) => ({ file, path: resolve(cwd, file) }));
  if (sum(sources, measureFile) > MAX_LOG_MEGABYTES * 2 ** 20)
    throw new InvalidInput(`The log is larger than the limit of ${MAX_LOG_MEGABYTES} MB. Export a shorter period.`);
  const columns = readMaps(map);
  const conditions = where.map((written) => readPair(written, '--where takes KEY=VALUE, as in --where channel=web'));
  const candidates = columns.input || columns.messages ? [rows] : [...EXPORT_FORMATS, rows];
  const ratings = new Ratings(rating ?? columns.rating);
  const [formats, offered, called] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let unknownKeys: string[] = [];

  const readEntries = (value: unknown): LogEntry[] =>
    asObjects(unwrapPage(value, columns)).flatMap((record) => {
      const read = readRecord(record, candidates, columns);
      if (read) formats.add(read.format);
      else if (unknownKeys.length === 0) unknownKeys = Object.keys(record);
      for (const entry of read?.entries ?? []) entry.attributes ??= record;
      return read?.entries ?? [];
    });

  const entries: Placed[] = [];
  const notes: string[] = [];
  for (const [file, source] of sources.entries()) {
    const unread: Unread[] = [];
    const passedOver = await visitRecords(source, columns, (place, parse) => {
      const value = parse();
      const read = readEntries(value);
      if (read.length === 0) unread.push({ ...place, isJson: value !== undefined });
      for (const [serial, entry] of read.entries()) {
        const { kind, conversation, trace, id, about, time, messages = [], calls = [], attributes = {} } = entry;
        for (const name of entry.offeredTools ?? []) offered.add(name);
        for (const { name } of [...calls, ...messages.flatMap((message) => message.calls)]) called.add(name);
        entries.push({
          kind,
          conversation,
          trace,
          id,
          about,
          time,
          dayFirstTime: entry.dayFirstTime,
          file,
          place,
          serial,
          messages: shrink(messages),
          names: listPeople(entry),
          scores: ratings.learn(entry.scores),
          meets: conditions.length > 0 ? conditions.map((condition) => meets(attributes, condition)) : undefined,
        });
      }
    });
    notes.push(...passedOver, ...describeUnread(source.file, unread));
  }
  ratings.requireNamed();

  const hasUnknownRole = entries.some(({ messages = [] }) => messages.some(({ role }) => !isKnownRole(role)));
  const all = groupEntries(entries).flatMap((own) => readOpening(own, ratings) ?? []);
  if (all.length === 0) {
    if (hasUnknownRole)
      notes.push('Some messages have a role that is not known. Call the two sides user and assistant.');
    const keys = unknownKeys.length > 0 ? ` Its keys are: ${unknownKeys.slice(0, 20).join(', ')}.` : '';
    const message = `No user message was found. Give an export, or lines such as { "messages": [{ "role": "user", "content": "…" }] }, or name the question's column with --map COLUMN=input.${keys}`;
    throw new InvalidInput([{ file: files.join(', '), message }, ...notes.map((note) => ({ message: note }))]);
  }
  const openings = all.filter((opening) =>
    conditions.every(
      ([key, value], index) =>
        opening.entries.some((entry) => entry.meets?.[index]) || (key === 'rating' && value === opening.rating),
    ),
  );
  if (openings.length === 0)
    throw new InvalidInput(
      `None of the ${counted(all.length, 'conversation')} has ${where.join(' and ')}. Check --where.`,
    );

  async function load(wanted: Opening[]): Promise<Map<Opening, LoggedConversation>> {
    const whole = new Map<Placed, LogEntry>();
    for (const [file, source] of sources.entries()) {
      const own = wanted.flatMap((opening) => opening.entries).filter((entry) => entry.file === file);
      const byNumber = groupBy(own, ({ place }) => place.number);
      await visitRecords(source, columns, ({ number }, parse) => {
        const here = byNumber.get(number);
        if (!here) return;
        const read = readEntries(parse());
        for (const placed of here) {
          const entry = read[placed.serial];
          if (entry) whole.set(placed, { ...entry, trace: placed.trace });
        }
      });
    }
    return new Map(wanted.map((opening) => [opening, describeConversation(opening, whole, files)]));
  }

  return {
    formats: [...formats],
    openings,
    offeredTools: [...offered],
    calledTools: [...called],
    unread: notes,
    aboutRatings: ratings.describe(openings.filter((opening) => opening.rating === 'bad').length),
    load,
  };
}

function describeConversation(opening: Opening, whole: Map<Placed, LogEntry>, files: string[]): LoggedConversation {
  const entries = opening.entries.flatMap((placed) => whole.get(placed) ?? []);
  const { file, place } = opening.entries[0] as Placed;
  const roles = entries.flatMap(({ messages = [] }) => messages.map(({ role }) => role));
  return {
    turns: joinEntries(entries),
    rating: opening.rating,
    names: opening.names,
    source: place.unit === 'line' ? `${files[file]}:${place.number}` : `${files[file]}, record ${place.number}`,
    unknownRoles: [...new Set(roles.filter((role) => !isKnownRole(role)))],
  };
}

/** The name of the export that these records are from, if they are from one. */
export function recognizeExport(records: unknown[]): string | undefined {
  const [first] = asObjects(unwrapPage(records[0], {}));
  return first && readRecord(first, EXPORT_FORMATS, {})?.format;
}
