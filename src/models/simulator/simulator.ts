import type { ModelSettings } from '../../config/settings/models.js';
import type { Simulator } from '../../core/simulator.js';
import { connectJsonModel, Slip } from '../json-model.js';
import type { ModelHost } from '../service.js';
import { readMove, type SlipName } from './move.js';
import { REPLY_SCHEMA, RULES, writePrompt } from './prompt.js';

const STRONGER = 'Try a stronger simulator.model';

const SLIPS: Record<SlipName, Slip> = {
  no_json: new Slip(
    'Reply with the one JSON object alone, and keep the message short.',
    `its reply is no JSON with message and stop. ${STRONGER}`,
  ),
  no_message: new Slip('Its message was empty. Write one.', `it wrote no message. ${STRONGER}`),
  missing_fact: new Slip(
    'Read your brief again. If it holds the fact, give it. If you can go on without the fact, do so.',
    'the agent asked for a fact that the case lacks. Add it to simulated_user.knows',
  ),
  invented_fact: new Slip(
    'It held a number or an address that your brief lacks. Make nothing up.',
    'it made up a number or an address that the case lacks. Add the real one to simulated_user.knows',
  ),
  out_of_role: new Slip(
    'You are the user. Write only what the user would type next.',
    `it repeated the agent or its own brief. ${STRONGER}`,
  ),
};

export async function connectSimulator(settings: ModelSettings, host: ModelHost): Promise<Simulator> {
  const task = { rules: RULES, schema: REPLY_SCHEMA, name: 'user_message', tries: 3 };
  const ask = await connectJsonModel(
    settings,
    { ...task, role: 'simulator', failure: 'The simulated user could not go on' },
    host,
  );
  return {
    speak: (user, dialogue, call) =>
      ask(
        {
          prompt: writePrompt(user, dialogue),
          read([only, ...others]) {
            const move = only && others.length === 0 ? readMove(only.fields, user, dialogue) : 'no_json';
            return typeof move === 'string' ? SLIPS[move] : move;
          },
        },
        call,
      ),
  };
}
