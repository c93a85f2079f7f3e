import type { CaseResult } from '../../core/run.js';
import { addTallies, countOutcomes, describePassRate, describeTally, sizeTally } from '../../core/tally.js';
import { type Content, entry, html } from './tag.js';

/** Over the case's record, or this run where it has none. A case that failed or was fixed shows before and after. */
export function renderPassRate(result: CaseResult): Content {
  const { status, change, record_before: before, doubt, blocking } = result;
  const now = countOutcomes(result.attempts);
  // A record beside a case without an answer would read as this run's result.
  if (sizeTally(now) === 0) return false;
  if (before && (blocking || status === 'failed' || change === 'fixed')) {
    return html`<small>${describePassRate(before)} →</small> ${describePassRate(now)}`;
  }
  const tally = [addTallies(result.record, doubt), now].find(sizeTally);
  return tally && html`${describePassRate(tally)} <small>of ${sizeTally(tally)}</small>`;
}

/** What the next run holds the case to. */
export function renderRecord({ record, doubt, blocked_since }: CaseResult): Content {
  return (
    sizeTally(record) > 0 &&
    entry('Record', [
      `passed ${describeTally(record)} in releases`,
      doubt && html`, then ${describeTally(doubt)} since <bdi>${doubt.since}</bdi>`,
      blocked_since && html` · blocked since <bdi>${blocked_since}</bdi>`,
    ])
  );
}
