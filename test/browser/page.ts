import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, onTestFinished } from 'vitest';
import { scratchFolder } from '../rig/folder.js';
import { launchBrowser } from './launch.js';

export const DESKTOP = { width: 1080, height: 800 };
export const PHONE = { width: 360, height: 700 };

const browsers = {};
afterAll(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())), 60_000);

/** Opens the page from a file, and keeps what it requested and what it complained of. */
export async function openPage(html, { browser = 'chromium', hash = '', ...options } = {}) {
  const address = pathToFileURL(join(scratchFolder({ 'page.html': html }), 'page.html')).href;
  browsers[browser] ??= launchBrowser(browser);
  const page = await (await browsers[browser]).newPage({ viewport: DESKTOP, ...options });
  onTestFinished(() => page.close(), 60_000);
  const seen = { requests: [], complaints: [] };
  page.on('request', (request) => request.url().startsWith(address) || seen.requests.push(request.url()));
  page.on('console', (message) => seen.complaints.push(message.text()));
  page.on('pageerror', (error) => seen.complaints.push(error.message));
  await page.goto(address + hash);
  if (html.includes('id="count"') && options.javaScriptEnabled !== false)
    await page.waitForSelector('#count:not(:empty)');
  return { page, ...seen };
}
