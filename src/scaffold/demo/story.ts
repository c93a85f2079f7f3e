import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_CONFIG } from '../../config/settings/settings.js';
import { HELP_CENTRE, openShop, type ShopState } from './support-agent.js';

interface Deploy {
  build: ShopState['build'];
  /** Sets the balance, which otherwise goes down with each answer. */
  credits?: number;
  caption: string;
  showsAnswers?: boolean;
}

const V2 = { version: 'v2', helpCentre: HELP_CENTRE, normalisesArabic: false };
const V3 = { ...V2, version: 'v3', normalisesArabic: true };
const V4 = { ...V3, version: 'v4', helpCentre: HELP_CENTRE.replace('14 days', '30 days') };

const DEPLOYS: Deploy[] = [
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

/** One deploy, ready to be gated in the folder `cwd`. */
interface DemoDeploy {
  caption: string;
  version: string;
  showsAnswers?: boolean;
  cwd: string;
  url: string;
}

/** Deploys each version in turn, beside settings and cases in a folder that is removed afterwards. */
export async function* deployVersions(): AsyncGenerator<DemoDeploy> {
  const cwd = await mkdtemp(join(tmpdir(), 'agent-gate-demo-'));
  const state: ShopState = { build: V2, credits: 0 };
  const shop = await openShop(state);
  try {
    await writeFile(join(cwd, DEFAULT_CONFIG), SETTINGS);
    await writeFile(join(cwd, 'cases.yml'), CASES);
    for (const { caption, build, credits = state.credits, showsAnswers } of DEPLOYS) {
      Object.assign(state, { build, credits });
      yield { caption, version: build.version, showsAnswers, cwd, url: shop.url };
    }
  } finally {
    shop.close();
    await rm(cwd, { recursive: true, force: true });
  }
}

export const SETTINGS = `cases: cases.yml
agent:
  name: support
  url: \${DEPLOYMENT_URL}/chat
  reply: { answer: $.answer, tools: $.tool_calls, retrieved: "$.sources[*].text" }
  version: { url: "\${DEPLOYMENT_URL}/version" }
credits:
  balance: { url: "\${DEPLOYMENT_URL}/balance", path: $.credits }
gate:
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
