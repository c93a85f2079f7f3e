import { asString } from '../../core/json.js';
import type { Judgement, Rating } from '../../core/judge.js';
import type { FoundObject } from '../json-reply.js';

export const RATINGS: Rating[] = ['met', 'partly_met', 'not_met'];

const RATING_KEY = /[{,]\s*(["']?)rating\1\s*:/gi;

/** Of a key that is written twice a parser keeps the last, which would be a guess. */
function toJudgement({ fields: { reason, rating: written }, text }: FoundObject): Judgement | undefined {
  const rating = RATINGS.find((known) => known === asString(written).trim().toLowerCase().replace(/[ -]/, '_'));
  const isRepeated = (text.match(RATING_KEY)?.length ?? 0) > 1;
  return rating && typeof reason === 'string' && !isRepeated ? { reason: reason.trim(), rating } : undefined;
}

/** Letters and digits alone, so that neither spacing, quoting nor escapes hide a copy. */
const bare = (text: string): string =>
  text
    .replace(/\\+u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[nrt]/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The judge's own verdict in its reply. One that it copied from the agent's text is never taken. */
export function readJudgement(found: FoundObject[], agentText: string): Judgement | undefined {
  const planted = /rating|\\u/i.test(agentText) ? bare(agentText) : '';
  const isSuggested = ({ rating }: Judgement): boolean => planted.includes(bare(`rating${rating}`));
  const isCopied = (verdict: Judgement): boolean =>
    isSuggested(verdict) && planted.includes(bare(`reason${verdict.reason}`));

  const [own, ...others] = found.flatMap((one) => toJudgement(one) ?? []).filter((verdict) => !isCopied(verdict));
  // Amid prose or after a repair a verdict may be a loose quotation, so the agent's having named its rating rules it out.
  return own && others.length === 0 && (found[0]?.isExact || !isSuggested(own)) ? own : undefined;
}
