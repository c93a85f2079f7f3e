import { unescape as decode } from 'node:querystring';

/** Adds a path to a base URL, keeping its query. What the URL already has of the path, such as `/v1`, is not repeated. */
export function joinUrl(base: string, path: string): string {
  const url = new URL(base);
  const start = url.pathname.replace(/\/+$/, '');
  const steps = path.split(/(?=\/)/);
  const shared = steps.findLastIndex((_, last) => start.endsWith(steps.slice(0, last + 1).join('')));
  url.pathname = start + steps.slice(shared + 1).join('');
  return url.href;
}

/** A URL fit for a message: no credentials and no query. */
export const shownUrl = (url: URL): string => url.origin + url.pathname;

/** The `Authorization` value for a URL that holds `user:password@`. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;
  return `Basic ${Buffer.from(`${decode(username)}:${decode(password)}`).toString('base64')}`;
}
