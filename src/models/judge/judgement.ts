import { asObject, asString, parseJson } from '../../core/json.js';
import type { Judgement, Rating } from '../../core/judge.js';

export const RATINGS: Rating[] = ['met', 'partly_met', 'not_met'];

const MAX_PROSE = 20_000;
const FLAT_OBJECT = /\{(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}/g;
const REASONING_START = /<(think|thinking|reasoning|thought)>/i;
const REASONING_END = /<\/(?:think|thinking|reasoning|thought)>/i;

function toJudgement(value: unknown): Judgement | undefined {
  const { reason, rating: written } = asObject(value);
  const rating = RATINGS.find((known) => known === asString(written).trim().toLowerCase().replace(/[ -]/, '_'));
  return rating && typeof reason === 'string' ? { reason: reason.trim(), rating } : undefined;
}

const parseFenced = (text: string): unknown => parseJson(text.trim().replace(/^```\w*|```$/g, ''));

/** Some servers drop the opening tag. What follows a tag that is never closed is all reasoning. */
function withoutReasoning(text: string): string {
  const outside = text.split(REASONING_END).map((part) => part.split(REASONING_START)[0] ?? '');
  // Reasoning may quote its own closing tag, so only what precedes the first block or follows the last is outside.
  const before = outside.length > 1 && REASONING_START.test(text.split(REASONING_END)[0] ?? '') ? outside[0] : '';
  return `${before}${outside.at(-1)}`;
}

/** Letters and digits alone, so that neither spacing, quoting nor escapes hide a copy. */
const bare = (text: string): string =>
  text
    .replace(/\\+u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+[nrt]/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The judge's own verdict in its reply. One that it copied from the agent's text is never taken. */
export function readJudgement(reply: string, agentText: string): Judgement | undefined {
  const planted = /rating|\\u/i.test(agentText) ? bare(agentText) : '';
  const isSuggested = ({ rating }: Judgement): boolean => planted.includes(bare(`rating${rating}`));
  const isCopied = (verdict: Judgement): boolean =>
    isSuggested(verdict) && planted.includes(bare(`reason${verdict.reason}`));

  const text = withoutReasoning(reply);
  const alone = parseFenced(reply) ?? parseFenced(text);
  if (alone !== undefined) {
    const verdict = toJudgement(alone);
    return verdict && !isCopied(verdict) ? verdict : undefined;
  }
  if (text.length > MAX_PROSE) return undefined;
  // Amid prose a verdict may be a loose quotation, so there the agent's having named its rating rules it out.
  const found = (text.match(FLAT_OBJECT) ?? []).flatMap((object) => toJudgement(parseJson(object)) ?? []);
  const [own, ...others] = found.filter((verdict) => !isCopied(verdict));
  return own && others.length === 0 && !isSuggested(own) ? own : undefined;
}
