import type { Verdict } from '../judge/judge.js';
import { counted } from '../text/count.js';
import { searchIn } from '../text/matching.js';
import type { Check } from './check.js';
import type { Finding, RatingNeeded } from './plan.js';
import { ADD_A_JUDGE, ANY_LANGUAGE, findingFrom, hasJudge } from './rating.js';
import { isBlank, listed, quoted, type Scene, type SeenTurn } from './scene.js';

const TASK = `Decide whether the chunks that an AI agent retrieved hold the numbered facts. A fact is held when a reader \
with the chunks alone could state it, with the same numbers, names and conditions. Other wording is fine, and so is a \
fact spread over several chunks; a chunk that is only on the same topic is not enough. Unrelated chunks cost nothing. \
Use none of your own knowledge, and name each fact that is missing. ${ANY_LANGUAGE}`;

const SCALE = {
  met: 'The chunks hold every fact.',
  partly_met: 'The chunks hold some of the facts, or a part of one, but not all.',
  not_met: 'The chunks hold none of the facts.',
};

const WHERE_CHUNKS_ARE = '"agent.reply.retrieved" or "agent.retrieval_tools"';

export const retrieval: Check<'context'> = {
  name: 'retrieval',
  field: 'context',
  // What was fetched for an early turn still serves a later answer.
  scope: 'conversation',
  matchesText: true,
  ratings: (_, setup) => (hasJudge(setup) ? 1 : 0),
  whyIdle: ({ abilities }) =>
    abilities.retrieved ? undefined : `the agent reports no retrieved chunks: set ${WHERE_CHUNKS_ARE} to turn this on`,
  evaluate({ context }, scene, setup): Finding | RatingNeeded {
    if (scene.turns.every((turn) => turn.retrieval_context === null)) {
      return { status: 'not_applicable', reason: `the reply reported no retrieved chunks: check ${WHERE_CHUNKS_ARE}` };
    }
    const chunks = chunksIn(scene.turns);
    const missed = notInChunks(context, scene.turns);
    if (missed.length === 0) return { status: 'passed', reason: fetched(context) };
    if (chunks.length === 0 || !hasJudge(setup)) {
      const hint = chunks.length === 0 ? '' : ` (to accept other wording, ${ADD_A_JUDGE})`;
      const reason = `${neverFetched(context, missed, scene)} in ${counted(chunks.length, 'chunk')}${hint}`;
      return { status: 'failed', reason };
    }
    const facts = missed.map((text, index) => ({ label: `fact_${index + 1}`, text }));
    const found = chunks.map((text, index) => ({ label: `chunk_${index + 1}`, text, fromAgent: true }));
    return {
      request: { task: TASK, scale: SCALE, evidence: [...facts, ...found] },
      conclude: (verdict) => ({ ...findingFrom(verdict, '', scene), reason: asRated(verdict, context, missed, scene) }),
    };
  },
};

/** The chunks are searched as one text, because a splitter may cut a sentence in two. */
export function notInChunks(context: string[], turns: SeenTurn[]): string[] {
  const search = searchIn(chunksIn(turns).join('\n'));
  return context.filter((item) => !search(item));
}

function chunksIn(turns: SeenTurn[]): string[] {
  return turns.flatMap((turn) => turn.retrieval_context ?? []).filter((chunk) => !isBlank(chunk));
}

function asRated({ rating }: Verdict, context: string[], missed: string[], scene: Scene): string {
  if (rating === 'met') return `${fetched(context)}; the judge found ${missed.length} in other words`;
  const byJudge = rating === 'partly_met' ? 'only part of that' : 'none of that';
  return `${neverFetched(context, missed, scene)} word for word, and the judge found ${byJudge} in other words`;
}

function fetched({ length }: string[]): string {
  return `fetched all of the context, so the agent had the facts: recall ${length}/${length}`;
}

function neverFetched({ length }: string[], missed: string[], scene: Scene): string {
  return `never fetched ${listed(missed, (item) => quoted(item, scene))}: recall ${length - missed.length}/${length}`;
}
