import { unescape as decode } from 'node:querystring';

/** Adds a path to a base URL, keeping its query. A URL that already ends in that path stays as it is. */
export function joinUrl(base: string, path: string): string {
  const url = new URL(base);
  const start = url.pathname.replace(/\/+$/, '');
  url.pathname = start.endsWith(path) ? start : start + path;
  return url.href;
}

/** A URL fit for a message: no credentials and no query. */
export const shownUrl = (url: URL): string => url.origin + url.pathname;

/** The `Authorization` value for a URL that holds `user:password@`. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;
  return `Basic ${Buffer.from(`${decode(username)}:${decode(password)}`).toString('base64')}`;
}
