import { reply } from '../rig/servers.js';
import { CASES, FAULTS, openShop } from './shop.js';

/** v1 scores 3/5, v2 4/5 and v3 5/5. */
async function matureShop() {
  const shop = await openShop();
  await shop.deploy({ ...FAULTS.shipping, ...FAULTS.giftCards });
  await shop.deploy(FAULTS.giftCards);
  return { ...shop, latest: await shop.deploy() };
}

export const stockCases = (count) =>
  Array.from({ length: count }, (_, index) => ({
    id: `stock-${index + 1}`,
    input: `Is item ${index + 1} in stock?`,
    must_contain: 'in stock',
  }));

export const soldOut = (cases) =>
  Object.fromEntries(cases.map(({ input }) => [input, 'Sorry, that item is sold out.']));

/** Fails the first time only. */
export function once(wrong, right) {
  let asked = 0;
  return () => (asked++ === 0 ? wrong : right);
}

function inTurn(...answers) {
  let asked = 0;
  return () => answers[asked++ % answers.length];
}

/** Real runs, each ending in the situation that it is named for. The snapshots and the pictures both show them. */
export const SCENES = {
  passed: async () => (await matureShop()).latest,

  blocked: async () => (await matureShop()).deploy(FAULTS.returns),

  arabic: async () => (await matureShop()).deploy({ ...FAULTS.arabic, ...FAULTS.tool }, '--preview'),

  'nothing-compared': async () => (await openShop()).deploy(FAULTS.giftCards, '--preview'),

  /** Eight of twenty cases now answer wrongly every other time. */
  async 'broad-drop'() {
    const cases = stockCases(20);
    const shop = await openShop({ cases, settings: { concurrency: 1, gate: { confirm_new: true } } });
    await shop.deploy();
    const shaky = cases.filter((_, index) => index % 2 === 0).slice(0, 8);
    return shop.deploy(
      Object.fromEntries(shaky.map(({ input }) => [input, inTurn('It is sold out.', 'It is in stock.')])),
    );
  },

  /** A critical case slips once, and a forbidden tool is called. */
  async critical() {
    const [returns, shipping, ...others] = CASES;
    const cases = [returns, { ...shipping, critical: true }, ...others];
    const shop = await openShop({ cases, settings: { gate: { forbidden_tools: ['cancel_order'] } } });
    await shop.deploy();
    return shop.deploy({ ...FAULTS.tool, [shipping.input]: once('Yes.', 'Yes, over $50.') }, '--preview');
  },

  /** The change that breaks a case also tells the gate not to fail. */
  async loosened() {
    const shop = await openShop({ settings: { gate: { min_score: 0.9 } } });
    await shop.deploy();
    shop.configure({ gate: { fail_on: 'never' } });
    return shop.deploy(FAULTS.returns, '--preview');
  },

  async 'out-of-credits'() {
    const shop = await matureShop();
    shop.configure({ credits: { balance: 0 } });
    return shop.deploy();
  },

  async outage() {
    const down = () => reply(404, { error: 'No such deployment' });
    const questions = CASES.map(({ input, turns }) => input ?? turns[0].input);
    return (await matureShop()).deploy(Object.fromEntries(questions.map((question) => [question, down])));
  },

  async 'passed-with-notes'() {
    const shop = await matureShop();
    const [returns, shipping, , delivery, conversation] = CASES;
    const added = [
      { id: 'price-match', input: 'Do you match prices?', must_contain: 'match' },
      { id: 'hello', input: 'Hello' },
    ];
    shop.writeCases([
      { ...returns, known_failure: 'the policy changes in May' },
      shipping,
      delivery,
      conversation,
      ...added,
    ]);
    return shop.deploy({ ...FAULTS.returns, [shipping.input]: once('Yes.', 'Yes, over $50.') }, '--preview');
  },

  async '200-cases'() {
    const cases = stockCases(200);
    const shop = await openShop({ cases });
    await shop.deploy(soldOut(cases.slice(0, 9)));
    await shop.deploy(soldOut(cases.slice(0, 4)));
    return shop.deploy(soldOut([...cases.slice(0, 2), ...cases.slice(40, 52)]));
  },
};
