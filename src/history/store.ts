/** One agent's files as they were at one moment. */
export interface Snapshot {
  index: Uint8Array | undefined;
  audit: Uint8Array | undefined;
  /** The numbers of the run files, ascending. */
  runs: number[];
}

/** A new run's file, with the index and the audit log that include it. */
export interface Addition {
  run: number;
  record: string;
  index: string;
  audit: string;
}

/** Keeps one agent's files and knows nothing of what is in them. File names are relative to the agent's folder. */
export interface Store {
  snapshot(): Promise<Snapshot>;
  /** Undefined for a file that is not there. */
  read(files: string[]): Promise<(Uint8Array | undefined)[]>;
  /** False, with nothing stored, when another run got in since the last snapshot. */
  add(addition: Addition): Promise<boolean>;
  checkWritable(): Promise<void>;
  /** A file's name as a message shows it. */
  place(file: string): string;
  close(): Promise<void>;
}
