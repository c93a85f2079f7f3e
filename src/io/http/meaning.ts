import { asNumber, asObject, asString, isObject, parseJson } from '../../core/json.js';

type Meaning =
  | 'no_credit'
  | 'daily_quota'
  | 'too_large'
  | 'wrong_key'
  | 'unknown_model'
  | 'filtered'
  | 'rate_limit'
  | 'outage'
  | 'refusal';

export type Headers = Record<string, string | string[] | undefined>;

type Rule = [pattern: RegExp, meaning: Meaning, onlyUnder?: (number | undefined)[]];

/** The status of an error inside a 200. */
const NONE = undefined;

/**
 * Read in order against an error's body, never against an answer. Matching its text and not its fields also finds a
 * provider's error that an agent or a gateway has wrapped in its own. Everyday words count only under some statuses,
 * since a refused request is often echoed back with its question.
 */
const BY_BODY: Rule[] = [
  [/openrouter_in_flight_budget/, 'rate_limit'],
  [/\b(insufficient_quota|credit_balance_exhausted|billing_error)\b|InsufficientQuotaError/, 'no_credit'],
  [/\b(budget_exceeded|provider_quota_exceeded)\b|spend_limit_(exceeded|reached)/, 'no_credit'],
  [/credit balance is too low|API usage limits|exceeded your current quota.{0,200}openai\.com/i, 'no_credit'],
  [/Error code: 402\b/, 'no_credit', [500, 502, NONE]],
  [/prepayment credits are depleted/, 'no_credit', [429, 500, NONE]],
  [/usage limits/i, 'no_credit', [400]],
  [/key limit exceeded/i, 'no_credit', [403, NONE]],
  [/exceeded its monthly spending cap/, 'no_credit', [429, 500, NONE]],
  [
    /used all available credits|reached its monthly spending limit|have any credits/,
    'no_credit',
    [403, 429, 500, NONE],
  ],
  [/Too many tokens per day/i, 'daily_quota', [429, 500, NONE]],
  [/Request too large for .{1,200} tokens per min/, 'too_large', [413, 429, 500, NONE]],
  // Gemini words its rate limit as OpenAI words an empty account, so its marks come first.
  [/RESOURCE_EXHAUSTED|retryDelay|ai\.google\.dev\/\S*rate-limit/, 'rate_limit'],
  // Frameworks often pass on only the text of their model's error, and Mastra does so under a 500.
  [/exceeded your current quota|insufficient credits|budget has been exceeded/i, 'no_credit', [500, NONE]],
  [/\b(invalid_api_key|authentication_error|API_KEY_INVALID|AuthenticationError)\b/, 'wrong_key'],
  [/Please pass a valid API key|API key not valid\.|anthropic-workspace-id is required/, 'wrong_key', [400, 500, NONE]],
  [/\b(rate_limit_(exceeded|error)|\w*RateLimitError|slow_down|throttling_error|too_many_requests)\b/, 'rate_limit'],
  [/rate[_ ]?limit|too many requests/i, 'rate_limit', [403, NONE]],
  // OpenRouter's moderation answers 403 to one question, with a key that is fine.
  [/"flagged_input"/, 'filtered'],
  [
    /\b(content_filter|content_policy_violation|invalid_prompt|ContentPolicyViolationError)\b/,
    'filtered',
    [400, 403, 500, NONE],
  ],
  // Azure's wording, which is all that LangGraph and Mastra pass on.
  [/was filtered due to the prompt triggering/, 'filtered', [400, 500, NONE]],
  [/\b(model_not_found|DeploymentNotFound)\b|not_found_error.{0,40}model:/, 'unknown_model'],
  [/\bmodels?[ /]\S+ (is )?(not found|does not exist)/i, 'unknown_model', [404]],
  [/not a valid model ID|Invalid model name|Model Not Exist|model identifier is invalid/, 'unknown_model', [400, 404]],
];

/** Only where no status says it. */
const OUTAGE = /overloaded|server_error|\bapi_error\b|timeout_error|server_timeout|service[_ ]unavailable|ECONNRESET/i;

function byStatus(status: number): Meaning {
  if (status === 402) return 'no_credit';
  if (status === 401 || status === 403) return 'wrong_key';
  if (status === 429) return 'rate_limit';
  return status === 408 || (status >= 500 && status !== 501) ? 'outage' : 'refusal';
}

/** The status that an error inside a 200 gives for itself. */
function statusWithin(body: string): number | undefined {
  const parsed = parseJson(body);
  const outer = asObject(parsed);
  const error = isObject(outer.error) ? outer.error : outer;
  const leading = /^(?:Error code: )?(\d{3})\b/.exec(isObject(parsed) ? asString(error.message) : body)?.[1];
  return [error.status, error.status_code, error.statusCode, error.code, leading]
    .map(asNumber)
    .find((status) => status !== undefined && status >= 400 && status < 600);
}

/** What a failure means: by its body first and its status second. An error inside a 200 has no status. */
export function classifyError(body: string, httpStatus?: number): Meaning {
  const status = httpStatus ?? statusWithin(body);
  const named = BY_BODY.find(([pattern, , under]) => (under?.includes(httpStatus) ?? true) && pattern.test(body))?.[1];
  // Gemini's 402 carries the marks of its rate limit, and only OpenRouter's 402 passes.
  if (status === 402 && !body.includes('openrouter_in_flight_budget')) return 'no_credit';
  if (named !== undefined) return named;
  if (status !== undefined) return byStatus(status);
  return OUTAGE.test(body) ? 'outage' : 'refusal';
}

/** How long the service asks us to wait, in milliseconds. */
export function delayAsked(body: string, headers: Headers): number | undefined {
  const after = headers['retry-after'];
  const seconds = asNumber(after) ?? asNumber(/retryDelay\W+([\d.]+)s/.exec(body)?.[1]);
  const delay =
    asNumber(headers['retry-after-ms']) ??
    (seconds === undefined ? Date.parse(String(after)) - Date.now() : seconds * 1000);
  return Number.isNaN(delay) ? undefined : Math.max(0, delay);
}
