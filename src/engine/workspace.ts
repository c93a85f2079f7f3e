// What the entries need of the folders below the pipeline, which they may not import themselves.

export { CHECK_FLAGS } from '../config/cases/assertions.js';
export { addEnvFiles } from '../config/env-file.js';
export { readSettings } from '../config/settings/read.js';
export type { AuditEntry } from '../history/format.js';
export type { History } from '../history/history.js';
export { isInGit, openHistory } from '../history/open.js';
export { NO_ROOM, requireRoom } from '../history/room.js';
export { openCheckout } from '../io/git/checkout.js';

export const listRefsAt: typeof import('../history/git/scratch.js').refsAt = async (...args) =>
  (await import('../history/git/scratch.js')).refsAt(...args);
