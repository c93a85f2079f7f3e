import { expect, test } from 'vitest';
import { reply } from '../rig/servers.js';
import { CASES, FAULTS, openShop } from './shop.js';
import { parseXml } from './xml.js';

/** Each test's name with its fault, and the suite's totals. */
function read(junit) {
  const elements = parseXml(junit);
  const faults = elements.flatMap(({ name, attributes }, index) =>
    ['failure', 'error', 'skipped'].includes(name)
      ? [
          [
            elements.slice(0, index).findLast((each) => each.name === 'testcase').attributes.name,
            `${name}: ${attributes.message}`,
          ],
        ]
      : [],
  );
  return { faults: Object.fromEntries(faults), totals: elements.find(({ name }) => name === 'testsuite').attributes };
}

test('errors stand apart from failures, and excused and unscored cases are skipped', async () => {
  const cases = [CASES[0], CASES[1], { ...CASES[2], known_failure: 'ticket 7' }, CASES[3], { id: 'bare', input: 'Hi' }];
  const shop = await openShop({ cases });
  const { junit } = await shop.deploy({
    ...FAULTS.returns,
    ...FAULTS.giftCards,
    [CASES[1].input]: () => reply(400, {}),
  });
  const { faults, totals } = read(junit);
  expect(faults).toEqual({
    'return-window': expect.stringMatching(/^failure: .*14 days/),
    'shipping-cost': expect.stringMatching(/^error: .*400/),
    'gift-cards': expect.stringMatching(/^skipped: .*ticket 7/),
    bare: expect.stringMatching(/^skipped: .*no check/),
  });
  expect(totals).toMatchObject({ tests: '5', failures: '1', errors: '1', skipped: '2' });
});

test('a run without credits is not an all-green file', async () => {
  const { junit } = await (await openShop({ settings: { credits: { balance: 0 } } })).deploy();
  const { faults, totals } = read(junit);
  expect(faults.verdict).toMatch(/^error: Out of credits/);
  expect(totals).toMatchObject({ tests: '6', failures: '0', errors: '1', skipped: '5' });
});

test('a known failure does not excuse a forbidden tool', async () => {
  const cases = [CASES[0], { ...CASES[4], known_failure: 'ticket 7', forbidden_tools: ['cancel_order'] }];
  const { junit } = await (await openShop({ cases })).deploy(FAULTS.tool);
  expect(read(junit).faults).toEqual({ 'start-a-return': expect.stringMatching(/^failure: .*cancel_order/) });
});

test('a green run is a green file that holds the answers as they were given', async () => {
  const answer = 'Over $50 <b>&amp;</b> ]]> std::free';
  const { junit } = await (await openShop()).deploy({ [CASES[1].input]: answer });
  expect(read(junit).faults).toEqual({});
  expect(parseXml(junit).map(({ text }) => text)).toContain(`Question: ${CASES[1].input}\nAnswer: ${answer}`);
});
