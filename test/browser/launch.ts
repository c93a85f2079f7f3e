import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

const BROWSERS = {
  chromium: {
    type: chromium,
    programs: ['chromium', 'chromium-browser', 'google-chrome'],
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  },
  // This channel drives an ordinary Firefox over WebDriver BiDi, where Playwright otherwise needs its own build.
  firefox: { type: firefox, programs: ['firefox', 'firefox-esr'], channel: 'moz-firefox' },
};

export const BROWSER_NAMES = Object.keys(BROWSERS);

/** The path in CHROMIUM or FIREFOX, or else the one on PATH. */
export function findBrowser(name) {
  const folders = process.env.PATH.split(delimiter);
  const onPath = folders.flatMap((folder) => BROWSERS[name].programs.map((program) => join(folder, program)));
  return process.env[name.toUpperCase()] ?? onPath.find(existsSync);
}

export function launchBrowser(name) {
  const { type, args, channel } = BROWSERS[name];
  const executablePath = findBrowser(name);
  if (!executablePath) throw new Error(`Put ${name} on PATH, or set ${name.toUpperCase()} to its path.`);
  return type.launch({ executablePath, args, channel });
}
