import * as z from 'zod/mini';
import { isObject } from '../../core/json.js';
import { defaulted, described, either, oneOrMany, optional, section } from '../../schema/collections.js';
import { labelledSchema } from '../../schema/labelled.js';
import { choice, trimmedText } from '../../schema/values.js';
import { connectionKeys } from './agent.js';
import { url } from './values.js';

export const MODEL_URLS = { 'openai-chat': 'https://api.openai.com/v1', anthropic: 'https://api.anthropic.com' };

export const judgeSection = z.pipe(
  section({
    protocol: defaulted(choice('openai-chat', 'anthropic'), 'openai-chat', 'How the judge is asked.'),
    url: optional(url, "The base URL. By default that of the protocol's own service."),
    model: described(trimmedText, 'The model that rates answers.'),
    ...connectionKeys,
    examples: optional(
      oneOrMany(
        either([trimmedText, labelledSchema], (value) => (isObject(value) ? 1 : 0)),
        { mayBeEmpty: true },
      ),
      'Labelled answers to show the judge: files, relative to this one, or rows.',
    ),
  }),
  z.transform((written) => ({ ...written, url: written.url ?? MODEL_URLS[written.protocol] })),
);

export type JudgeSettings = z.output<typeof judgeSection>;

/** How to reach a model of the gate's own: the judge or the simulator. */
export type ModelSettings = Omit<JudgeSettings, 'examples'>;
