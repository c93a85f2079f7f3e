import { type Credits, describeAmount, type Estimate } from '../model/credits.js';
import { counted } from '../model/text/words.js';
import { plainText } from './plain.js';

export type Progress =
  | { type: 'estimated'; cases: number; credits: Credits }
  | { type: 'waiting'; text: string }
  | { type: 'checked'; done: number; total: number; failed: number }
  | { type: 'confirming'; id: string; attempt: number };

const QUIET_MS = 5000;

export const listCalls = ({ answers, ratings, simulations }: Estimate): string[] => [
  ...(answers > 0 ? [counted(answers, 'answer')] : []),
  ...(simulations ? [counted(simulations, 'simulator call')] : []),
  counted(ratings, 'judge call'),
];

export function describeEstimate(cases: number, { estimate, unit, balance, budget }: Credits): string {
  const calls = listCalls(estimate).join(', ');
  const most =
    estimate.most === estimate.expected
      ? ''
      : `, at most ${describeAmount(estimate.most, unit)} with every retry${estimate.simulations ? ' and turn' : ''}`;
  // Only `calibrate` rates without asking.
  const noun = estimate.answers === 0 && estimate.ratings > 0 ? 'labelled answer' : 'case';
  return [
    `Estimate for ${counted(cases, noun)} (${calls}): ${describeAmount(estimate.expected, unit)}${most}.`,
    ...(estimate.warm_up
      ? [`That includes ${describeAmount(estimate.warm_up, unit)} to warm up cases with a short record.`]
      : []),
    ...(balance === null ? [] : [`Balance: ${describeAmount(balance, unit)}.`]),
    ...(budget === null ? [] : [`Budget: ${describeAmount(budget, unit)}.`]),
  ].join(' ');
}

export function describeProgress(progress: Progress): string {
  switch (progress.type) {
    case 'estimated':
      return describeEstimate(progress.cases, progress.credits);
    case 'waiting':
      return plainText(progress.text);
    case 'checked':
      return `Checked ${progress.done} of ${progress.total}${progress.failed > 0 ? `, ${progress.failed} not passing` : ''}`;
    case 'confirming':
      return plainText(`Confirming ${progress.id}: attempt ${progress.attempt}`);
  }
}

/** For a log: the estimate, the start of a wait, and then a line every few seconds. */
export function progressLines(): (progress: Progress) => string | undefined {
  let last = { at: 0, type: 'estimated' };
  return (progress) => {
    const isNews = progress.type === 'estimated' || (progress.type === 'waiting' && last.type !== 'waiting');
    if (!isNews && Date.now() - last.at < QUIET_MS) return undefined;
    last = { at: Date.now(), type: progress.type };
    return describeProgress(progress);
  };
}
