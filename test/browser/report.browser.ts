import axe from 'axe-core';
import { describe, expect, test } from 'vitest';
import { renderHtml } from '../../src/report/html/page.js';
import { HTML_SCENES } from '../report/html-scenes.js';
import { AWKWARD, REGRESSED, reportFullOf, reportWith, resultWith } from '../report/records.js';
import { SCENES } from '../report/scenes.js';
import { BROWSER_NAMES } from './launch.js';
import { DESKTOP, openPage, PHONE } from './page.js';

const BUILD = 'release-2026.12.19-build.';

const pages = {};
async function renderScene(name) {
  pages[name] ??= (await { ...SCENES, ...HTML_SCENES }[name]()).html;
  return pages[name];
}

const manyCases = (count) =>
  Array.from({ length: count }, (_, index) =>
    resultWith({ id: `case-${index}`, actual_output: `Answer number ${index}.`, ...(index === 250 && REGRESSED) }),
  );

const listIds = (page) => page.$$eval('#rows > :not([hidden])', (rows) => rows.map(({ dataset }) => dataset.id));
const findRow = (page, id) => page.locator(`[data-id="${id}"]`);
const readHash = (page) => page.evaluate(() => location.hash);
const measureWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth);

/** How far from the left each of the words is drawn. */
const placeWords = (locator, words) =>
  locator.evaluate((element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    return words.map((word) => {
      const [node, range] = [nodes.find(({ data }) => data.includes(word)), new Range()];
      range.setStart(node, node.data.indexOf(word));
      range.setEnd(node, node.data.indexOf(word) + word.length);
      return range.getBoundingClientRect().left;
    });
  }, words);

describe.each(BROWSER_NAMES)('in %s', (browser) => {
  const open = async (scene, options) => openPage(await renderScene(scene), { browser, ...options });

  test('a blocked run shows its verdict, versions and marked answers, and loads nothing', async () => {
    const { page, requests, complaints } = await open('blocked');
    expect(await page.textContent('h1')).toBe('Blocked: 1 case that passed on v3 now fails');
    expect(await page.locator('.trends td b').allTextContents()).toEqual(['3/5', '4/5', '5/5', '4/5']);
    expect(await page.locator('del:visible').allTextContents()).toEqual(['14', 'delivery']);
    expect(await page.locator('ins:visible').allTextContents()).toEqual(['30', 'purchase']);
    expect([...requests, ...complaints]).toEqual([]);
  });

  describe.each([DESKTOP, PHONE])('at $width pixels', (viewport) => {
    test('a cell opens that version’s answer, and its address opens the same', async () => {
      const { page } = await open('eventful', { viewport });
      await findRow(page, 'gift-cards').locator('.cells i').nth(2).click();
      const shared = await open('eventful', { viewport, hash: await readHash(page) });
      for (const each of [page, shared.page]) {
        expect(await findRow(each, 'gift-cards').innerText()).toContain('Gift cards expire after a year.');
        expect(await findRow(each, 'gift-cards').innerText()).not.toContain('Gift cards never expire.');
      }
    });

    test('every version has a column in view, headed by what sets it apart', async () => {
      const { page } = await open('eventful', { viewport });
      const headings = page.locator('.columns bdi:visible');
      expect(await headings.allTextContents()).toEqual([4, 5, 6, 7, 8, 9].map((digit) => `…440${digit}`));
      expect(await measureWidth(page)).toBeLessThanOrEqual(viewport.width);
    });

    test('versions are in order, with the baseline always there and renames followed', async () => {
      const readHeadings = (page) => page.locator('.columns .cells > :visible').allTextContents();
      const back = await open('looking-back', { viewport });
      expect(await readHeadings(back.page)).toEqual(['v1', 'v2baseline', 'v3this run', 'v4', 'v5', 'v6']);
      const { page } = await open('long-blocked', { viewport });
      expect(await readHeadings(page)).toEqual(['v1baseline', 'v3', 'v4', 'v5', 'v6', 'v7', 'v8this run']);
      expect(await findRow(page, 'vouchers').locator('.cells .passed:visible').count()).toBe(7);
      expect(await measureWidth(page)).toBeLessThanOrEqual(viewport.width);
    });

    test('calls and chunks are shown before and now, and an unchanged answer once', async () => {
      const { page } = await open('eventful', { viewport });
      const row = findRow(page, 'start-a-return');
      const calls = await row.locator('.sides:visible > div').allTextContents();
      expect(calls).toEqual([`Before, on ${BUILD}4408start_return({"order":"1042"})`, 'Now(none)']);
      expect(await row.locator('.at-fault:visible').innerText()).toContain(`same answer as ${BUILD}4408`);
      const chunks = await findRow(page, 'return-window').locator('.chunk:visible:has(b)').allTextContents();
      expect(chunks).toEqual(['goneRefunds take a week.', 'newMembers have 30 days.']);
    });

    test('cases that were not run look unlike failures, with the reason and the setting', async () => {
      const { page } = await open('cut-short', { viewport });
      expect(await page.innerText('header')).toContain('credits.budget');
      const score = page.locator('.trends [data-now] td').first();
      expect(await score.textContent()).toBe('1/24 23 not run');
      expect(await page.locator('rect.bad, i.failed').count()).toBe(0);
      expect(await score.locator('line').count()).toBe(1);
      await findRow(page, 'stock-2').locator('.name').click();
      expect(await findRow(page, 'stock-2').innerText()).toMatch(/Reason\s.*budget/);
    });

    test('the cause of an error that every case has is in the header', async () => {
      const { page } = await open('refused', { viewport });
      expect(await page.innerText('header')).toMatch(/HTTP 400.*Unknown field.*stock-1 and 2 more cases/);
    });

    test('each case has its pass rate, and each version its pass rate, cost and latency', async () => {
      const { page } = await open('eventful', { viewport });
      expect(await findRow(page, 'return-window').locator('.rate').innerText()).toBe('100% → 0%');
      expect(await findRow(page, 'shipping-cost').locator('.rate').innerText()).toMatch(/^100% of \d+$/);
      const cells = await page.locator('.trends [data-now] td:visible').allTextContents();
      expect(cells).toEqual(['2/5 ', '40%', '1.2 answers', expect.stringMatching(/^[\d.]+ m?s$/)]);
    });

    test('the first screen names the case that blocks, and leads to it', async () => {
      const { page } = await open('blocked', { viewport });
      const cause = page.locator('header .cause');
      expect(await cause.innerText()).toMatch(/^return-window missing "14 days"/);
      const { y, height } = await cause.boundingBox();
      expect(y + height).toBeLessThan(viewport.height);
      await cause.getByRole('link').click();
      expect(await readHash(page)).toBe('#return-window');
    });

    test('a case that was flaky before has a badge, a filter and a place in the order', async () => {
      const { page } = await open('flaky', { viewport });
      expect(await findRow(page, 'shipping-cost').locator('.badge').allTextContents()).toEqual(['flaky before']);
      await page.getByLabel('Flaky').check();
      expect((await listIds(page)).sort()).toEqual(['gift-cards', 'shipping-cost']);
      await page.getByLabel('All').first().check();
      await page.selectOption('[name=sort]', 'flakiness');
      expect((await listIds(page)).slice(0, 2).sort()).toEqual(['gift-cards', 'shipping-cost']);
    });

    test('each attempt at a flaky case is labelled, and has its own answer and checks', async () => {
      const row = findRow((await open('flaky', { viewport, hash: '#gift-cards' })).page, 'gift-cards');
      expect(await row.innerText()).toMatch(/Attempt 2 of \d+: passed/);
      expect(await row.innerText()).not.toContain('missing "never"');
      await row.getByText(/Attempt 1 of \d+: failed/).click();
      expect(await row.locator('.attempt[open]').innerText()).toMatch(/No idea\..*missing "never"/s);
    });

    test('a fix is remembered, and a link to an unknown case says so', async () => {
      const { page } = await open('flaky', { viewport, hash: '#return-window' });
      expect(await findRow(page, 'return-window').innerText()).toContain('Fixed in v2');
      await page.evaluate(() => location.assign('#no-such-case'));
      await expect.poll(() => page.innerText('#notice')).toContain('no case with the id "no-such-case"');
    });

    test('search reads questions, answers and ids, puts the best first, and takes a phrase in quotes', async () => {
      const checks = [{ name: 'must_not_contain', status: 'passed', reason: 'does not contain "zebra"' }];
      const cases = Array.from({ length: 604 }, (_, index) =>
        resultWith({
          id: `c${index}`,
          input: `Question ${index}`,
          checks,
          actual_output: { 7: 'A zebra, 100 of them.' }[index] ?? 'Yes.',
        }),
      );
      const { page } = await openPage(renderHtml(reportWith(cases), {}), { browser, viewport });
      const search = (words) => page.fill('[type=search]', words).then(() => listIds(page));
      expect(await search('Question 100')).toEqual(['c100', 'c7']);
      expect(await search('"Question 100"')).toEqual(['c100']);
      expect(await search('zebra')).toEqual(['c7']);
      expect((await search('c60'))[0]).toBe('c60');
    });

    test('the counts of the filters follow the tag and the search', async () => {
      const { page } = await open('eventful', { viewport });
      const readCounts = () => page.locator('fieldset small, option[value=tools]').allTextContents();
      expect(await readCounts()).toEqual(['5', '3', '3', '0', 'tools (1)']);
      await page.selectOption('[name=tag]', 'returns');
      expect(await readCounts()).toEqual(['2', '2', '2', '0', 'tools (1)']);
      await page.fill('[type=search]', 'clause');
      expect(await readCounts()).toEqual(['1', '1', '1', '0', 'tools (0)']);
    });

    test('a run that stopped for credits shows no figure that could be taken for a result', async () => {
      const { page } = await open('unconfirmed', { viewport });
      expect(await findRow(page, 'return-window').locator('.rate').innerText()).toBe('100% → 0%');
      const cut = (await open('cut-short', { viewport })).page;
      expect(await findRow(cut, 'stock-2').locator('.rate').innerText()).toBe('');
      expect(await cut.locator('.trends [data-now] .measure').count()).toBe(0);
      expect(await cut.innerText('.trends thead')).toContain("Agent's cost");
    });

    test('the way back is right under the verdict', async () => {
      const { page } = await open('eventful', { viewport: { ...viewport, height: 640 } });
      const step = page.locator('h1 + p');
      expect(await step.innerText()).toMatch(/^To go back:/);
      const { y, height } = await step.boundingBox();
      expect(y + height).toBeLessThan(640);
    });

    test('every changed turn is compared, an edited case shows its old question, and a picture is shown small', async () => {
      const { page, requests, complaints } = await open('edited', { viewport, hash: '#asked' });
      const turns = await findRow(page, 'talk').locator('.panel:visible > .turn:has(.sides) h3').allTextContents();
      expect(turns.map((text) => text.slice(0, 6))).toEqual(['Turn 2', 'Turn 3']);
      const row = findRow(page, 'asked');
      expect(await row.locator('del:visible, ins:visible').allTextContents()).toEqual(['red', 'blue']);
      expect(await row.locator('.file').allTextContents()).toEqual(['dot.png', 'terms.pdf']);
      expect(await row.locator('img').evaluate((image) => image.naturalWidth)).toBe(1);
      expect([...requests, ...complaints]).toEqual([]);
    });

    test('a phone number in Arabic keeps its order, and an Arabic quotation wraps by itself', async () => {
      const quote =
        'يمكنك إرجاع الطلب خلال أربعة عشر يوما من تاريخ الاستلام بشرط أن يكون في حالته الأصلية ومعه الفاتورة';
      const checks = [{ name: 'must_contain', status: 'failed', reason: `missing "x"; the answer says "${quote}"` }];
      const result = resultWith({ checks, actual_output: 'اتصل بنا على +966 50 123 4567 اليوم' });
      const { page } = await openPage(renderHtml(reportWith([result]), {}), { browser, viewport, hash: '#case' });
      const groups = await placeWords(page.locator('.said:visible').last(), ['+', '966', '50', '123', '4567']);
      expect(groups).toEqual(groups.toSorted((a, b) => a - b));
      expect(
        await page
          .locator('.check:visible .quote')
          .last()
          .evaluate((element) => element.getClientRects().length),
      ).toBe(1);
    });

    test.each([
      [['a1b2c3d', 'e4f5a6b'].map((start) => start.padEnd(40, '0')), ['a1b2c3d', 'e4f5a6b']],
      [
        ['2027-01-01T09:30:00Z', '2027-01-01T14:05:00Z'],
        ['01-01 09:30', '01-01 14:05'],
      ],
    ])('the versions %j get short, distinct labels', async ([old, version], labels) => {
      const report = reportWith([resultWith({})], { version, score_line: `${version}: 1/1 · ${old}: 1/1` });
      report.earlier[0].version = old;
      const { page } = await openPage(renderHtml(report, {}), { browser, viewport });
      expect(await page.locator('.columns bdi').allTextContents()).toEqual(labels);
      expect(await page.locator('.trends th bdi').allTextContents()).toEqual(labels);
      expect(await page.innerText('header')).toContain(`${labels[1]}: 1/1 · ${labels[0]}: 1/1`);
    });

    test('charts cover versions and monitoring runs, a bad night stays in view, and each tag has a score', async () => {
      const { page } = await open('monitored', { viewport });
      const dots = await page
        .locator('figure')
        .first()
        .locator('circle')
        .evaluateAll((all) => all.map((one) => `${one.classList}`));
      expect(dots).toEqual(['measure release', 'bad monitor', 'measure monitor', 'measure release']);
      expect(await page.locator('figure').count()).toBe(4);
      expect(await page.innerText('.trends')).toMatch(/v1 monitored .*blocked/);
      const tags = (await open('eventful', { viewport })).page.locator('.tags tr');
      expect(await tags.allTextContents()).toEqual(['returns was 2/20/2 ', 'tools was 1/10/1 ']);
    });

    test('Shift+Tab never leaves the focus under the header', async () => {
      const { page } = await openPage(renderHtml(reportWith(manyCases(40)), {}), { browser, viewport });
      await page.locator('#rows > * > summary').last().focus();
      for (let presses = 0; presses < 25; presses++) {
        await page.keyboard.press('Shift+Tab');
        const gap = await page.evaluate(
          () =>
            document.activeElement.getBoundingClientRect().top -
            document.querySelector('.columns').getBoundingClientRect().bottom,
        );
        expect(gap).toBeGreaterThan(-1);
      }
    });

    // Playwright cannot set the scheme in an ordinary Firefox.
    test.each(browser === 'firefox' ? ['light'] : ['light', 'dark'])(
      'axe finds nothing in the %s scheme',
      async (colorScheme) => {
        for (const scene of ['eventful', 'cut-short', 'refused', 'passed-with-notes']) {
          const { page } = await open(scene, { viewport, colorScheme });
          expect(await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches)).toBe(
            colorScheme === 'dark',
          );
          await page.evaluate(axe.source);
          const faults = await page.evaluate(async () =>
            (await window.axe.run()).violations.map(
              ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
            ),
          );
          expect(faults, scene).toEqual([]);
        }
      },
    );
  });

  test('the address follows the open case, and Back brings back the filter and the search', async () => {
    const { page } = await open('eventful');
    await findRow(page, 'shipping-cost').locator('.name').click();
    expect(await readHash(page)).toBe('#shipping-cost');
    await page.getByLabel('Failing').check();
    await page.fill('[type=search]', 'clause');
    await page.evaluate(() => location.assign('#gift-cards'));
    await expect.poll(() => findRow(page, 'gift-cards').innerText()).toContain('Gift cards never expire.');
    await page.evaluate(() => history.back());
    await expect.poll(() => listIds(page)).toEqual(['return-window']);
    expect([await page.inputValue('[type=search]'), await page.getByLabel('Failing').isChecked()]).toEqual([
      'clause',
      true,
    ]);
  });

  test('a case named under the verdict opens, whatever the filter', async () => {
    const { page } = await open('passed-with-notes');
    await page.getByLabel('Failing').check();
    await page.getByRole('link', { name: 'gift-cards' }).click();
    await expect.poll(() => page.getByText('no longer in the suite').isVisible()).toBe(true);
  });

  test('search takes words in any order and Arabic without its marks, and says what a filter hides', async () => {
    const { page } = await open('eventful');
    const search = async (words) => {
      await page.fill('[type=search]', words);
      return listIds(page);
    };
    expect(await search('FREE  shipping')).toEqual(['shipping-cost']);
    expect(await search('يوصل ١٠ ايام')).toEqual(['delivery-riyadh']);
    await search('');
    await page.selectOption('[name=tag]', 'returns');
    expect((await listIds(page)).sort()).toEqual(['return-window', 'start-a-return']);
    expect(await search('shipping')).toEqual([]);
    expect(await page.textContent('#count')).toBe('No case matches. The filter hides 1 match.');
    await page.getByRole('button', { name: 'Search all cases' }).click();
    expect(await listIds(page)).toEqual(['shipping-cost']);
  });

  test('the keyboard alone filters, searches and opens a case', async () => {
    const { page } = await open('blocked');
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.getByLabel('All').first().focus();
    await press('ArrowRight');
    expect(await listIds(page)).toEqual(['return-window']);
    await press('ArrowLeft', 'Tab', 'Tab');
    await page.keyboard.type('START_RETURN(');
    await press('Enter', 'Tab', 'Enter');
    expect(await page.locator('dd code:visible').allTextContents()).toEqual(['start_return({"order":"1042"})']);
  });

  test('text that did not change is folded away until it is asked for', async () => {
    const row = findRow((await open('eventful')).page, 'return-window');
    expect(await row.innerText()).not.toContain('Clause 30 ');
    expect(await row.locator('del:visible, ins:visible').allTextContents()).toEqual(['14', '30']);
    await row.locator('.said .fold:visible').first().click();
    expect((await row.innerText()).match(/Clause 30 /g)).toHaveLength(2);
  });

  test('Arabic that starts with or quotes Latin text runs right to left, also inside an English reason', async () => {
    const row = findRow((await open('eventful', { viewport: { width: 1400, height: 800 } })).page, 'delivery-riyadh');
    const answer = await placeWords(row.locator('.said:visible').last(), ['iPhone', 'الرياض', 'Apple']);
    expect(answer).toEqual(answer.toSorted((a, b) => b - a));
    const reason = await placeWords(row.locator('.check:visible').first(), ['missing', 'عمل', 'أيام', '3']);
    expect(reason).toEqual(reason.toSorted((a, b) => a - b));
  });

  test('awkward text stays text, and the policy stops a script that is not the report’s own', async () => {
    const html = renderHtml(reportFullOf(AWKWARD.join(' ')), {});
    const { page, requests, complaints } = await openPage(html, { browser, viewport: PHONE });
    expect(await page.locator('main img, main script, [onload], [onfocus]').count()).toBe(0);
    expect(await page.textContent('.said')).toContain('<script>alert(1)</script>');
    expect(await measureWidth(page)).toBeLessThanOrEqual(PHONE.width);
    expect([...requests, ...complaints]).toEqual([]);

    const tampered = await openPage(html.replace('<main>', '<script>document.title = "ran"</script><main>'), {
      browser,
    });
    expect(await tampered.page.title()).not.toBe('ran');
  });

  test('5,000 cases come a page at a time, failures first, and a packed one is found, opened and linked to', async () => {
    const html = renderHtml(reportWith(manyCases(5000)), {});
    expect(html).not.toContain('number 4999.');
    const { page } = await openPage(html, { browser, hash: '#case-4000' });
    expect(await findRow(page, 'case-4000').innerText()).toContain('Answer number 4000.');
    expect((await listIds(page))[0]).toBe('case-250');
    await page.click('#more');
    expect(await page.textContent('#count')).toBe('Showing 400 of 5000.');
    await page.fill('[type=search]', '4999. number');
    expect(await listIds(page)).toEqual(['case-4999']);
    await findRow(page, 'case-4999').locator('.name').click();
    expect(await findRow(page, 'case-4999').innerText()).toContain('Answer number 4999.');
  });
});

test('without scripts every case is shown', async () => {
  const { page } = await openPage(renderHtml(reportWith(manyCases(300)), {}), { javaScriptEnabled: false });
  expect(await page.locator('#rows > :visible').count()).toBe(300);
});
