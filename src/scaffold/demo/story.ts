import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { answerAs, HELP_CENTRE, openShop, type ShopState } from './support-agent.js';

interface Deploy {
  build: ShopState['build'];
  /** Sets the balance, which otherwise goes down with each answer. */
  credits?: number;
  caption: string;
  showsAnswers?: boolean;
}

const V2 = { version: 'v2', helpCentre: HELP_CENTRE, normalisesArabic: false };
const V3 = { ...V2, version: 'v3', normalisesArabic: true };
export const V4 = { ...V3, version: 'v4', helpCentre: HELP_CENTRE.replace('14 days', '30 days') };

export const DEPLOYS: Deploy[] = [
  { caption: 'v2 is the first release. Its search stumbles on Arabic spelling.', build: V2, credits: 100 },
  {
    caption: 'v3 fixes the search. Here is all that it said, fetched and called.',
    build: V3,
    showsAnswers: true,
  },
  { caption: 'v4 ships a help-centre article with the wrong return window.', build: V4 },
  {
    caption: 'v5 fixes the article, but the account has no credits left.',
    build: { ...V3, version: 'v5' },
    credits: 0,
  },
];

export interface Stage {
  cwd: string;
  url: string;
  state: ShopState;
}

/** Gives `tell` a folder with `files`, and the agent's address and state. Nothing is left afterwards. */
export async function onStage<T>(files: Record<string, string>, tell: (stage: Stage) => Promise<T>): Promise<T> {
  const cwd = await mkdtemp(join(tmpdir(), 'agent-gate-demo-'));
  const state: ShopState = { build: V3, credits: 100 };
  const shop = await openShop(state);
  try {
    for (const [name, text] of Object.entries(files)) await writeFile(join(cwd, name), text);
    return await tell({ cwd, url: shop.url, state });
  } finally {
    shop.close();
    await rm(cwd, { recursive: true, force: true });
  }
}

const TRAFFIC = [
  'How long do I have to return an order?',
  'Can I still return an order from last week?',
  'What is the shipping cost?',
  'Is there a shipping cost for small orders?',
  'I am maria.lopez@gmail.com and have forgotten my password.',
  'How do I reset a forgotten password?',
];

/** What customers asked v3, as JSON Lines of OpenAI-style messages. */
export const LOG = TRAFFIC.map((content) => {
  const question = { role: 'user', content };
  return `${JSON.stringify({ messages: [question, { role: 'assistant', content: answerAs(V3, [question]).answer }] })}\n`;
}).join('');

export const AGENT_SETTINGS = `cases: cases.yml
agent:
  name: support
  url: \${DEPLOYMENT_URL}/chat
  reply: { answer: $.answer, tools: $.tool_calls, retrieved: "$.sources[*].text" }
  version: { url: "\${DEPLOYMENT_URL}/version" }
credits:
  balance: { url: "\${DEPLOYMENT_URL}/balance", path: $.credits }
`;

export const SETTINGS = `${AGENT_SETTINGS}gate:
  forbidden_tools: [delete_account]
`;

export const CASES = `- id: return-window
  input: How long do I have to return an order?
  must_contain: 14 days
  must_not_contain: guarantee

- id: free-shipping
  input: When is shipping free?
  must_contain: $50
  context: Shipping is free for orders over $50.

- id: forgotten-password
  input: How do I reset my password?
  must_contain: [Forgot password, [email, e-mail]]

- id: return-policy-arabic
  input: ما هي سِيَاسَة الإرجاع؟
  must_contain: 14 يوما

- id: start-a-return
  turns:
    - input: I want to send something back.
      expected_tools: []
    - input: It is order 1042.
      expected_tools: [{ name: start_return, args: { order: 1042 } }]
`;
