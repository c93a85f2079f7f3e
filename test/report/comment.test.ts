import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { renderEstimateMarkdown, renderMarkdown } from '../../src/report/markdown/comment.js';
import { aboveTheFold } from './gfm.js';
import { REGRESSED, reportWith, resultWith } from './records.js';
import { SCENES, stockCases } from './scenes.js';
import { CASES, FAULTS, ON_GITHUB, openShop } from './shop.js';

const steady = (markdown) =>
  markdown
    // These notes depend on how busy the machine is.
    .replace(/^- (Latency (fell|rose) by|Repeats of) .*\n/gm, '')
    .replace(/\n{3}/g, '\n\n')
    .replace(/\d+(\.\d)?(\s)m?s\b/g, '1$2ms')
    .replace(/[\d-]{10} [\d:]{5} UTC/g, '2026-01-01 00:00 UTC');

test.each(['passed', 'blocked', 'arabic', 'out-of-credits', 'passed-with-notes'])('the comment: %s', async (name) => {
  const { report } = await SCENES[name]();
  await expect(steady(renderMarkdown(report, ON_GITHUB))).toMatchFileSnapshot(`../../fixtures/report/${name}.md`);
});

test('a broad drop says how broad, and its cases show the rate that they fell to', async () => {
  const { markdown, html } = await SCENES['broad-drop']();
  expect(markdown).toContain('Blocked: a broad drop across 8 cases\n');
  expect(html.match(/<small>100% →<\/small> \d\d%/g)).toHaveLength(8);
  expect(html.split('</header>')[0]).toContain('8 cases give this same answer.');
});

test('the case that the headline speaks of comes first, and the advice covers the others too', async () => {
  const { markdown, html } = await SCENES.critical();
  expect(aboveTheFold(markdown)).toMatch(/forbidden tool\n.*\| start-a-return.*\| shipping-cost/s);
  expect(markdown).toContain('`agent-gate accept REASON --run 2` and commit');
  expect(html).toContain('<bdi>v2-preview</bdi><small>this run</small>');
});

test('a loosened rule is named above the fold', async () => {
  const top = aboveTheFold((await SCENES.loosened()).markdown);
  expect(top).toMatch(/easier to pass than on v1: .*fail.*on went from regression to never/);
});

async function releasedShop(options) {
  const shop = await openShop(options);
  await shop.deploy();
  return { ...shop, top: async (...deployment) => aboveTheFold((await shop.deploy(...deployment)).markdown) };
}

test('green is two lines, and a first run says that it has no baseline', async () => {
  const { markdown } = await (await openShop()).deploy();
  expect(aboveTheFold(markdown).split('\n')).toEqual([
    '### ⚠️ Passed, but nothing was compared: 5 of 5 cases passed. This release becomes the baseline',
    '**v1: 5/5** · 100% at first attempt · no baseline yet · 30 answers (estimated 30) · agent: support',
  ]);
});

test('a fix does not cancel a regression', async () => {
  const shop = await openShop();
  await shop.deploy(FAULTS.giftCards);
  const { markdown } = await shop.deploy(FAULTS.shipping);
  expect(markdown).toContain('**v2: 4/5 · v1: 4/5** · 80% at first attempt · 1 regressed · 1 fixed');
});

test.each([
  [['Orders can be returned within 14 days of delivery.'], 'fetched the facts and still answered wrongly'],
  [['Gift cards never expire.'], 'never fetched the facts'],
])('a wrong answer from the chunks %j: %s', async (sources, diagnosis) => {
  const shop = await releasedShop();
  expect(await shop.top({ [CASES[0].input]: { answer: '30 days.', sources } })).toContain(diagnosis);
});

test('an inherited regression is named, and is not in the table of causes', async () => {
  const shop = await releasedShop();
  await shop.deploy(FAULTS.returns);
  const top = await shop.top({ ...FAULTS.returns, ...FAULTS.shipping }, '--preview');
  expect(top).toMatch(/1 regression is inherited .*: return-window \(v2\)/);
  expect(top.match(/^\| [a-z-]+</gm)).toEqual(['| shipping-cost<']);
});

test('an accepted run says who accepted what, and why', async () => {
  const top = await (await releasedShop()).top(FAULTS.returns, '--accept', 'new policy');
  expect(top).toMatch(/Accepted: 1 case that passed on v1 now fails.*return-window.*Accepted by .*: new policy/s);
  expect(top).not.toContain('To reproduce');
});

test('a rollback lists what it loses', async () => {
  const shop = await openShop();
  await shop.deploy(FAULTS.giftCards);
  await shop.deploy();
  const { markdown } = await shop.deploy(FAULTS.giftCards, '--agent-version', 'v1');
  expect(aboveTheFold(markdown)).toContain('Going back from v2 loses 1 passing case: gift-cards');
});

test('an edited passing case and a mended known failure are named on a green run', async () => {
  const known = { ...CASES[2], known_failure: 'ticket 7' };
  const shop = await openShop({ cases: [CASES[1], known] });
  await shop.deploy(FAULTS.giftCards);
  shop.writeCases([{ ...CASES[1], must_contain: 'free' }, known]);
  const top = aboveTheFold((await shop.deploy()).markdown);
  expect(top).toContain('1 passing case was edited: shipping-cost');
  expect(top).toMatch(/1 known failure passes again.*: gift-cards/);
  expect(aboveTheFold((await shop.deploy()).markdown)).not.toContain('was marked');
});

test('under fail_on: never the comment does not claim to have stopped anything', async () => {
  const shop = await releasedShop({ settings: { gate: { fail_on: 'never' } } });
  expect(await shop.top(FAULTS.returns)).toContain('Blocked (report only): 1 case');
});

test('a run that did not start lists no cases', async () => {
  const shop = await openShop({ cases: stockCases(500), settings: { credits: { balance: 0 } } });
  const { markdown } = await shop.deploy();
  expect(markdown).toContain(': not run');
  expect(markdown).not.toContain('stock-');
});

test('a run that runs out part-way says how far it got, and keeps those results', async () => {
  const shop = await openShop({ cases: stockCases(50), settings: { credits: { budget: 3 } } });
  const { run, markdown } = await shop.deploy();
  expect(markdown).toContain('Out of credits: stopped with 3 of 50 cases checked');
  expect(markdown).toContain(run.reasons[0]);
  expect(markdown.match(/\| stock-\d+ \|/g)).toHaveLength(3);
});

test('an outage is one row', async () => {
  const top = aboveTheFold((await SCENES.outage()).markdown);
  expect(top.match(/\*\*Error:\*\*.*404/g)).toHaveLength(1);
  expect(top).not.toContain('Intended?');
});

test.skipIf(process.platform === 'win32')('the command to reproduce survives a shell and runs that case', async () => {
  const id = `it's $HOME; "a" \`b\` *`;
  const shop = await releasedShop({ cases: [{ ...CASES[1], id }, CASES[2]] });
  const { report } = await shop.deploy(FAULTS.shipping);
  const venue = { config: './agent-gate.yml', url: 'http://127.0.0.1/a&b' };
  const [, words] = renderMarkdown(report, venue).match(/^agent-gate run (.*)$/m);
  const flags = execFileSync('sh', ['-c', `printf '%s\\n' ${words}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(flags).toEqual(['--preview', '--case', id, '--config', venue.config, '--url', venue.url]);
  expect((await shop.run(...flags)).cases).toMatchObject([{ id, status: 'failed' }]);
});

test.each(['http://127.0.0.1/?token=s3cret', 'http://me:s3cret@127.0.0.1/'])(
  'the command leaves out %s',
  async (url) => {
    const { markdown, html } = await (await releasedShop()).deploy(FAULTS.returns, '--url', url);
    expect(markdown).toContain('--url "$DEPLOYMENT_URL"');
    expect(markdown + html).not.toContain('s3cret');
  },
);

test('an unknown estimate is not shown as zero', () => {
  const estimate = { answers: 5, ratings: 1, expected: null, most: null };
  const markdown = renderEstimateMarkdown(5, { unit: 'usd', estimate, balance: 2, budget: null, spent: 0 });
  expect(markdown).toContain('cost unknown for 5 cases');
  expect(markdown).toContain('| unknown | $2.00 |');
});

test('the answers and the list of cases come in the order of the table, with what is confirmed first', () => {
  const report = reportWith([
    resultWith({ id: 'suspected', ...REGRESSED, unconfirmed: true }),
    resultWith({ id: 'proved', ...REGRESSED }),
  ]);
  const parts = renderMarkdown(report, {}).split('<details>').slice(0, 3);
  expect(parts[1]).toContain('Answers before and after');
  expect(parts.map((part) => part.match(/suspected|proved/)[0])).toEqual(Array(3).fill('proved'));
});
