import type { BalanceProvider, BalanceSettings, CreditSettings } from '../config/settings/credits.js';
import { rounded } from '../core/credits.js';
import { Fault } from '../core/errors.js';
import { asNumber, asObject, asObjects, type JsonObject } from '../core/json.js';
import { Call } from '../io/http/call.js';
import type { HttpClient } from '../io/http/client.js';
import { valuesAt } from '../io/http/json-path.js';
import { joinUrl } from '../io/http/redirects.js';
import { tidyHeaders } from '../targets/request.js';

export interface Balance {
  balance: number | null;
  warning?: string;
}

/** The balance, the reason why there is none, or undefined for a reply of another shape. */
type Reader = (reply: unknown) => number | string | undefined;

const TIMEOUT = 5000;
const NO_CAP = 'The key has no spending cap, and that says nothing about the account. Set a cap, or credits.budget.';

const PROVIDERS: Record<BalanceProvider, { base?: string; path: string; read(reply: JsonObject): ReturnType<Reader> }> =
  {
    openrouter: {
      base: 'https://openrouter.ai',
      path: '/api/v1/key',
      read: ({ data }) => (asObject(data).limit_remaining === null ? NO_CAP : asNumber(asObject(data).limit_remaining)),
    },
    deepseek: {
      base: 'https://api.deepseek.com',
      path: '/user/balance',
      read({ balance_infos }) {
        const accounts = asObjects(balance_infos);
        const dollars = asNumber(accounts.find(({ currency }) => currency === 'USD')?.total_balance);
        const hasOther = accounts.some(
          ({ currency, total_balance }) => currency !== 'USD' && asNumber(total_balance) !== 0,
        );
        if (dollars || (dollars === 0 && !hasOther) || accounts.length === 0) return dollars;
        return 'It is held in another currency than USD, such as CNY. Set credits.budget instead.';
      },
    },
    vercel: { base: 'https://ai-gateway.vercel.sh', path: '/v1/credits', read: ({ balance }) => asNumber(balance) },
    litellm: {
      path: '/key/info',
      read({ info }) {
        const { max_budget, spend } = asObject(info);
        if (max_budget === null) return NO_CAP;
        const [cap, spent] = [asNumber(max_budget), asNumber(spend)];
        return cap === undefined || spent === undefined ? undefined : rounded(cap - spent);
      },
    },
  };

interface Source {
  url: string;
  headers: Record<string, string>;
  keySetting: string;
  read: Reader;
}

function findSource(settings: Exclude<BalanceSettings, number>, unit: CreditSettings['unit']): Source | string {
  if (!('provider' in settings)) {
    const { url, path, headers } = settings;
    const read: Reader = (reply) => {
      const found = valuesAt(reply, path);
      return (
        (found.length === 1 ? asNumber(found[0]) : undefined) ??
        `There is not one number at ${path}. Check credits.balance.path.`
      );
    };
    return { url, headers: tidyHeaders(headers), keySetting: 'credits.balance.headers', read };
  }
  const { provider, api_key } = settings;
  if (unit !== 'usd') return `${provider} counts in dollars, and this run in credits. Set credits.unit to usd.`;
  const { base, path, read } = PROVIDERS[provider];
  // The address that people have at hand is the model API's, which ends in /v1.
  const home = settings.url?.replace(/\/v1\/?$/, '') ?? base;
  if (home === undefined) return `Set credits.balance.url to the address of your ${provider} server.`;
  const headers = { authorization: `Bearer ${api_key.trim()}` };
  return {
    url: joinUrl(home, path),
    headers,
    keySetting: 'credits.balance.api_key',
    read: (reply) => read(asObject(reply)),
  };
}

const reportUnknown = (why: string): Balance => ({ balance: null, warning: `The balance is unknown. ${why}` });

export async function readBalance(
  { balance, unit }: CreditSettings,
  http: HttpClient,
  signal: AbortSignal,
): Promise<Balance> {
  if (balance === undefined || typeof balance === 'number') return { balance: balance ?? null };
  try {
    const source = findSource(balance, unit);
    if (typeof source === 'string') return reportUnknown(source);
    const service = { ...source, name: 'The balance service', setting: 'credits.balance', timeout: TIMEOUT };
    const request = { url: source.url, headers: { 'cache-control': 'no-cache' } };
    const found = source.read(await Call.make(http, service, signal, (call) => call.json(request)));
    if (typeof found === 'number') return { balance: Math.max(0, found) };
    return reportUnknown(found ?? 'The reply holds no balance. Check credits.balance.provider and its url.');
  } catch (error) {
    return reportUnknown(error instanceof Fault ? error.message : 'Check the url and path under credits.balance.');
  }
}
