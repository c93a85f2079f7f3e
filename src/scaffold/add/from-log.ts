import { InvalidInput } from '../../core/errors.js';
import { isAnswered, type LoggedTurn } from '../../logs/conversation.js';
import { type LoggedConversation, openLog } from '../../logs/log.js';
import { StandIns } from '../../logs/stand-ins.js';
import { counted } from '../../text/words.js';
import type { NewTurn } from '../new-case.js';

export interface LogChoices {
  conversation?: string;
  exchange?: string;
  map?: string[];
  keepAnswer?: boolean;
  /** False under `--no-tools`. */
  tools?: boolean;
  toolArgs?: boolean;
}

const MOST_LISTED = 10;

export async function takeTurnsFromLog(
  file: string,
  { cwd, secrets }: { cwd: string; secrets: string[] },
  choices: LogChoices,
): Promise<{ turns: NewTurn[]; answer?: string; notes: string[] }> {
  const refuse = (message: string): never => {
    throw new InvalidInput([{ file, message }]);
  };
  const pick = <T>(items: T[], what: string, choice: string): T =>
    (choice === 'last' ? items.at(-1) : items[Number(choice) - 1]) ??
    refuse(`There is no ${what} ${choice}. Give --${what} a number from 1 to ${items.length}, or "last".`);

  const { openings, load, unread } = await openLog({ files: [file], cwd, map: choices.map });
  const standIns = new StandIns(secrets);
  if (openings.length > 1 && choices.conversation === undefined) {
    const listed = [...(await load(openings.slice(0, MOST_LISTED))).values()].map((one, index) => ({
      message: `${index + 1}: ${standIns.redact(one).turns[0]?.input.slice(0, 60)}`,
    }));
    const message = `It holds ${openings.length} conversations. Pick one with --conversation N.`;
    throw new InvalidInput([{ file, message }, ...listed]);
  }
  const opening = pick(openings, 'conversation', choices.conversation ?? '1');
  const logged = (await load([opening])).get(opening) as LoggedConversation;
  const { turns: all, rating, unknownRoles } = standIns.redact(logged);
  const exchanges = choices.exchange === undefined ? all : [pick(all, 'exchange', choices.exchange)];
  if (exchanges.some(({ input }) => input === ''))
    refuse('A question in it has no text. Pick another with --exchange N.');

  // A log without a single call may simply not record them, so it says nothing about tools.
  const expectsTools = choices.tools !== false && all.some(({ calls }) => calls.length > 0);
  const turns = exchanges.map((turn) => {
    const calls = turn.calls.map(({ name, args }) =>
      choices.toolArgs && Object.keys(args).length > 0 ? { name, args } : name,
    );
    return { input: turn.input, expected_tools: expectsTools && isAnswered(turn) ? calls : undefined };
  });
  const answer = exchanges.at(-1)?.answer;
  if (choices.keepAnswer && answer === undefined)
    refuse('The last question has no answer to keep. Leave out --keep-answer.');
  if (choices.keepAnswer && rating === 'bad')
    refuse(
      'That conversation was rated badly, so its answer is not one to expect. Give the right one with --expected-output.',
    );

  const earlier = all.indexOf(exchanges[0] as LoggedTurn);
  const notes = [
    ...unread,
    earlier > 0 && `It is asked without the ${counted(earlier, 'exchange')} before it: see that it makes sense alone.`,
    exchanges.some(({ hasMedia }) => hasMedia) && 'An image or a file was left out. Add it with --attach.',
    unknownRoles.length > 0 && `Messages of an unknown role were left out: ${unknownRoles.join(', ')}.`,
    standIns.describe() && `Replaced by stand-ins: ${standIns.describe()}. Read the case for more.`,
  ].filter((note): note is string => Boolean(note));
  return { turns, answer: choices.keepAnswer ? answer : undefined, notes };
}
