import { expect, test } from 'vitest';
import { renderHtml } from '../../src/report/html/page.js';
import { AWKWARD, REGRESSED, reportFullOf, reportWith, resultWith } from '../report/records.js';
import { SCENES } from '../report/scenes.js';
import { openPage } from './chromium.js';

const shownIds = (page) => page.locator('#rows > details:visible .name bdi').allTextContents();
const labelsOf = (locator) => locator.evaluateAll((nodes) => nodes.map((node) => node.ariaLabel));

test('a blocked run shows its verdict, chart, grid and marked answers, and loads nothing', async () => {
  const { page, requests, complaints } = await openPage((await SCENES.blocked()).html);
  expect(await page.textContent('h1')).toBe('Blocked: 1 case that passed on v3 now fails');
  const bars = await page.locator('.chart rect').evaluateAll((all) => all.map((bar) => bar.getBBox().height / 96));
  expect(bars.map((share) => Math.round(share * 5))).toEqual([3, 4, 5, 4]);
  const giftCards = page.locator('details', { hasText: 'gift-cards' }).locator('.cells i');
  expect(await labelsOf(giftCards)).toEqual(['v1: failed', 'v2: failed', 'v3: passed', 'v4: passed']);
  expect(await page.locator('del:visible').allTextContents()).toEqual(['14', 'delivery']);
  expect(await page.locator('ins:visible').allTextContents()).toEqual(['30', 'purchase']);
  expect([...requests, ...complaints]).toEqual([]);
});

test('the keyboard alone filters, searches and opens a case', async () => {
  const { page } = await openPage((await SCENES.blocked()).html);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Tab', 'ArrowRight');
  expect(await shownIds(page)).toEqual(['return-window']);
  await press('ArrowLeft', 'Tab');
  await page.keyboard.type('START_RETURN(');
  expect(await shownIds(page)).toEqual(['start-a-return']);
  await press('Enter', 'Tab', 'Enter');
  expect(await page.locator('dd code:visible').allTextContents()).toEqual(['start_return({"order":"1042"})']);
});

test('a case named under the verdict opens, whatever the filter', async () => {
  const { page } = await openPage((await SCENES['passed-with-notes']()).html);
  await page.getByLabel('Failing').check();
  await page.getByRole('link', { name: 'gift-cards' }).click();
  expect(await page.getByText('no longer in the suite').isVisible()).toBe(true);
});

test('Arabic runs right to left with whole words marked, and a phone does not scroll sideways', async () => {
  const { page } = await openPage((await SCENES.arabic()).html, { viewport: { width: 340, height: 700 } });
  const answer = page.locator('.said:visible', { hasText: 'أكثر' });
  expect(await answer.evaluate((node) => getComputedStyle(node).direction)).toBe('rtl');
  expect(await answer.locator('ins').allTextContents()).toEqual(['10', '(أو أكثر)']);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  expect(await page.locator('.at-fault h3').textContent()).toContain('Turn 2');
});

test.each(['light', 'dark'])('text has a contrast of 4.5 to 1 in the %s scheme', async (colorScheme) => {
  const { page } = await openPage(renderHtml(reportFullOf('plain'), {}), { colorScheme });
  const { worst, page: lightness } = await page.evaluate(() => {
    const luminance = (colour) => {
      const linear = colour.match(/[\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
    };
    const behind = (node) => {
      const colour = getComputedStyle(node).backgroundColor;
      return colour.startsWith('rgba') ? behind(node.parentElement) : luminance(colour);
    };
    const ratios = [...document.querySelectorAll('main :not(input)')].map((node) => {
      const ratio = luminance(getComputedStyle(node).color) / behind(node);
      return Math.max(ratio, 1 / ratio);
    });
    return { worst: Math.min(...ratios), page: behind(document.body) };
  });
  expect(worst).toBeGreaterThanOrEqual(4.5);
  expect(lightness > 0.5).toBe(colorScheme === 'light');
});

test('awkward text stays text, and the policy stops a script that is not the report’s own', async () => {
  const html = renderHtml(reportFullOf(AWKWARD.join(' ')), {});
  const { page, requests, complaints } = await openPage(html, { viewport: { width: 375, height: 700 } });
  expect(await page.locator('main img, main script, [onload], [onfocus]').count()).toBe(0);
  expect(await page.textContent('.said')).toContain('<script>alert(1)</script>');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  expect([...requests, ...complaints]).toEqual([]);

  const tampered = await openPage(html.replace('<main>', '<script>document.title = "ran"</script><main>'));
  expect(await tampered.page.title()).not.toBe('ran');
});

const manyCases = (count) =>
  Array.from({ length: count }, (_, index) => resultWith({ id: `case-${index}`, ...(index === 250 && REGRESSED) }));

test('10,000 cases come a page at a time, failures first, and any can be found', async () => {
  const { page } = await openPage(renderHtml(reportWith(manyCases(10_000)), {}));
  expect((await shownIds(page))[0]).toBe('case-250');
  await page.click('#more');
  expect(await page.textContent('#count')).toBe('Showing 400 of 10000');
  await page.fill('[type=search]', 'case-9999');
  expect(await shownIds(page)).toEqual(['case-9999']);
});

test('without scripts every case is shown', async () => {
  const { page } = await openPage(renderHtml(reportWith(manyCases(300)), {}), { javaScriptEnabled: false });
  expect(await shownIds(page)).toHaveLength(300);
});
