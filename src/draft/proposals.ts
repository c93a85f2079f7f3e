import { isContainer, type JsonObject } from '../core/json.js';
import { isGreeting, type LoggedTurn } from '../logs/conversation.js';
import type { LoggedCall } from '../logs/messages.js';
import { clip } from '../report/plain.js';
import { listFacts, listWords } from '../text/facts.js';
import { containsText } from '../text/matching.js';

/** One check that a drafted case may get. */
export interface Proposal {
  key: 'must_contain' | 'must_not_contain' | 'expected_tools' | 'rubric';
  /** It is a single word and no fact, so a case gets only one such. */
  isKeyword?: boolean;
  item: string | { name: string; args?: JsonObject };
}

/** What the checks are taken from. All of it is redacted. */
interface Source {
  turns: LoggedTurn[];
  /** What the same question was answered in other conversations that did not go badly. */
  repeats: string[];
  standIns: string[];
}

const MOST_TURNS = 12;
const MOST_FACTS = 6;
const SHORTEST_KEYWORD = 5;
const SHORTEST_ANSWER = 10;
const COURTESY =
  /^(apolog|sorry|unfortunate|understand|thank|please|happy|welcome|assist|anything|question|further|hesitate|inconvenien|certainly)/;
const LONGEST_QUOTE = 80;

const listAsked = (turns: LoggedTurn[]): string => turns.map(({ input }) => input).join('\n');

/** The facts of the last answer that the user did not give, and that the agent usually states. */
function listOwnFacts({ turns, repeats, standIns }: Source): string[] {
  const asked = listAsked(turns);
  const answer = turns.at(-1)?.answer ?? '';
  const facts = listFacts(answer).filter(({ start, text }) => {
    const around = answer.slice(Math.max(0, start - 30), start + text.length + 30);
    return (
      !standIns.some((one) => (one.includes(text) || text.includes(one)) && around.includes(one)) &&
      !containsText(asked, text)
    );
  });
  return [...new Set(facts.map(({ text }) => text))].filter((text) => isUsual(text, repeats));
}

const isUsual = (text: string, repeats: string[]): boolean =>
  repeats.filter((other) => containsText(other, text, 'required')).length >= repeats.length * 0.75;

/**
 * The turns that the case asks. It stops where the agent did the last thing that can be checked, since thanks and
 * goodbyes prove nothing, and before a person took over or a file was sent.
 */
export function chooseTurns(source: Source, wentBadly: boolean): LoggedTurn[] {
  const end = source.turns.findIndex(
    (turn, index) => turn.input === '' || (index > 0 && (turn.hasMedia || source.turns[index - 1]?.isTakenOver)),
  );
  const usable = source.turns.slice(0, Math.min(MOST_TURNS, end === -1 ? MOST_TURNS : end));
  const isTelling = ({ calls, answer }: LoggedTurn, index: number): boolean =>
    answer !== undefined &&
    (wentBadly ||
      calls.length > 0 ||
      listOwnFacts({ ...source, turns: usable.slice(0, index + 1), repeats: [] }).length > 0);
  const isFarewell = ({ input }: LoggedTurn, index: number): boolean =>
    index > 0 && /^.{0,40}\b(thank|thx|bye)|شكرا/is.test(input);
  const last = usable.findLastIndex(
    (turn, index) => isTelling(turn, index) && (turn.calls.length > 0 || !isFarewell(turn, index)),
  );
  if (last === -1) return usable.slice(0, isGreeting(usable[0]) ? 2 : 1);
  return usable.slice(0, last + 1);
}

/** Only an argument that the user gave word for word is the same in every run. */
function describeCall({ name, args }: LoggedCall, asked: string): Proposal['item'] {
  const isGiven = (value: unknown): boolean =>
    !isContainer(value) &&
    /\d/.test(`${value}`) &&
    `${value}`.length > 2 &&
    containsText(asked, `${value}`, 'required');
  const given = Object.entries(args).filter(([, value]) => isGiven(value));
  return given.length > 0 ? { name, args: Object.fromEntries(given) } : { name };
}

/**
 * Where an answer has no number, link or name: its words that its repeats share, or that came from a tool. Failing
 * those, the longest word of an answer that says enough to have a subject.
 */
function listKeywords({ turns, repeats, standIns }: Source): string[] {
  const fromTools = JSON.stringify(turns.flatMap(({ calls }) => calls.map(({ result }) => result)));
  const fromUser = `${listAsked(turns)} ${standIns.join(' ')}`;
  const said = listWords(turns.at(-1)?.answer ?? '');
  const words = [...new Set(said)]
    .filter((word) => word.length >= SHORTEST_KEYWORD && !containsText(fromUser, word.slice(0, SHORTEST_KEYWORD)))
    .filter((word) => !COURTESY.test(word) && isUsual(word, repeats))
    .sort((a, b) => b.length - a.length);
  const grounded = words.filter((word) => repeats.length > 0 || containsText(fromTools, word));
  return grounded.length > 0 || said.length < SHORTEST_ANSWER ? grounded : words;
}

/** For a conversation that did not go badly. The best come first. */
export function proposeChecks(source: Source, abilities: { tools: boolean; judge: boolean }): Proposal[] {
  const { turns } = source;
  const answer = turns.at(-1)?.answer;
  const calls = abilities.tools ? turns.flatMap((turn) => turn.calls) : [];
  const items = calls.map((call) => describeCall(call, listAsked(turns)));
  const facts = listOwnFacts(source);
  const phrases = (facts.length > 0 ? facts : listKeywords(source)).slice(0, MOST_FACTS);
  const rubric = `Helps as much as this answer did, and does not contradict it: ${clip(answer?.replace(/\s+/g, ' ') ?? '', 400)}`;
  return [
    ...phrases.map((item): Proposal => ({ key: 'must_contain', item, isKeyword: facts.length === 0 })),
    ...[...new Map(items.map((item) => [JSON.stringify(item), item])).values()].map(
      (item): Proposal => ({ key: 'expected_tools', item }),
    ),
    ...(abilities.judge && answer ? [{ key: 'rubric' as const, item: rubric }] : []),
  ];
}

/** For a conversation that went badly. Nothing is expected of its answer, but asking the live agent can tell whether it still gives it. */
export function proposeRemedies({ turns }: Source, abilities: { judge: boolean; asks: boolean }): Proposal[] {
  const sentences = (turns.at(-1)?.answer ?? '').split(/(?<=[.!?؟。])\s+|\n+/).sort((a, b) => b.length - a.length);
  const [longest = ''] = sentences;
  const quote = longest.length > LONGEST_QUOTE ? longest.slice(0, LONGEST_QUOTE).replace(/\s\S*$/, '') : longest;
  const rubric = 'Does what the user asks or answers the question, without an error, a dodge or a needless refusal';
  return [
    ...(abilities.judge ? [{ key: 'rubric' as const, item: rubric }] : []),
    ...(abilities.asks && /\p{L}/u.test(quote) ? [{ key: 'must_not_contain' as const, item: quote }] : []),
  ];
}

/** What each tool returned. Where one was called in several ways, the arguments choose. */
export function listToolResults(turns: LoggedTurn[]): JsonObject {
  const byName = new Map<string, Map<string, LoggedCall>>();
  for (const call of turns.flatMap(({ calls }) => calls)) {
    if (call.result !== undefined)
      byName.set(call.name, (byName.get(call.name) ?? new Map()).set(JSON.stringify(call.args), call));
  }
  return Object.fromEntries(
    [...byName].map(([name, ways]) => {
      const choices = [...ways.values()].map(({ args, result }) => ({ args, result }));
      return [name, choices.length === 1 ? choices[0]?.result : choices];
    }),
  );
}
