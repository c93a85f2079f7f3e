import type * as z from 'zod/mini';
import { described, optional, section } from '../../schema/collections.js';
import { choice, duration, trimmedText } from '../../schema/values.js';
import { connectionKeys } from './agent.js';
import { MODEL_URLS, type ModelSettings } from './judge.js';
import { url } from './values.js';

const DEFAULT_TIMEOUT_MS = 60_000;

export const simulatorSection = section({
  protocol: optional(choice('openai-chat', 'anthropic'), 'How the simulator is asked.'),
  url: optional(url, "The base URL. Without url and protocol, the judge's address and key are used."),
  model: described(trimmedText, 'The model that plays the user.'),
  ...connectionKeys,
  timeout: optional(duration({ least: 1 }), 'How long one reply may take.'),
});

export type SimulatorSection = z.output<typeof simulatorSection>;

export interface SimulatorSettings extends ModelSettings {
  /** The section that gives its address and key, which messages name. */
  section: 'simulator' | 'judge';
}

/** The judge's key and headers are lent only together with the judge's address. */
export function findSimulator(settings: {
  simulator?: SimulatorSection;
  judge?: ModelSettings;
}): SimulatorSettings | undefined {
  const { simulator: own, judge } = settings;
  if (!own) return judge && { ...judge, section: 'judge' };
  if (!judge || own.url !== undefined || own.protocol !== undefined) {
    const { protocol = 'openai-chat', url = MODEL_URLS[protocol], timeout = DEFAULT_TIMEOUT_MS } = own;
    return { ...own, protocol, url, timeout, section: 'simulator' };
  }
  const { api_key = judge.api_key, timeout = judge.timeout } = own;
  const headers = { ...judge.headers, ...own.headers };
  return { ...own, protocol: judge.protocol, url: judge.url, api_key, timeout, headers, section: 'judge' };
}
