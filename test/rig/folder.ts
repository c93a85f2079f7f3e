import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

/** Writes text and bytes as they are, and any other value as YAML. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = join(folder, name);
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(
      file,
      isRaw
        ? content
        : stringify(content, {
            aliasDuplicateObjects: false,
          }),
    );
  }
}

/** A folder that is removed when the test ends. */
export function scratchFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'agent-gate-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}
