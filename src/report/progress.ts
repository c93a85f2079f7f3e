import type { Credits } from '../core/credits.js';
import { plainLines, plainText } from './plain.js';
import { describeEstimate } from './spend.js';

export type Progress =
  | { type: 'estimated'; cases: number; credits: Credits; noun?: string }
  | { type: 'waiting'; text: string }
  | { type: 'output'; text: string }
  | { type: 'checked'; done: number; total: number; failed: number }
  | { type: 'confirming'; id: string; attempt: number };

/** Whether it stays in a terminal and is never left out of a log. */
export const isLasting = ({ type }: Progress): boolean => type === 'estimated' || type === 'output';

const QUIET_MS = 5000;

export function describeProgress(progress: Progress): string {
  switch (progress.type) {
    case 'estimated':
      return describeEstimate(progress.cases, progress.credits, progress.noun);
    case 'waiting':
      return plainText(progress.text);
    case 'output':
      return plainLines(progress.text).join('\n  | ');
    case 'checked':
      return `Checked ${progress.done} of ${progress.total}${progress.failed > 0 ? `, ${progress.failed} not passing` : ''}`;
    case 'confirming':
      return plainText(`Confirming ${progress.id}: attempt ${progress.attempt}`);
  }
}

/** For a log: the estimate, the start of a wait, and then a line every few seconds. */
export function createProgressFormatter(): (progress: Progress) => string | undefined {
  let last = { at: 0, type: 'estimated' };
  return (progress) => {
    const isNews = isLasting(progress) || (progress.type === 'waiting' && last.type !== 'waiting');
    if (!isNews && Date.now() - last.at < QUIET_MS) return undefined;
    last = { at: Date.now(), type: progress.type };
    return describeProgress(progress);
  };
}
