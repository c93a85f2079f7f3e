import { isObject, numberOf, objectOf, parseJson } from './json.js';

export type Meaning = 'no_credit' | 'wrong_key' | 'rate_limit' | 'outage' | 'refusal';

export type Headers = Record<string, string | string[] | undefined>;

/**
 * Read in order against an error's body, never against an answer. Matching its text and not its fields also finds a
 * provider's error that an agent or a gateway has wrapped in its own.
 */
const BY_BODY: [RegExp, Meaning][] = [
  [/openrouter_in_flight_budget/, 'rate_limit'],
  [
    /\b(insufficient_quota|credit_balance_exhausted|billing_error|budget_exceeded|provider_quota_exceeded)\b/,
    'no_credit',
  ],
  [/spend_limit_(exceeded|reached)|billing_hard_limit_reached|InsufficientQuotaError/, 'no_credit'],
  [/credit balance is too low|reached your specified (\w+ )?API usage limits|budget has been exceeded/i, 'no_credit'],
  // Gemini words its rate limit as OpenAI words an empty account, so its marks come first.
  [/RESOURCE_EXHAUSTED|retryDelay|ai\.google\.dev/, 'rate_limit'],
  [/exceeded your current quota|insufficient (credits?|balance|funds)|key limit exceeded/i, 'no_credit'],
  [/\b(invalid_api_key|authentication_error|API_KEY_INVALID|AuthenticationError)\b/, 'wrong_key'],
  [/rate[_ ]?limit|\bslow_down\b|throttling_error|too[_ ]many[_ ]requests/i, 'rate_limit'],
  // OpenRouter's moderation answers 403 to one question, with a key that is fine.
  [/"flagged_input"/, 'refusal'],
];

/** Only where no status says it. */
const OUTAGE = /overloaded|server_error|\bapi_error\b|timeout_error|service[_ ]unavailable|ECONNRESET/i;

function byStatus(status: number): Meaning {
  if (status === 402) return 'no_credit';
  if (status === 401 || status === 403) return 'wrong_key';
  if (status === 429) return 'rate_limit';
  return status === 408 || (status >= 500 && status !== 501) ? 'outage' : 'refusal';
}

/** The status that an error inside a 200 gives for itself. */
function statusWithin(body: string): number | undefined {
  const parsed = parseJson(body);
  const outer = objectOf(parsed);
  const error = isObject(outer.error) ? outer.error : outer;
  const leading = /^(?:Error code: )?(\d{3})\b/.exec(String(typeof parsed === 'object' ? error.message : body))?.[1];
  return [error.status, error.status_code, error.statusCode, error.code, leading]
    .map(numberOf)
    .find((status) => status !== undefined && status >= 400 && status < 600);
}

/** What a failure means: by its body first and its status second. An error inside a 200 has no status. */
export function meaningOf(body: string, httpStatus?: number): Meaning {
  const status = httpStatus ?? statusWithin(body);
  const named = BY_BODY.find(([pattern]) => pattern.test(body))?.[1];
  // Gemini's 402 carries the marks of its rate limit, and only OpenRouter's 402 passes.
  if (status === 402 && !body.includes('openrouter_in_flight_budget')) return 'no_credit';
  if (named !== undefined) return named;
  if (status !== undefined) return byStatus(status);
  return OUTAGE.test(body) ? 'outage' : 'refusal';
}

/** How long the service asks us to wait, in milliseconds. */
export function delayAsked(body: string, headers: Headers): number | undefined {
  const after = headers['retry-after'];
  const seconds = numberOf(after) ?? numberOf(/retryDelay\W+([\d.]+)s/.exec(body)?.[1]);
  const delay =
    numberOf(headers['retry-after-ms']) ??
    (seconds === undefined ? Date.parse(String(after)) - Date.now() : seconds * 1000);
  return Number.isNaN(delay) ? undefined : Math.max(0, delay);
}
