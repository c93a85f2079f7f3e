// undici's entry also loads fetch, WebSocket and mocks, which more than doubles the time that it takes to load.
declare module 'undici/lib/dispatcher/pool.js' {
  export { Pool as default } from 'undici';
}
