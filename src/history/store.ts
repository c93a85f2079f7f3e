import { StringDecoder } from 'node:string_decoder';
import { InvalidInput } from '../core/errors.js';
import { hashText } from '../text/hash.js';

/** One agent's files as they were at one moment. */
export interface Snapshot {
  index: Uint8Array | undefined;
  audit: Uint8Array | undefined;
  /** The numbers of the run files, ascending. */
  runs: number[];
}

/** By name, the pieces of each file's text. */
export type Files = Map<string, Iterable<string>>;

/** A new run's files, with the index and the audit log that include it. */
export interface Addition {
  run: number;
  files: Files;
  index: Iterable<string>;
  audit: Iterable<string>;
}

/** The host would not take what the files hold: what looks like a secret, or too much. */
export class RefusedContent extends InvalidInput {}

export type Lines = AsyncIterable<string>;

/** A file's name, and the pieces of the text that is to take its place. Without a text, the file is deleted. */
export type Replacement = [file: string, text: Iterable<string> | undefined];

/** Keeps one agent's files and knows nothing of what is in them. File names are relative to the agent's folder. */
export interface Store {
  snapshot(): Promise<Snapshot>;
  /** Says which files are about to be read, so that they cross the network together. */
  prefetch(files: string[]): Promise<void>;
  has(file: string): boolean;
  /** The files in `DATA`. */
  listData(): string[];
  /** Nothing is opened or fetched until the first line is asked for. */
  read(file: string): Lines;
  /** False, with nothing stored, when another run got in since the last snapshot. */
  add(addition: Addition): Promise<boolean>;
  /** Replaces files and keeps no copy of what they held. Runs that are added meanwhile stay. */
  replace(replacements: AsyncIterable<Replacement>): Promise<void>;
  checkWritable(): Promise<void>;
  checkRoom(cases: number): void;
  /** A file's name as a message shows it. */
  place(file: string): string;
  close(): Promise<void>;
}

export const INDEX = 'index.json';
export const AUDIT = 'audit.json';
export const RUNS = 'runs';
export const DATA = 'data';

const PLAIN_NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** A name that is not safe as it is on every file system gets a hash, after an underscore that no plain name has. */
export function nameAgentFolder(agent: string): string {
  if (PLAIN_NAME.test(agent) && !RESERVED_ON_WINDOWS.test(agent)) return `agents/${agent}`;
  const name = agent.normalize('NFC');
  const words = name.toLowerCase().match(/[a-z0-9]+/g) ?? ['agent'];
  return `agents/${words.join('-').slice(0, 40)}_${hashText(name)}`;
}

export const nameRunFile = (run: number): string => `${RUNS}/${run}.json`;

/** The numbers of the run files among the names in the `runs` folder, ascending. */
export function readRunNumbers(names: string[]): number[] {
  return names
    .filter((name) => /^[1-9]\d{0,14}\.json$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => a - b);
}

/** Lines end at a line feed alone: `readline` would also end one at a U+2028 inside an answer. */
export async function* splitLines(chunks: AsyncIterable<Buffer>): Lines {
  const decoder = new StringDecoder();
  let open = '';
  for await (const chunk of chunks) {
    const [first = '', ...others] = decoder.write(chunk).split('\n');
    open += first;
    for (const next of others) {
      yield open.trimEnd();
      open = next;
    }
  }
  yield open + decoder.end();
}

export const isHistoryPath = (path: string): boolean => /^agents\/[a-z0-9_-]+\/.+\.json$/.test(path);
