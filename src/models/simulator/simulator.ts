import type { SimulatorSettings } from '../../config/settings/simulator.js';
import { Fault } from '../../core/errors.js';
import type { HttpClient } from '../../io/http/client.js';
import { toQuote, withoutBrokenWord } from '../../io/http/failures.js';
import type { Simulator } from '../../schema/simulated-user.js';
import { removeReasoning } from '../../text/reasoning.js';
import { connectJsonModel, explainCutOff } from '../json-model.js';
import { readMove, type Slip } from './move.js';
import { REPLY_SCHEMA, RULES, writePrompt } from './prompt.js';

const TRIES = 3;
const STRONGER = 'Try a stronger simulator.model';

/** For each slip, what the model is told before its next try, and what the team is told after the last. */
const SLIPS: Record<Slip, { reminder: string; cause: string }> = {
  no_json: {
    reminder: 'Reply with the one JSON object alone, and keep the message short.',
    cause: `its reply is no JSON with message and stop. ${STRONGER}`,
  },
  no_message: { reminder: 'Its message was empty. Write one.', cause: `it wrote no message. ${STRONGER}` },
  missing_fact: {
    reminder: 'Read your brief again. If it holds the fact, give it. If you can go on without the fact, do so.',
    cause: 'the agent asked for a fact that the case lacks. Add it to simulated_user.knows',
  },
  invented_fact: {
    reminder: 'It held a number or an address that your brief lacks. Make nothing up.',
    cause: 'it made up a number or an address that the case lacks. Add the real one to simulated_user.knows',
  },
  out_of_role: {
    reminder: 'You are the user. Write only what the user would type next.',
    cause: `it repeated the agent or its own brief. ${STRONGER}`,
  },
};

export async function connectSimulator(settings: SimulatorSettings, http: HttpClient): Promise<Simulator> {
  const task = { rules: RULES, schema: REPLY_SCHEMA, name: 'user_message' };
  const ask = await connectJsonModel(settings, { ...task, role: 'simulator', section: settings.section }, http);
  return {
    async speak(user, dialogue, call) {
      const prompt = writePrompt(user, dialogue);
      let reminder = '';
      for (let tries = 1; ; tries++) {
        const reply = await ask(prompt + reminder, call);
        const { cutOff, text = '', raw } = reply;
        const move = cutOff ? 'no_json' : readMove(removeReasoning(text), user, dialogue);
        if (typeof move !== 'string') return move;
        if (tries === TRIES) {
          const cause = explainCutOff(reply, settings, 'simulator') ?? SLIPS[move].cause;
          throw new Fault('bad_reply', `The simulated user could not go on, though asked ${TRIES} times: ${cause}.`, {
            quote: toQuote((cutOff ? withoutBrokenWord(text) : text) || raw),
          });
        }
        call.meter.extend(1);
        reminder = `\n\nYour last reply could not be used. ${SLIPS[move].reminder}`;
      }
    },
  };
}
