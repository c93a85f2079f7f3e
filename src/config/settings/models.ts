import * as z from 'zod/mini';
import { labelledSchema } from '../../checks/labelled-answer.js';
import { isObject } from '../../core/json.js';
import { functionReference } from '../../schema/code.js';
import {
  defaulted,
  described,
  either,
  type KeyFault,
  type Keys,
  oneOrMany,
  optional,
  section,
} from '../../schema/collections.js';
import { choice, duration, trimmedText, wholeNumber } from '../../schema/values.js';
import { type ConnectionSettings, connectionKeys, findSignInFaults, SIGN_IN_KEYS } from './connection.js';
import { findHostedClaude, hasModelInUrl, pointAtModel } from './hosted-claude.js';
import { url } from './values.js';

const MODEL_URLS = { 'openai-chat': 'https://api.openai.com/v1', anthropic: 'https://api.anthropic.com' };
const DEFAULT_TIMEOUT_MS = 60_000;

const protocol = choice('openai-chat', 'anthropic');
const borrowingKeys = {
  ...connectionKeys,
  timeout: optional(duration({ least: 1 }), 'How long one reply may take.'),
};

export const judgeSection = z.pipe(
  section(
    {
      protocol: defaulted(protocol, 'openai-chat', 'How the judge is asked.'),
      url: optional(url, "The base URL. By default that of the protocol's own service."),
      run: optional(functionReference, 'In place of url: FILE:FUNCTION that asks a model of your choice.'),
      model: optional(trimmedText, 'The model that rates answers. Not needed with run, or a url that names it.'),
      ...connectionKeys,
      examples: optional(
        oneOrMany(
          either([trimmedText, labelledSchema], (value) => (isObject(value) ? 1 : 0)),
          { mayBeEmpty: true },
        ),
        'Labelled answers to show the judge: files, relative to this one, or rows.',
      ),
    },
    { check: findJudgeFaults },
  ),
  z.transform((written) => ({
    ...written,
    model: written.model ?? written.run ?? findHostedClaude(written.url)?.model ?? '',
    url: written.url ?? MODEL_URLS[written.protocol],
  })),
);

function findJudgeFaults(keys: Keys, unknown: string[]): KeyFault[] {
  if ('run' in keys) {
    return ['url', 'protocol', 'headers', ...SIGN_IN_KEYS]
      .filter((key) => key in keys)
      .map((key) => ({ path: [key], message: `judge.${key} is for a server, and judge.run has none. Remove one.` }));
  }
  return findServerFaults('judge', keys, unknown, 'Add it, or name a function in judge.run.');
}

function findServerFaults(name: string, keys: Keys, unknown: string[], fix: string): KeyFault[] {
  const isMissing = !('model' in keys) && unknown.length === 0 && !hasModelInUrl(keys);
  return [...(isMissing ? [{ message: `${name}.model is missing. ${fix}` }] : []), ...findSignInFaults(name, keys)];
}

export const simulatorSection = section(
  {
    protocol: optional(protocol, 'How the simulator is asked.'),
    url: optional(url, "The base URL. Without url and protocol, the judge's address and sign-in are used."),
    model: optional(trimmedText, 'The model that plays the user. Not needed with a url that names it.'),
    ...borrowingKeys,
  },
  { check: (keys, unknown) => findServerFaults('simulator', keys, unknown, 'Add it.') },
);

export const embeddingsSection = section(
  {
    url: optional(url, "The base URL of an OpenAI-style API. By default an openai-chat judge's, with its sign-in."),
    model: described(trimmedText, 'The embedding model.'),
    batch_size: defaulted(wholeNumber(2048), 96, 'The most texts in one request.'),
    ...borrowingKeys,
  },
  { shorthand: 'model', check: (keys) => findSignInFaults('embeddings', keys) },
);

export type JudgeSettings = z.output<typeof judgeSection>;
export type SimulatorSection = z.output<typeof simulatorSection>;
export type EmbeddingsSection = z.output<typeof embeddingsSection>;

/** How to reach a model of the gate's own. */
export interface ModelSettings extends ConnectionSettings, Pick<JudgeSettings, 'protocol' | 'url' | 'model' | 'run'> {
  /** The section that gives its address and sign-in, which messages name. By default `judge`. */
  section?: 'judge' | 'simulator' | 'embeddings';
}

export type EmbeddingsSettings = ModelSettings & Pick<EmbeddingsSection, 'batch_size'>;

interface ModelSections {
  judge?: ModelSettings;
  simulator?: SimulatorSection;
  embeddings?: EmbeddingsSection;
}

export function findSimulator({ simulator, judge }: ModelSections): ModelSettings | undefined {
  return simulator ? fillFromJudge('simulator', simulator, judge) : judge && { ...judge, section: 'judge' };
}

export function findEmbeddings({ embeddings, judge }: ModelSections): EmbeddingsSettings | undefined {
  const lender = judge?.protocol === 'openai-chat' && judge.run === undefined ? judge : undefined;
  return embeddings && { ...embeddings, ...fillFromJudge('embeddings', embeddings, lender) };
}

/** The judge's sign-in and headers are lent only together with the judge's address. */
function fillFromJudge(name: ModelSettings['section'], own: SimulatorSection, judge?: ModelSettings): ModelSettings {
  const { model = findHostedClaude(own.url)?.model ?? '' } = own;
  if (!judge || own.url !== undefined || own.protocol !== undefined) {
    const { protocol = 'openai-chat', url = MODEL_URLS[protocol], timeout = DEFAULT_TIMEOUT_MS } = own;
    return { ...own, model, protocol, url, timeout, section: name };
  }
  const { protocol, run } = judge;
  const url = protocol === 'anthropic' ? pointAtModel(judge.url, model) : judge.url;
  const { api_key, oauth, token_command, aws } =
    (own.api_key ?? own.oauth ?? own.token_command ?? own.aws) ? own : judge;
  return {
    ...own,
    ...{ model, protocol, url, run, api_key, oauth, token_command, aws },
    client_certificate: own.client_certificate ?? judge.client_certificate,
    headers: { ...judge.headers, ...own.headers },
    timeout: own.timeout ?? judge.timeout,
    section: 'judge',
  };
}
