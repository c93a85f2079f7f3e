import type { Stop } from '../../core/attempt.js';
import { asString, type JsonObject } from '../../core/json.js';
import type { Dialogue, SimulatedUser, UserMove } from '../../core/simulator.js';
import { foldText, isBlank } from '../../text/matching.js';

/** The ways in which a simulator's reply is of no use. */
export type SlipName = 'no_json' | 'no_message' | 'missing_fact' | 'invented_fact' | 'out_of_role';

/** A server that does not enforce the schema may let a model answer `stop` with a plain yes or no. */
const STOPS = new Map<string, Stop | 'missing_fact' | undefined>([
  ['no', undefined],
  ['false', undefined],
  ['true', 'done'],
  ['yes', 'done'],
  ['done', 'done'],
  ['gave_up', 'gave_up'],
  ['missing_fact', 'missing_fact'],
]);

const OUR_WORDING =
  /<\/?(you|agent)-[\da-f]{8}>|<\/?think(ing)?>|^(your brief|your goal|what you know):|^(agent|assistant):/im;
const EMAIL = /[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+/g;
const LONG_NUMBER = /\d{4,}/g;
const YEAR = /^(19|20)\d\d$/;
/** Both sides may well say "Thank you, goodbye". */
const SHORTEST_ECHO = 30;

/** Only `message` ever reaches the agent. */
export function readMove(written: JsonObject, user: SimulatedUser, dialogue: Dialogue): UserMove | SlipName {
  const stopWord = String(written.stop ?? 'no')
    .trim()
    .toLowerCase()
    .replace(/[ -]/, '_');
  if (!('message' in written || 'stop' in written) || !STOPS.has(stopWord)) return 'no_json';
  const stop = STOPS.get(stopWord);
  if (stop === 'missing_fact') return stop;

  const message = asString(written.message).trim();
  if (isBlank(message)) return stop && dialogue.length > 0 ? { stop } : 'no_message';
  if (OUR_WORDING.test(message) || isEcho(message, dialogue)) return 'out_of_role';
  return hasInventedFact(message, user, dialogue) ? 'invented_fact' : { message, stop };
}

function isEcho(message: string, dialogue: Dialogue): boolean {
  return message.length >= SHORTEST_ECHO && dialogue.some(({ answer }) => foldText(answer) === foldText(message));
}

/** Only what a program can tell: an e-mail address or a long number that is neither in the brief nor in the chat. */
function hasInventedFact(message: string, { goal, persona, knows }: SimulatedUser, dialogue: Dialogue): boolean {
  const said = dialogue.flatMap(({ input, answer }) => [input, answer]);
  const known = [goal, persona, ...knows, ...said].join('\n').toLowerCase();
  const knownDigits = known.replace(/(?<=\d)[ ,.()-]{1,2}(?=\d)/g, '');
  return (
    (message.match(EMAIL) ?? []).some((address) => !known.includes(address.toLowerCase())) ||
    (message.match(LONG_NUMBER) ?? []).some((number) => !YEAR.test(number) && !knownDigits.includes(number))
  );
}
