import { cancelled } from '../../core/errors.js';
import { MAX_REPLY_BYTES, MAX_REPLY_MIB } from '../http/client.js';
import { type Place, Program } from './program.js';

interface CommandOptions {
  place: Place;
  /** For standard input. */
  input?: string;
  timeout: number;
  timeoutSetting?: string;
  signal: AbortSignal;
}

interface CommandResult {
  /** Standard output, trimmed. */
  output: string;
  log: string;
  /** Ends a sentence about the command: `exited with code 1.` */
  failure?: string;
}

/** Runs a shell command to its end, and stops whatever it has started. Throws only when it is cancelled. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandResult> {
  const { place, input = '', timeout, timeoutSetting, signal } = options;
  if (signal.aborted) throw cancelled();
  const program = new Program(command, place, { keepsStdout: true });
  let failure: string | undefined;
  const giveUp = (why: string): void => {
    failure ??= why;
    void program.stop();
  };
  const chunks: Buffer[] = [];
  let bytes = 0;
  program.pipe(1).on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) giveUp(`printed more than the limit of ${MAX_REPLY_MIB} MiB.`);
    else chunks.push(chunk);
  });
  program.pipe(0).end(input);
  const fix = timeoutSetting ? ` Raise ${timeoutSetting} if it needs longer.` : '';
  const timer = setTimeout(() => giveUp(`timed out: it did not end within ${timeout / 1000} s.${fix}`), timeout);
  const cancel = (): void => giveUp('was cancelled.');
  signal.addEventListener('abort', cancel);

  const { code, how } = await program.ended;
  clearTimeout(timer);
  signal.removeEventListener('abort', cancel);
  await program.stop();
  if (signal.aborted) throw cancelled();
  const output = new TextDecoder().decode(Buffer.concat(chunks)).trim();
  return { output, log: program.log, failure: failure ?? (code === 0 ? undefined : `${how}.`) };
}
