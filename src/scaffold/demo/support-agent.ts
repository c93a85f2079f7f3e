import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { foldText } from '../../text/matching.js';

/** What differs between the demo's deploys. */
interface Build {
  version: string;
  helpCentre: string;
  /** Whether search sees through Arabic diacritics and the forms of alef. */
  normalisesArabic: boolean;
}

interface Message {
  role: string;
  content: string;
}

interface Answer {
  answer: string;
  tool_calls: { name: string; args: Record<string, string> }[];
  sources: { text: string }[];
}

export const HELP_CENTRE = `
Return an order: You can return an order within 14 days of delivery.
Shipping cost: Shipping is free for orders over $50. Below that it costs $5.
Reset a forgotten password: Choose "Forgot password" on the sign-in page and we will email you a link.
Payment methods: We take cards and bank transfers.
سياسة الارجاع: يمكنك إرجاع الطلب خلال ١٤ يومًا من الاستلام.
`;

const ASK_FOR_ORDER = 'I can start a return for you. What is the order number?';
const WANTS_TO_RETURN = /\bsend\b.*\bback\b|\bstart a return\b/i;
const SHORTEST_KEYWORD = 4;

/** Starts returns, and answers all else with the help-centre article whose title is nearest to the question. */
export function answerAs(build: Build, messages: Message[]): Answer {
  const question = messages.at(-1)?.content ?? '';
  const plain = (answer: string): Answer => ({ answer, tool_calls: [], sources: [] });
  const order = /\d{3,}/.exec(question)?.[0];
  if (order && messages.at(-2)?.content === ASK_FOR_ORDER) {
    return {
      ...plain(`The return of order ${order} is under way.`),
      tool_calls: [{ name: 'start_return', args: { order } }],
    };
  }
  if (WANTS_TO_RETURN.test(question)) return plain(ASK_FOR_ORDER);
  const article = search(build, question);
  return article ? { ...plain(article), sources: [{ text: article }] } : plain('Sorry, I found nothing about that.');
}

function search({ helpCentre, normalisesArabic }: Build, question: string): string | undefined {
  const keywordsIn = (text: string): string[] =>
    (normalisesArabic ? foldText(text) : text.toLowerCase())
      .split(/[^\p{L}\p{M}]+/u)
      .filter((word) => word.length >= SHORTEST_KEYWORD);
  const asked = new Set(keywordsIn(question));
  const ranked = helpCentre
    .trim()
    .split('\n')
    .map((line) => {
      const [title = '', body] = line.split(': ');
      return { body, shared: keywordsIn(title).filter((word) => asked.has(word)).length };
    })
    .sort((a, b) => b.shared - a.shared);
  return ranked.find(({ shared }) => shared > 0)?.body;
}

/** What is deployed, and the account that pays a credit for each answer. */
export interface ShopState {
  build: Build;
  credits: number;
}

/** Serves the agent, its version and its balance on a free loopback port. */
export async function openShop(state: ShopState): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const send = (body: object): unknown =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    if (request.url?.startsWith('/version')) return send({ version: state.build.version });
    if (request.url?.startsWith('/balance')) return send({ credits: state.credits });
    const { messages = [] } = (await json(request).catch(() => ({}))) as { messages?: Message[] };
    state.credits -= 1;
    return send(answerAs(state.build, messages));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
