import { createProgressFormatter, describeProgress, isLasting, type Progress } from '../report/progress.js';
import type { Terminal } from './command.js';

const CLEAR_LINE = '\r\x1b[K';

export const wantsColour = ({ stdout, env }: Terminal): boolean =>
  stdout.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';

/** Progress on standard error: one line rewritten in a terminal, plain lines anywhere else. */
export function createProgressDisplay({ stderr, env }: Terminal): { show(progress: Progress): void; clear(): void } {
  const isLive = stderr.isTTY === true && !env.CI && env.TERM !== 'dumb';
  const toLine = createProgressFormatter();
  return {
    show(progress) {
      if (isLive && !isLasting(progress)) {
        stderr.write(`${CLEAR_LINE}${describeProgress(progress).slice(0, (stderr.columns || 80) - 1)}`);
        return;
      }
      const line = toLine(progress);
      if (line !== undefined) stderr.write(`${isLive && progress.type === 'output' ? CLEAR_LINE : ''}${line}\n`);
    },
    clear() {
      if (isLive) stderr.write(CLEAR_LINE);
    },
  };
}
