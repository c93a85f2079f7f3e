import { createHash } from 'node:crypto';
import { groupBy, sum } from '../core/lists.js';
import { listWords } from '../text/facts.js';
import { foldLetters } from '../text/letters.js';
import { compareByChains } from './chains.js';
import { Cover } from './cover.js';
import type { Likeness } from './likeness.js';
import type { Log, Opening } from './log.js';
import { StandIns } from './stand-ins.js';

/** Every two questions are compared, so a log with more distinct ones is sampled. */
const MOST_QUESTIONS = 4500;
/** In choosing, a conversation that went badly weighs as much as this many others. */
const BAD_WEIGHT = 4;
/** From 0 to 1: how far a question's weight is shared with the questions that are near it. */
const CROWDING = 0.25;
const WORDS_IN_A_NAME = 3;

/** The conversations that open in the same words. */
export interface Question {
  /** Redacted. */
  text: string;
  openings: Opening[];
  /** How many conversations of the log it stands for. */
  traffic: number;
  /** The same, with those that went badly counting for more. */
  weight: number;
}

export interface Topic {
  /** The question that stands for it. */
  question: Question;
  name: string;
  /** The conversations that are nearer to this question than to any other that is chosen, and near enough. */
  conversations: number;
}

/** Numbers and addresses differ from one customer to the next, and the question stays the same. */
const toKey = ({ question }: Opening): string =>
  listWords(foldLetters(question).replace(/\S{1,64}@\S+|\d[\d -]*/g, ' 0 ')).join(' ') || question;

/** Priority sampling: each is kept by its weight and a hash of its text, and then stands for those that are not. */
function sample(groups: [string, Opening[]][]): Omit<Question, 'text'>[] {
  const weighed = groups.map(([key, openings]) => {
    const weight = sum(openings, ({ rating }) => (rating === 'bad' ? BAD_WEIGHT : 1));
    const luck = groups.length > MOST_QUESTIONS ? createHash('sha1').update(key).digest().readUInt32BE() / 2 ** 32 : 1;
    return { openings, weight, priority: weight / luck };
  });
  const cutOff = weighed.map(({ priority }) => priority).sort((a, b) => b - a)[MOST_QUESTIONS] ?? 0;
  return weighed
    .filter(({ priority }) => priority > cutOff)
    .map(({ openings, weight }) => {
      const scale = Math.max(1, cutOff / weight);
      return { openings, weight: weight * scale, traffic: openings.length * scale };
    });
}

/** The log's distinct questions. */
export function listQuestions(log: Log, secrets: string[]): Question[] {
  const standIns = new StandIns(secrets);
  return sample([...groupBy(log.openings, toKey)]).map((group) => {
    const { question: input, names } = group.openings[0] as Opening;
    const { turns } = standIns.redact({ turns: [{ input, hasMedia: false, calls: [] }], names });
    return { ...group, text: turns[0]?.input ?? '' };
  });
}

/**
 * Chooses up to `count` questions that cover the traffic. `likeness` is of the questions and then of the suite's, which
 * are there already. `covered` is the share of the traffic that is near one of the suite's.
 */
export function chooseTopics(
  questions: Question[],
  likeness: Likeness,
  count: number,
  { onlyUncovered = false } = {},
): { topics: Topic[]; covered: number } {
  const { size, values, near, same } = likeness;
  const cover = new Cover(likeness, questions.length);
  const sumTraffic = (some: Question[]): number => sum(some, ({ traffic }) => traffic);
  const covered = sumTraffic(questions.filter((_, index) => cover.getLikeness(index) >= near)) / sumTraffic(questions);
  const isOpen = questions.map((_, index) => !onlyUncovered || cover.getLikeness(index) < near);
  // A crowded topic would otherwise get many cases before a small one got its first.
  const weights = questions.map(({ weight }, row) => {
    const crowd = cover
      .getRow(row)
      .reduce(
        (total, value, index) => (value >= near ? total + value * (questions[index] as Question).traffic : total),
        0,
      );
    return isOpen[row] ? weight / crowd ** CROWDING : 0;
  });
  // Chains only guide the choice. What is a repeat, and what traffic a choice stands for, go by direct likeness.
  const areTooNear = (row: number, other: number): boolean =>
    (values[row * size + other] as number) >= (onlyUncovered ? near : same);
  const chosen = new Cover(compareByChains(likeness), questions.length).choose(count, weights, areTooNear);
  for (const row of chosen) cover.take(row);
  const nameTopic = createNamer(questions);
  const topics = chosen.map((row): Topic => {
    const own = cover.listOwned(row).filter((index) => cover.getLikeness(index) >= near && isOpen[index]);
    const question = questions[row] as Question;
    const members = own.map((index) => questions[index] as Question);
    return { question, name: nameTopic(question, members), conversations: Math.round(sumTraffic(members)) };
  });
  return { topics: topics.sort((a, b) => b.conversations - a.conversations), covered };
}

/** A topic is named by those words of its question that are common in it and rare elsewhere. */
function createNamer(questions: Question[]): (question: Question, members: Question[]) => string {
  const countWords = (some: Question[]): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const { text } of some)
      for (const word of new Set(listWords(text))) counts.set(word, (counts.get(word) ?? 0) + 1);
    return counts;
  };
  const everywhere = countWords(questions);
  return ({ text }, members) => {
    const here = countWords(members);
    const words = [...new Set(listWords(text.replace(/\S{1,64}@\S+/g, '')))].filter((word) => !/\d|^x+$/.test(word));
    const score = (word: string): number =>
      (here.get(word) ?? 0) *
      Math.log((1 + questions.length) / (everywhere.get(word) ?? 1)) *
      Math.min(word.length, 6) ** 2;
    const best = words.toSorted((a, b) => score(b) - score(a)).slice(0, WORDS_IN_A_NAME);
    const name = words.filter((word) => best.includes(word)).join('-');
    return name.slice(0, 50) || 'other';
  };
}
