import type { Environment } from '../input/environment.js';

function isExempt(url: URL, noProxy: string): boolean {
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const hosts = [url.hostname, url.hostname.replace(/^\[|\]$/g, ''), `${url.hostname}:${port}`];
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const domain = entry.replace(/^\*?\./, '');
      return entry === '*' || (domain !== '' && hosts.some((host) => host === domain || host.endsWith(`.${domain}`)));
    });
}

/** The proxy for a URL. undici's own reader of these variables is not used: it ignores `env` and prints a warning. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const plain = env.http_proxy || env.HTTP_PROXY;
  const proxy = url.protocol === 'https:' ? env.https_proxy || env.HTTPS_PROXY || plain : plain;
  if (!proxy || isExempt(url, env.no_proxy || env.NO_PROXY || '')) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
