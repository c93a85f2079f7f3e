import type * as z from 'zod/mini';
import { isObject } from '../../core/json.js';
import { defaulted, described, either, optional, section, valueAt } from '../../schema/collections.js';
import { amount, choice } from '../../schema/values.js';
import { headers, headerValue, jsonPath, url } from './values.js';

const provider = choice('openrouter', 'deepseek', 'vercel', 'litellm');

const balance = either(
  [
    amount,
    section({
      url: described(url, 'Where the balance is reported.'),
      path: described(jsonPath, 'The balance in that reply.'),
      headers: optional(headers, 'Headers for that request.'),
    }),
    section({
      provider: described(provider, 'The service to ask.'),
      api_key: described(headerValue, 'The key whose balance is read.'),
      url: optional(url, "The service's address, where it is your own."),
    }),
  ],
  (value) => {
    if (!isObject(value)) return 0;
    return (valueAt(value, 'provider') ?? valueAt(value, 'api_key')) === undefined ? 1 : 2;
  },
);

export const creditsSection = section({
  unit: defaulted(choice('credits', 'usd'), 'credits', 'The unit of prices, the budget and the balance.'),
  budget: optional(amount, 'The most that one run may spend.'),
  balance: optional(balance, 'What is left: a number, { url, path } or { provider, api_key }.'),
  when_short: defaulted(choice('run', 'refuse'), 'run', 'What to do when the estimate is more than is available.'),
});

export type CreditSettings = z.output<typeof creditsSection>;
export type BalanceProvider = z.output<typeof provider>;
export type BalanceSettings = z.output<typeof balance>;
