import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { InvalidInput } from '../core/errors.js';
import { asObject, isContainer, isObject, type JsonObject } from '../core/json.js';
import { groupBy } from '../core/lists.js';
import { counted, nearestWord, quoteInput, snakeCase } from '../text/words.js';
import { joinEntries, type LoggedTurn } from './conversation.js';
import { COLUMN_KEYS, type Columns, type LogEntry } from './entry.js';
import { HELP_DESK_FORMATS } from './help-desks.js';
import { createMessage, decode, isKnownRole, type LoggedMessage, toList } from './messages.js';
import { Ratings, type UserRating } from './ratings.js';
import { MAX_LOG_MEGABYTES, measureFile, type Place, unwrapPage, visitRecords } from './records.js';
import { readPath, rows } from './rows.js';
import { TRACING_FORMATS } from './tracing.js';

// A log is read twice, so that a large one never lies in memory: first for how each conversation opens, and then for
// the whole of the few that are wanted.

const FORMATS = [...TRACING_FORMATS, ...HELP_DESK_FORMATS, rows];
const LONGEST_OPENING = 400;
/** A greeting says nothing of the topic, so the next question is taken with it. */
const SHORTEST_OPENING = 16;
const MOST_NAMED = 5;
const OTHER_NAMES: Record<string, keyof Columns> = {
  ...{ question: 'input', output: 'answer', expected_output: 'answer', actual_output: 'answer' },
  ...{ conversation_id: 'conversation', session: 'conversation', expected_tools: 'tools', feedback: 'rating' },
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
  /** Sentences about what could not be read, and one about the ratings. */
  unread: string[];
  aboutRatings: string;
  load(wanted: Opening[]): Promise<Map<Opening, LoggedConversation>>;
}

/** `serial` counts the entries that one line or record gives. */
type Placed = LogEntry & { file: number; place: Place; serial: number; meets?: boolean[] };

function readPair(written: string, flag: string, example: string): [string, string] {
  const [, left, right] = /^\s*(.+?)\s*=\s*([^=]+?)\s*$/s.exec(written) ?? [];
  if (left === undefined || right === undefined)
    throw new InvalidInput(`${flag} takes a pair, as in ${flag} ${example}; found ${quoteInput(written)}.`);
  return [left, right];
}

function readMaps(maps: string[]): Columns {
  const pairs = maps.map((written) => {
    const [path, typed] = readPair(written, '--map', 'Frage=input');
    const key = COLUMN_KEYS.find((one) => one === snakeCase(typed)) ?? OTHER_NAMES[snakeCase(typed)];
    if (key) return [key, path];
    const nearest = nearestWord(typed, COLUMN_KEYS);
    const fix = nearest
      ? `Did you mean ${nearest}?`
      : `The column comes first, and then one of: ${COLUMN_KEYS.join(', ')}.`;
    throw new InvalidInput(`--map cannot fill ${quoteInput(typed)}. ${fix}`);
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
    else if (key.length > 7 && NAME_KEY.test(key)) names.add(item);
  }
}

/** The names that the export gives, and those in the arguments and results of tools. */
function listPeople({ names = [], calls, messages = [] }: LogEntry): string[] | undefined {
  const all = new Set(names.filter(Boolean));
  listNamesIn([calls, messages], all);
  return all.size > 0 ? [...all] : undefined;
}

/** Keeps the first questions, cut short, and a hash of each answer to them. */
function shrink(messages: LoggedMessage[] = []): LoggedMessage[] {
  let questions = 0;
  return messages.flatMap(({ role, text, calls }) => {
    questions += Number(role === 'user');
    if (questions > 2 || role === 'system' || role === 'tool') return [];
    // A slice would keep the whole text in memory.
    if (role === 'user') return createMessage(role, text && Buffer.from(text.slice(0, LONGEST_OPENING)).toString());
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

function describeUnread(file: string, places: Place[]): string[] {
  const [first] = places;
  if (!first) return [];
  const numbers = places.slice(0, MOST_NAMED).map(({ number }) => number);
  const more = places.length > numbers.length ? ` and ${places.length - numbers.length} more` : '';
  const unit = places.length === 1 ? first.unit : `${first.unit}s`;
  return [`${file}: ${counted(places.length, first.unit)} could not be read: ${unit} ${numbers.join(', ')}${more}.`];
}

export async function openLog({ files, cwd, map = [], where = [], rating }: LogRequest): Promise<Log> {
  const paths = files.map((file) => resolve(cwd, file));
  const bytes = paths.reduce((sum, path, index) => sum + measureFile(path, files[index] as string), 0);
  if (bytes > MAX_LOG_MEGABYTES * 2 ** 20)
    throw new InvalidInput(`The log is larger than the limit of ${MAX_LOG_MEGABYTES} MB. Export a shorter period.`);
  const columns = readMaps(map);
  const conditions = where.map((written) => readPair(written, '--where', 'channel=web'));
  const ratings = new Ratings(rating ?? columns.rating);
  const [formats, offered, called, keys] = [new Set<string>(), new Set<string>(), new Set<string>(), new Set<string>()];

  /** Undefined where nothing in it can be read. */
  function readEntries(value: unknown): LogEntry[] | undefined {
    const records = unwrapPage(value).filter(isObject);
    const read = records.flatMap((record) => {
      for (const { name, read: readAs } of columns.input || columns.messages ? [rows] : FORMATS) {
        const entries = tryReading(() => readAs(record, columns));
        if (!entries) continue;
        formats.add(name);
        return entries.map((entry) => Object.assign(entry, { attributes: entry.attributes ?? record }));
      }
      if (keys.size === 0) for (const key of Object.keys(record)) keys.add(key);
      return [];
    });
    return read.length > 0 ? read : undefined;
  }

  const [entries, notes]: [Placed[], string[]] = [[], []];
  for (const [file, path] of paths.entries()) {
    const unread: Place[] = [];
    await visitRecords(path, files[file] as string, (place, parse) => {
      const read = readEntries(parse());
      if (!read) unread.push(place);
      for (const [serial, entry] of (read ?? []).entries()) {
        const { kind, conversation, trace, id, about, time, messages = [], calls = [], attributes = {} } = entry;
        for (const name of entry.offeredTools ?? []) offered.add(name);
        for (const { name } of [...calls, ...messages.flatMap((message) => message.calls)]) called.add(name);
        entries.push({
          ...{ kind, conversation, trace, id, about, time, file, place, serial },
          messages: shrink(messages),
          names: listPeople(entry),
          scores: ratings.learn(entry.scores),
          meets: conditions.length > 0 ? conditions.map((condition) => meets(attributes, condition)) : undefined,
        });
      }
    });
    notes.push(...describeUnread(files[file] as string, unread));
  }
  ratings.requireNamed();

  const all = groupEntries(entries).flatMap((own): Opening | [] => {
    const [first, second] = joinEntries(own);
    for (const entry of own) entry.messages = undefined;
    const isShort = (first?.input.length ?? 0) < SHORTEST_OPENING;
    const question = [first?.input, isShort && second?.input].filter(Boolean).join('\n');
    const names = [...new Set(own.flatMap((entry) => entry.names ?? []))];
    return question
      ? { question, answer: first?.answer, rating: ratings.read(own.map(({ scores }) => scores)), names, entries: own }
      : [];
  });
  if (all.length === 0) {
    const columnsSeen = keys.size > 0 ? ` Its keys are: ${[...keys].slice(0, 20).join(', ')}.` : '';
    const message = `No user message was found. Give an export, or lines such as { "messages": [{ "role": "user", "content": "…" }] }, or name the question's column with --map COLUMN=input.${columnsSeen}`;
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
    for (const [file, path] of paths.entries()) {
      const own = wanted.flatMap((opening) => opening.entries).filter((entry) => entry.file === file);
      const byNumber = groupBy(own, ({ place }) => place.number);
      await visitRecords(path, files[file] as string, ({ number }, parse) => {
        const read = byNumber.has(number) ? readEntries(parse()) : undefined;
        for (const placed of byNumber.get(number) ?? [])
          if (read?.[placed.serial]) whole.set(placed, { ...(read[placed.serial] as LogEntry), trace: placed.trace });
      });
    }
    return new Map(wanted.map((opening) => [opening, describeConversation(opening, whole, files)]));
  }

  const others =
    ratings.names.length > 0
      ? ` If one of its scores is that, name it with --rating: ${ratings.names.slice(0, 10).join(', ')}.`
      : '';
  const bad = openings.filter((opening) => opening.rating === 'bad').length;
  const aboutRatings =
    ratings.used.length > 0
      ? `${counted(bad, 'conversation')} went badly, going by ${ratings.used.slice(0, MOST_NAMED).join(', ')}.`
      : `No rating by users was found.${others}`;
  return {
    formats: [...formats],
    openings,
    offeredTools: [...offered],
    calledTools: [...called],
    unread: notes,
    aboutRatings,
    load,
  };
}

/** A record that has a format's keys and not its shape is one more that cannot be read. */
function tryReading(read: () => LogEntry[] | undefined): LogEntry[] | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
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
  const [first] = records.slice(0, 1).flatMap(unwrapPage).filter(isObject);
  return first && FORMATS.slice(0, -1).find(({ read }) => tryReading(() => read(first, {})))?.name;
}
