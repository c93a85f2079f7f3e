import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidInput } from '../core/errors.js';

export const NO_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG'];
const BYTES_A_RUN = 64 * 1024;
const BYTES_A_CASE = 4 * 1024;

/**
 * Finds a full disk before anything is spent. It writes real bytes, since an empty file still fits on a full disk and
 * the free space says nothing of a quota. Any other fault is left to the write that it concerns.
 */
export function requireRoom(folder: string, shownAs: string, cases: number): void {
  const probe = join(folder, `${randomUUID()}.tmp`);
  const bytes = BYTES_A_RUN + cases * BYTES_A_CASE;
  try {
    mkdirSync(folder, { recursive: true });
    try {
      writeFileSync(probe, Buffer.alloc(bytes));
    } finally {
      rmSync(probe, { force: true });
    }
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (!NO_ROOM.includes(code)) return;
    const message = `The disk is full (${code}), so the run's results could not be saved. Free at least ${bytes / 1024} KB there, and run again. Nothing was spent.`;
    throw new InvalidInput([{ file: shownAs, message }]);
  }
}
