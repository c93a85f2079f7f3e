import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { scratchFolder } from '../rig/folder.js';

const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
  ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
);
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
if (!executablePath) throw new Error('Put chromium on PATH, or set CHROMIUM to its path.');

const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
});
afterAll(() => browser.close());

/** Opens the page from a file, offline, and keeps what it requested and what it complained of. */
export async function openPage(html, options = {}) {
  const address = pathToFileURL(join(scratchFolder({ 'page.html': html }), 'page.html')).href;
  const page = await browser.newPage({ offline: true, viewport: { width: 1080, height: 800 }, ...options });
  onTestFinished(() => page.close());
  const seen = { requests: [], complaints: [] };
  page.on('request', (request) => request.url() !== address && seen.requests.push(request.url()));
  page.on('console', (message) => seen.complaints.push(message.text()));
  page.on('pageerror', (error) => seen.complaints.push(error.message));
  await page.goto(address);
  return { page, ...seen };
}
