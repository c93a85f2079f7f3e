import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder } from './folder.js';
import { gitEnv } from './git.js';

export const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export const listBlocks = (markdown) =>
  [...markdown.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));

/** A page shows a part of what was printed, and marks a gap with an ellipsis. */
export function expectShown(printed, shown) {
  const parts = shown.split('…').map((part) => part.trim().replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  expect(printed).toMatch(new RegExp(parts.join('.*'), 's'));
}

/** A reader's terminal, which keeps its folder and variables from one block of commands to the next. */
export function openTerminal(cwd, env = {}) {
  const home = scratchFolder({ '.gitconfig': '[user]\nname = Reader\nemail = reader@example.com\n', state: '' });
  const whole = { ...gitEnv, HOME: home, GIT_CONFIG_GLOBAL: join(home, '.gitconfig'), ...env };
  const restore = `source ~/state; trap '{ export -p; printf "cd %q" "$PWD"; } > ~/state' EXIT; exec 2>&1; set -ae`;

  /** Stops at the first command that fails. */
  const type = (commands) =>
    new Promise((resolve) => {
      execFile('bash', ['-c', `${restore}\n${commands}`], { cwd, env: whole }, (error, printed) =>
        resolve({ code: error?.code ?? 0, printed }),
      );
    });

  /** Types each `sh` block, and holds what it prints to the `text` block after it. Returns the exit codes. */
  async function follow(markdown) {
    const results = [];
    for (const { language, text } of listBlocks(markdown)) {
      if (language === 'sh') results.push(await type(text));
      if (language === 'text') expectShown(results.at(-1).printed, text);
    }
    return results.map(({ code, printed }) => (code > 1 ? printed : code));
  }

  return { type, follow };
}
