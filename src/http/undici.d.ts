// undici's entry also loads fetch, WebSocket and mocks, which cost every run time at start; these parts do not.
declare module 'undici/lib/dispatcher/pool.js' {
  export { Pool as default } from 'undici';
}

declare module 'undici/lib/core/util.js' {
  export function parseHeaders(raw: Buffer[]): Record<string, string | string[]>;
}
