import { Mastra } from '@mastra/core';
import { Agent } from '@mastra/core/agent';
import { createTool } from '@mastra/core/tools';
import { z } from 'zod';

const ORDERS = new Map([['1042', { status: 'shipped', carrier: 'Parcelline' }]]);

const find_order = createTool({
  id: 'find_order',
  description: 'Look up an order by its number.',
  inputSchema: z.object({ order: z.string() }),
  async execute({ order }) {
    const found = ORDERS.get(order);
    if (!found) throw new Error(`There is no order ${order}.`);
    return found;
  },
});

const shop = new Agent({
  id: 'shop',
  name: 'Shop',
  model: {
    id: 'openai/gpt-4.1-mini',
    url: process.env.OPENAI_BASE_URL ?? 'https://api.openai.com/v1',
    apiKey: process.env.OPENAI_API_KEY,
  },
  instructions: 'You answer questions about orders. Look an order up before you speak of it.',
  tools: { find_order },
});

export const mastra = new Mastra({ agents: { shop } });
