import { Fault } from '../../core/errors.js';
import type { Service } from './client.js';
import { classifyError, delayAsked, type Headers } from './meaning.js';
import { MAX_WAIT } from './rate-limiter.js';
import { nameUrlSetting, shownUrl } from './redirects.js';

interface Failure {
  /** Absent for an error that one of the team's functions raised. */
  url?: URL;
  body: string;
  headers: Headers;
  /** Absent for an error inside a 200. */
  status?: number;
}

function keyAdvice(service: Service, { url, body, status }: Failure): string {
  const { setting, keySetting, url: home } = service;
  if (body.includes('anthropic-workspace-id'))
    return `This key needs its workspace's id as the header anthropic-workspace-id, in ${setting}.headers.`;
  if (url && url.origin !== new URL(home).origin)
    return `Credentials are not sent to another origin than that of ${nameUrlSetting(service)}: set it to the final address.`;
  if (status !== 401 && status !== 403) return `Check ${keySetting}, and the key that it uses for its own model.`;
  if (isPage(body)) return `It shows a login page: put a token that passes it in ${setting}.headers.`;
  return `Check ${keySetting}.`;
}

/** What LangGraph's Python server leaves of an error's text, over any protocol. */
export const HIDDEN_ERROR = 'An internal error occurred';

/** In the JSON that a program gets, and in the page that a browser gets. */
const VERCEL_PROTECTION = /"vercel_auth_enabled"|"Protected deployment"|vercel\.com\/sso-api/;

/** The reply is not quoted: it holds nothing but a login address with a nonce. */
function toProtectionFault({ name, setting }: Service, how: string): Fault {
  const fix = `Send the project's secret for Protection Bypass for Automation as x-vercel-protection-bypass in ${setting}.headers.`;
  const message = `${name} is behind Vercel's Deployment Protection (${how}). ${fix}`;
  return new Fault('auth', message, { status: 401, mayHaveActed: false });
}

/** How nginx and Azure say it. Most servers end the handshake instead. */
const WANTS_CERTIFICATE = /No required SSL certificate was sent|The SSL certificate error|Client Certificate Required/i;
const CERTIFICATE_ALERT = /ALERT_(CERTIFICATE_\w+|BAD_CERTIFICATE|UNKNOWN_CA|UNSUPPORTED_CERTIFICATE|DECRYPT_ERROR)/;

function toCertificateFault({ name, setting }: Service, how: string): Fault {
  const message = `${name} asks for a client certificate that it trusts (${how}). Set or check ${setting.split('.')[0]}.client_certificate.`;
  return new Fault('auth', message, { sent: false, mayHaveActed: false });
}

/** The fault for an error that a service sent, with a status or inside a 200. */
export function toHttpFault(service: Service, failure: Failure): Fault {
  const { url, body, headers, status } = failure;
  const { name, setting } = service;
  const how = `${status === undefined ? 'an error inside the reply' : `HTTP ${status}`} from ${url ? shownUrl(url) : service.urlSetting}`;
  const details = { quote: toQuote(body), status, body, mayHaveActed: status === undefined || status >= 500 };
  const retryAfterMs = delayAsked(body, headers);
  if (status === 401 && VERCEL_PROTECTION.test(body)) return toProtectionFault(service, how);
  if (status !== undefined && status < 500 && isPage(body) && WANTS_CERTIFICATE.test(body))
    return toCertificateFault(service, how);
  switch (classifyError(isPage(body) ? '' : body, status)) {
    case 'no_credit':
      return new Fault(
        'no_credit',
        `${name} is out of credit (${how}). Add credit or raise its spending limit.`,
        details,
      );
    case 'daily_quota':
      return new Fault(
        'no_credit',
        `${name} has used up its quota for the day (${how}). Raise the quota, or resume the run tomorrow.`,
        details,
      );
    case 'too_large':
      return new Fault(
        'bad_reply',
        `${name} takes fewer tokens a minute than this one request has (${how}). Raise its limit, or send less.`,
        details,
      );
    case 'wrong_key':
      return new Fault('auth', `${name} refused the key (${how}). ${keyAdvice(service, failure)}`, details);
    case 'unknown_model':
      return service.model === undefined
        ? new Fault('bad_reply', `${name} asks for a model that its provider does not know (${how}).`, details)
        : new Fault(
            'auth',
            `${name} does not know the model ${JSON.stringify(service.model)} (${how}). Check ${setting}.model, and that the key may use it.`,
            details,
          );
    case 'filtered': {
      // A case that expected a 500 would pass on any outage.
      const isExpectable = setting === 'agent' && status !== undefined && status < 500;
      const fix = isExpectable
        ? `If it should be, give the case expected_status: ${status}.`
        : 'Reword the case or the filter.';
      return new Fault('bad_reply', `${name} was stopped by its provider’s content filter (${how}). ${fix}`, details);
    }
    case 'rate_limit': {
      if (body.includes(HIDDEN_ERROR)) {
        const causes =
          'is rate limited or out of credit, and its server hides which. See its logs and its model’s account.';
        return new Fault('transient', `${name} ${causes}`, { ...details, retryAfterMs, cause: 'rate_limit' });
      }
      const fix =
        retryAfterMs !== undefined && retryAfterMs > MAX_WAIT
          ? `It asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s, and the longest is ${MAX_WAIT / 1000} s: run again later.`
          : 'Lower concurrency or raise its limit.';
      const message = `${name} is rate limited (${how}). ${fix}`;
      return new Fault('transient', message, { ...details, retryAfterMs, cause: 'rate_limit' });
    }
    case 'outage': {
      const kind = headers['x-should-retry'] === 'false' ? 'bad_reply' : 'transient';
      return new Fault(kind, `${name} failed (${how}). See its logs, or run again later.`, {
        ...details,
        retryAfterMs,
      });
    }
    case 'refusal': {
      if (status === undefined) return new Fault('bad_reply', `${name} failed (${how}). See its logs.`, details);
      const isMissing = status === 404 || status === 405;
      // Every call to a model of the gate's own goes to one address, so no later one can do better.
      if (isMissing && /^(judge|simulator|embeddings)$/.test(setting))
        return new Fault(
          'auth',
          `${name} refused the request (${how}). Check ${setting}.url and ${setting}.model.`,
          details,
        );
      const fix = isMissing ? nameUrlSetting(service) : `the settings under ${setting}`;
      return new Fault('bad_reply', `${name} refused the request (${how}). Check ${fix}.`, details);
    }
  }
}

const UNREACHABLE: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'the host name is unknown',
  EAI_AGAIN: 'the host name could not be looked up',
  EHOSTUNREACH: 'no route to the host',
  ENETUNREACH: 'no route to the network',
  UND_ERR_CONNECT_TIMEOUT: 'connecting timed out',
};

/** The fault for an error of the connection itself. */
export function toNetworkFault(
  service: Service,
  url: URL,
  error: unknown,
  { viaProxy, hasCertificate }: { viaProxy: boolean; hasCertificate: boolean },
): Fault {
  const { name, setting } = service;
  const { code = 'no code', message = '' } = error as Partial<NodeJS.ErrnoException>;
  const unsent = { sent: false, mayHaveActed: false };
  const check = viaProxy ? 'Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY' : `Check ${nameUrlSetting(service)}`;
  const unreachable = (cause: string): string =>
    `${name} could not be reached at ${shownUrl(url)}${viaProxy ? ' through the proxy' : ''}: ${cause}.`;
  const proxyStatus = /^Proxy (?:response \((\d+)\)|Authentication Required \((407)\))/.exec(message);
  if (proxyStatus) {
    const status = proxyStatus[1] ?? proxyStatus[2];
    return new Fault(
      Number(status) >= 500 ? 'transient' : 'bad_reply',
      `${unreachable(`the proxy answered HTTP ${status}`)} ${check}.`,
      unsent,
    );
  }
  const cause = UNREACHABLE[code];
  if (cause) return new Fault('transient', `${unreachable(`${cause} (${code})`)} ${check}, and that it is up.`, unsent);
  if (CERTIFICATE_ALERT.test(code)) return toCertificateFault(service, `${code} from ${shownUrl(url)}`);
  if (/CERT|SSL|TLS|SIGNATURE|EPROTO/.test(code)) {
    // TLS 1.2 has no alert of its own for a missing certificate.
    const fix = code.includes('HANDSHAKE_FAILURE')
      ? `It may ask for a client certificate: set or check ${setting}.client_certificate.`
      : `${check}; NODE_EXTRA_CA_CERTS adds a private certificate authority.`;
    return new Fault('bad_reply', `${unreachable(`the secure connection failed (${code})`)} ${fix}`, unsent);
  }
  if (code === 'UND_ERR_INVALID_ARG' || code === 'UND_ERR_NOT_SUPPORTED' || code === 'ERR_INVALID_URL') {
    const fix = `${check}, and that ${setting}.headers and the key hold no line break or character outside Latin-1.`;
    return new Fault('bad_reply', `${unreachable('the request cannot be sent as written')} ${fix}`, unsent);
  }
  if (/^(Z_|ERR__ERROR_)/.test(code))
    return new Fault('bad_reply', `${name} sent a compressed reply that is damaged (${code}). See its logs.`);
  const fix = hasCertificate
    ? `See its logs: it may not trust ${setting}.client_certificate.`
    : 'See its logs, or run again later.';
  const dropped = `${name} dropped the connection at ${shownUrl(url)} (${code}). ${fix}`;
  return new Fault('transient', dropped, { mayHaveActed: true });
}

export const QUOTE_LENGTH = 4000;

/** Text that stops short may stop inside a key, and half a key would escape masking, so a long last word goes. */
export const withoutBrokenWord = (text: string): string =>
  text.slice(0, QUOTE_LENGTH).replace(/[\w.+/=%-]{8,2000}$/, '…');

/** The start of what came back, for a fault. */
export function toQuote(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text?.length > QUOTE_LENGTH ? withoutBrokenWord(text) : text || undefined;
}

export const isPage = (text: string): boolean =>
  /^\s*(<!--[\s\S]*?-->\s*)?<(!doctype html|html|head|body)[\s>]/i.test(text.slice(0, QUOTE_LENGTH));
