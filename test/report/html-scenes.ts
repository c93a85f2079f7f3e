import { PDF, PNG } from '../rig/files.js';
import { reply } from '../rig/servers.js';
import { stockCases } from './scenes.js';
import { CASES, FAULTS, openShop } from './shop.js';

const LONG_ANSWER = Array.from({ length: 60 }, (_, index) => `Clause ${index + 1} of the policy applies.`).join(' ');
const ARABIC_ANSWER = 'iPhone 15 يُوصَل إلى الرياض خلال 10 أيام، مع "Apple Care" مجانا.';

const TAGS = { 'return-window': ['returns'], 'start-a-return': ['returns', 'tools'] };

/** Real runs that only the HTML report has more to say about. */
export const HTML_SCENES = {
  /** Six long-named releases. Gift cards are fixed in the fourth, and the last goes wrong in three ways. */
  async eventful() {
    const shop = await openShop({
      cases: CASES.map((each) => ({ ...each, tags: TAGS[each.id] })),
    });
    const [returns, , , delivery] = CASES;
    const policy = (days, source) => ({
      [returns.input]: {
        answer: `${LONG_ANSWER} You have ${days} days to return it.`,
        sources: [returns.context, source],
      },
    });
    const deploy = (build, answers) => shop.deploy(answers, '--agent-version', `release-2026.12.19-build.${build}`);
    const good = policy(14, 'Refunds take a week.');
    for (const build of [4404, 4405, 4406]) await deploy(build, { ...good, ...FAULTS.giftCards });
    for (const build of [4407, 4408]) await deploy(build, good);
    return deploy(4409, {
      ...policy(30, 'Members have 30 days.'),
      [delivery.input]: ARABIC_ANSWER,
      'It is order 1042.': 'Done. A return label is on its way to you.',
    });
  },

  /** v3 of nine releases, made again from the history. */
  async 'looking-back'() {
    const shop = await openShop();
    for (let release = 1; release <= 8; release++) await shop.deploy();
    const latest = await shop.deploy();
    await shop.cli('show', 'v3', '--html', 'v3.html');
    return { ...latest, html: shop.read('v3.html') };
  },

  /** Seven blocked releases after v1. A case is renamed in the last. */
  async 'long-blocked'() {
    const shop = await openShop();
    await shop.deploy();
    for (let release = 2; release <= 7; release++) await shop.deploy(FAULTS.returns);
    shop.writeCases(CASES.map((each) => (each.id === 'gift-cards' ? { ...each, id: 'vouchers' } : each)));
    return shop.deploy(FAULTS.returns);
  },

  /** The first answer uses up the budget. */
  async 'cut-short'() {
    const cases = stockCases(24);
    const shop = await openShop({ cases, settings: { concurrency: 1 } });
    await shop.deploy();
    shop.configure({ credits: { unit: 'usd', budget: 30 }, agent: { ...shop.agent, reply: { cost: '$.cost' } } });
    return shop.deploy({ [cases[0].input]: { answer: 'It is in stock.', cost: 30 } });
  },

  /** `shipping-cost` stumbled in v2 only, and `gift-cards` stumbles now. `return-window` was fixed seven versions ago. */
  async flaky() {
    const shop = await openShop();
    const once = (input, right) => {
      let asked = 0;
      return { [input]: () => (asked++ === 0 ? 'No idea.' : right) };
    };
    await shop.deploy(FAULTS.returns);
    await shop.deploy(once(CASES[1].input, 'Free over $50.'));
    for (let release = 3; release <= 8; release++) await shop.deploy();
    return shop.deploy(once(CASES[2].input, 'They never do.'));
  },

  /** The second turn changes and the third fails. Another case's question is edited, and one has files. */
  async edited() {
    const talk = { id: 'talk', turns: ['One?', 'Two?', { input: 'Three?', must_contain: 'stock' }] };
    const cases = (input) => [
      talk,
      { id: 'asked', input, must_contain: 'stock', attachments: ['dot.png', 'terms.pdf'] },
    ];
    const shop = await openShop({ cases: cases('Have you got the red one?') });
    shop.write({ 'agent-tests/dot.png': PNG, 'agent-tests/terms.pdf': PDF });
    await shop.deploy();
    shop.writeCases(cases('Have you got the blue one?'));
    return shop.deploy({ 'Two?': 'It is sold out.', 'Three?': 'Go away.' });
  },

  /** The budget ends while a failure is being confirmed. */
  async unconfirmed() {
    const shop = await openShop({ settings: { concurrency: 1 } });
    await shop.deploy();
    await shop.deploy();
    return shop.deploy(FAULTS.returns, '--budget', '8');
  },

  async monitored() {
    const shop = await openShop();
    await shop.deploy();
    await shop.deploy(FAULTS.returns, '--monitor');
    await shop.deploy({}, '--monitor');
    return shop.deploy();
  },

  async refused() {
    const cases = stockCases(3);
    const shop = await openShop({ cases });
    return shop.deploy(
      Object.fromEntries(cases.map(({ input }) => [input, () => reply(400, { error: 'Unknown field "input"' })])),
    );
  },
};
