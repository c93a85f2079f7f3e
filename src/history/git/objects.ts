import type { Git } from './command.js';

export interface ObjectReader {
  /** By id or as `COMMIT:PATH`. Undefined when it is not there; rejects when git has stopped. */
  read(name: string): Promise<Buffer | undefined>;
  close(): Promise<void>;
}

/** Reads any number of objects through one git process. */
export function objectReader(git: Git): ObjectReader {
  const child = git.start(['cat-file', '--batch']);
  const waiting: { resolve(content: Buffer | undefined): void; reject(error: Error): void }[] = [];
  let chunks: Buffer[] = [];
  let held = 0;
  let needed = 0;
  let stopped: Error | undefined;

  child.stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    held += chunk.length;
    if (held < needed) return;
    let rest = Buffer.concat(chunks);
    needed = 0;
    while (rest.includes('\n')) {
      const start = rest.indexOf('\n') + 1;
      const size = /^[0-9a-f]+ \w+ (\d+)\n$/.exec(rest.toString('utf8', 0, start))?.[1];
      const end = size === undefined ? start : start + Number(size) + 1;
      if (rest.length < end) {
        needed = end;
        break;
      }
      waiting.shift()?.resolve(size === undefined ? undefined : rest.subarray(start, end - 1));
      rest = rest.subarray(end);
    }
    chunks = [rest];
    held = rest.length;
  });
  child.stderr.resume();

  const closed = new Promise<void>((resolve) => {
    const stop = (): void => {
      stopped = new Error('git cat-file stopped');
      for (const { reject } of waiting.splice(0)) reject(stopped);
      resolve();
    };
    child.on('error', stop).on('close', stop);
  });

  return {
    read: (name) =>
      new Promise((resolve, reject) => {
        if (stopped) return reject(stopped);
        if (name.includes('\n')) return resolve(undefined);
        waiting.push({ resolve, reject });
        child.stdin.write(`${name}\n`);
      }),
    close: () => {
      child.stdin.end();
      return closed;
    },
  };
}
