import { randomUUID } from 'node:crypto';
import type { Scratch } from './scratch.js';

export interface NewCommit {
  parent: string | undefined;
  subject: string;
  /** Text by path. The parent's other files stay. */
  files: Record<string, string>;
}

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** One process, which needs no identity, work tree or index, and runs no hook. Returns the commit's id. */
export async function writeCommit(scratch: Scratch, { parent, subject, files }: NewCommit): Promise<string> {
  const stream = [
    'commit refs/history/draft\nmark :1\n',
    'committer agent-gate <agent-gate@invalid> now\n',
    // Without the random id, two racers with equal records would make one commit, and both be told that it is theirs.
    data(`${subject} [skip ci]\n\nWrite-Id: ${randomUUID()}\n`),
    parent === undefined ? '' : `from ${parent}\n`,
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    '\nget-mark :1\ndone\n',
  ];
  const args = ['fast-import', '--quiet', '--force', '--done', '--date-format=now', '--depth=0'];
  return (await scratch.output(args, stream.join(''))).trim();
}
