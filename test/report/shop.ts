import { decodeRun } from '../../src/history/record.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

export const ON_GITHUB = {
  linkTo: (file, line) => `https://github.example/acme/shop/blob/main/${file}#L${line}`,
};

const RETURNS = 'Orders can be returned within 14 days of delivery.';
const ARABIC_QUESTION = 'كم يستغرق التوصيل إلى الرياض؟';

export const CASES = [
  { id: 'return-window', input: 'How long do I have to return an order?', must_contain: '14 days', context: RETURNS },
  { id: 'shipping-cost', input: 'Is shipping free?', must_contain: '$50' },
  { id: 'gift-cards', input: 'Do gift cards expire?', must_contain: 'never' },
  { id: 'delivery-riyadh', input: ARABIC_QUESTION, must_contain: '3 أيام عمل' },
  {
    id: 'start-a-return',
    turns: [
      { input: 'I want to send something back.', expected_tools: [] },
      { input: 'It is order 1042.', expected_tools: [{ name: 'start_return', args: { order: '1042' } }] },
    ],
  },
];

const ANSWERS = {
  'How long do I have to return an order?': {
    answer: 'You can return any order within 14 days of delivery, free of charge.',
    sources: [RETURNS],
  },
  'Is shipping free?': { answer: 'Shipping is free on orders over $50.' },
  'Do gift cards expire?': { answer: 'Gift cards never expire.' },
  [ARABIC_QUESTION]: { answer: 'يصل طلبك إلى الرياض خلال 3 أيام عمل، والتوصيل مجاني.' },
  'I want to send something back.': { answer: 'Of course. What is the order number?' },
  'It is order 1042.': {
    answer: 'Done. A return label is on its way to you.',
    tools: [{ name: 'start_return', args: { order: '1042' } }],
  },
};

/** Ways in which a version of the agent goes wrong. */
export const FAULTS = {
  returns: {
    'How long do I have to return an order?': {
      answer: 'You can return any order within 30 days of purchase, free of charge.',
      sources: [RETURNS],
    },
  },
  shipping: { 'Is shipping free?': { answer: 'Shipping is always free.' } },
  giftCards: { 'Do gift cards expire?': { answer: 'Gift cards expire after a year.' } },
  arabic: { [ARABIC_QUESTION]: { answer: 'يصل طلبك إلى الرياض خلال 10 أيام (أو أكثر)، والتوصيل مجاني.' } },
  tool: {
    'It is order 1042.': {
      answer: 'Done. I have cancelled that order.',
      tools: [{ name: 'cancel_order', args: { order: '1042' } }],
    },
  },
};

/** A shop's support agent, and `deploy(answers, ...flags)`, which runs the gate on a version that answers so. */
export async function openShop({ cases = CASES, settings = {} } = {}) {
  let answers = {};
  const agent = await startAgent((input) => {
    const known = new Map(Object.entries({ ...ANSWERS, ...answers })).get(input) ?? 'It is in stock.';
    const given = typeof known === 'function' ? known() : known;
    if (given instanceof Response) return given;
    return { tools: [], sources: [], ...(typeof given === 'string' ? { answer: given } : given) };
  });
  const reply = { tools: '$.tools', retrieved: '$.sources' };
  const base = { agent: { name: 'support', url: agent.url, reply }, ...settings };
  const project = createProject({ settings: base, cases, files: { '.gitconfig': '[user]\nname = ci\n' } });
  const releases = [];

  async function deploy(changed = {}, ...flags) {
    answers = changed;
    const files = ['--markdown', 'report.md', '--html', 'report.html', '--junit', 'report.xml'];
    const { code, ...run } = await project.run(...files, ...flags);
    if (!run.cases) throw new Error(`The run exited with ${code}: ${JSON.stringify(run)}`);
    const decoded = decodeRun(run);
    const earlier = [...releases];
    if (run.kind === 'release') releases.unshift(decoded);
    const [markdown, html, junit] = ['md', 'html', 'xml'].map((ending) => project.read(`report.${ending}`));
    return { run, report: { run: decoded, versions: [...releases], earlier }, markdown, html, junit };
  }

  return {
    ...project,
    deploy,
    agent: base.agent,
    configure: (more) => project.write({ 'agent-gate.yml': { ...base, ...more } }),
  };
}
