import type { Judgement } from '../core/judge.js';
import { oneOrMany, optional } from '../schema/collections.js';
import { isBlank, searchIn } from '../text/matching.js';
import { counted } from '../text/words.js';
import { type CheckContext, defineCheck, type Finding, type Need, type NumberedTurn } from './check.js';
import { ADD_A_JUDGE, ANY_LANGUAGE, hasJudge, toFinding } from './judged.js';
import { formatList, phrase, quotePhrase } from './phrasing.js';

const TASK = `Decide whether the chunks that an AI agent retrieved hold the numbered facts. A fact is held when a reader \
with the chunks alone could state it, with the same numbers, names and conditions. Other wording is fine, and so is a \
fact spread over several chunks; a chunk that is only on the same topic is not enough. Unrelated chunks cost nothing. \
Use none of your own knowledge, and name each fact that is missing. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'The chunks hold every fact.',
  partly_met: 'The chunks hold some of the facts, or a part of one, but not all.',
  not_met: 'The chunks hold none of the facts.',
};

export const WHERE_CHUNKS_ARE = '"agent.reply.retrieved" or "agent.retrieval_tools"';

const CHUNKS: Need = {
  isMet: ({ abilities }) => abilities.retrieved,
  idle: `the agent reports no retrieved chunks: set ${WHERE_CHUNKS_ARE} to turn this on`,
};

export const retrieval = defineCheck({
  name: 'retrieval',
  keys: {
    context: optional(oneOrMany(phrase), 'The ground truth: facts that the answer must agree with.'),
  },
  field: 'context',
  // What was fetched for an early turn still serves a later answer.
  scope: 'conversation',
  matchesText: true,
  judgeCalls: (_, setup) => (hasJudge(setup) ? 1 : 0),
  needs: () => [CHUNKS],
  async run({ context: facts }, context): Promise<Finding> {
    const missed = notInChunks(facts, context.turns);
    const partial = context.turns.find((turn) => turn.trace_gap);
    if (partial && missed.length > 0 && context.settings.agent.reply.retrieved === undefined) {
      return {
        status: 'error',
        reason: `the chunks are not all known, since ${partial.trace_gap}`,
        turn: partial.number,
      };
    }
    if (context.turns.every((turn) => turn.retrieval_context === null)) {
      return { status: 'not_applicable', reason: `the reply reported no retrieved chunks: check ${WHERE_CHUNKS_ARE}` };
    }
    const chunks = chunksIn(context.turns);
    if (missed.length === 0) return { status: 'passed', reason: fetched(facts) };
    if (chunks.length === 0 || !hasJudge(context)) {
      const hint = chunks.length === 0 ? '' : ` (to accept other wording, ${ADD_A_JUDGE})`;
      const reason = `${neverFetched(facts, missed, context)} in ${counted(chunks.length, 'chunk')}${hint}`;
      return { status: 'failed', reason };
    }
    const wanted = missed.map((text, index) => ({ label: `fact_${index + 1}`, text }));
    const found = chunks.map((text, index) => ({ label: `chunk_${index + 1}`, text, fromAgent: true }));
    const judgement = await context.judge({ task: TASK, scale: SCALE, evidence: [...wanted, ...found] });
    return { ...toFinding(judgement, '', context), reason: asRated(judgement, facts, missed, context) };
  },
});

/** The chunks are searched as one text, because a splitter may cut a sentence in two. */
export function notInChunks(facts: string[], turns: NumberedTurn[]): string[] {
  const search = searchIn(chunksIn(turns).join('\n'), 'required');
  return facts.filter((item) => !search(item));
}

export function chunksIn(turns: NumberedTurn[]): string[] {
  return turns.flatMap((turn) => turn.retrieval_context ?? []).filter((chunk) => !isBlank(chunk));
}

function asRated({ rating }: Judgement, facts: string[], missed: string[], context: CheckContext): string {
  if (rating === 'met') return `${fetched(facts)}; the judge found ${missed.length} in other words`;
  const byJudge = rating === 'partly_met' ? 'only part of that' : 'none of that';
  return `${neverFetched(facts, missed, context)} word for word, and the judge found ${byJudge} in other words`;
}

function fetched({ length }: string[]): string {
  return `fetched all of the context, so the agent had the facts: recall ${length}/${length}`;
}

function neverFetched({ length }: string[], missed: string[], context: CheckContext): string {
  return `never fetched ${formatList(missed, (item) => quotePhrase(item, context))}: recall ${length - missed.length}/${length}`;
}
