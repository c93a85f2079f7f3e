import type { Setup } from '../checks/check.js';
import type { Settings } from '../config/settings/settings.js';
import { groupBy } from '../core/lists.js';
import { createIdGenerator } from '../import/importer.js';
import type { LoggedTurn } from '../logs/conversation.js';
import type { Log, LoggedConversation, Opening } from '../logs/log.js';
import type { StandIns } from '../logs/stand-ins.js';
import type { Topic } from '../logs/topics.js';
import { type NewCase, omitEmpty, writeTurns } from '../scaffold/new-case.js';
import { counted } from '../text/words.js';
import { keepCatching } from './proof.js';
import { chooseTurns, listToolResults, type Proposal, proposeChecks, proposeRemedies } from './proposals.js';

const MOST_REPEATS = 4;
const MOST_PHRASES = 3;

/** A drafted case before it is written, whose proposals may still be dropped. */
export interface DraftCase {
  id: string;
  topic: Topic;
  source: string;
  turns: LoggedTurn[];
  wentBadly: boolean;
  proposals: Proposal[];
  knownFailure?: string;
  notes: string[];
}

interface Drafting {
  log: Log;
  setup: Setup<Settings>;
  standIns: StandIns;
  /** By id, the question of each case that the suite has. */
  taken: Map<string, string>;
  asks: boolean;
}

/** The conversation to draft from, and others that asked in the very same words. */
function chooseOpenings(openings: Opening[]): { main: Opening; repeats: Opening[]; wentBadly: boolean } {
  const count = (some: Opening[], rating: Opening['rating']): number =>
    some.filter((one) => one.rating === rating).length;
  // An answer that was rated badly is no better where nobody rated it.
  const sound = [...groupBy(openings, ({ answer }) => answer).values()]
    .filter((same) => count(same, 'bad') <= count(same, 'good'))
    .sort(
      (a, b) =>
        Number(Boolean(b[0]?.answer)) - Number(Boolean(a[0]?.answer)) ||
        count(b, 'good') - count(a, 'good') ||
        b.length - a.length,
    )
    .flatMap((same) => same.filter(({ rating }) => rating !== 'bad'));
  const main = sound.find(({ rating }) => rating === 'good') ?? sound[0];
  if (!main) return { main: openings.find(({ rating }) => rating === 'bad') as Opening, repeats: [], wentBadly: true };
  const others = sound.filter((one) => one !== main && one.question === main.question);
  const step = Math.ceil(others.length / MOST_REPEATS);
  return { main, repeats: others.filter((_, index) => index % step === 0), wentBadly: false };
}

/** Reads each topic's conversation whole, and proposes the checks that catch a spoiled answer. */
export async function draftTopics(
  topics: Topic[],
  { log, setup, standIns, taken, asks }: Drafting,
): Promise<DraftCase[]> {
  const chosen = topics.map((topic) => ({ topic, ...chooseOpenings(topic.question.openings) }));
  const loaded = await log.load(chosen.flatMap(({ main, repeats }) => [main, ...repeats]));
  const abilities = { tools: setup.abilities.tools, judge: setup.settings.judge !== undefined, asks };
  const giveId = createIdGenerator(taken);
  const drafts = chosen.flatMap(({ topic, main, repeats, wentBadly }): DraftCase | [] => {
    const conversation = standIns.redact(loaded.get(main) as LoggedConversation);
    const turns = chooseTurns({ ...conversation, repeats: [] }, wentBadly);
    if (turns.length === 0) return [];
    // These are only searched, and never printed.
    const answers = repeats.flatMap((one) => {
      const other = loaded.get(one)?.turns.slice(0, turns.length) ?? [];
      const isSame =
        other.length === turns.length &&
        other.every(({ input }, index) => input === loaded.get(main)?.turns[index]?.input);
      return (isSame && other.at(-1)?.answer) || [];
    });
    const source = { turns, repeats: answers, standIns: conversation.standIns };
    const notes = [
      wentBadly && 'It went badly, so nothing is taken from its answer.',
      turns.some(({ hasMedia }) => hasMedia) &&
        'The user also sent a file, which the log does not hold. Add it under attachments.',
      conversation.unknownRoles.length > 0 &&
        `Messages of an unknown role were left out: ${conversation.unknownRoles.join(', ')}.`,
    ].filter((note) => typeof note === 'string');
    const proposals = (wentBadly ? proposeRemedies : proposeChecks)(source, abilities);
    return { id: giveId(topic.name, ''), topic, source: conversation.source, turns, wentBadly, proposals, notes };
  });
  const answers = drafts.flatMap(({ turns }) => turns.at(-1)?.answer ?? []);
  for (const [place, draft] of drafts.entries()) {
    const others = [...answers.slice(place), ...answers.slice(0, place)];
    if (!draft.wentBadly) draft.proposals = await keepCatching(draft.proposals, draft.turns, others, setup);
  }
  return drafts;
}

/** A case as it is written, with notes under keys that a case file ignores. */
export function writeCase(draft: DraftCase, conversations: number, setup: Setup<Settings>): NewCase {
  const { id, topic, source, turns, proposals, knownFailure, notes } = draft;
  const list = <Item = string>(key: Proposal['key']): Item[] =>
    proposals.flatMap((one) => (one.key === key ? (one.item as Item) : []));
  const tools = list<{ name: string; args?: Record<string, unknown> }>('expected_tools');
  const share = (100 * topic.conversations) / conversations;
  const unchecked =
    proposals.length === 0 ? ['It has no check, so it is not scored. Say what a right answer holds.'] : [];
  return omitEmpty({
    id,
    ...writeTurns(turns.map(({ input }) => ({ input }))),
    must_contain: list('must_contain').slice(0, proposals.some(({ isKeyword }) => isKeyword) ? 1 : MOST_PHRASES),
    must_not_contain: list('must_not_contain'),
    rubric: list('rubric'),
    ...(tools.length > 0 && {
      expected_tools: tools.map((tool) => (tool.args ? tool : tool.name)),
      tool_match: 'includes' as const,
    }),
    tool_results: setup.abilities.toolResults ? listToolResults(turns) : undefined,
    known_failure: knownFailure,
    tags: [topic.name],
    'x-traffic': `${Number(share.toPrecision(2))}% of the log (${counted(topic.conversations, 'conversation')})`,
    'x-source': source,
    'x-note': [...notes, ...unchecked].join(' ') || undefined,
  });
}
