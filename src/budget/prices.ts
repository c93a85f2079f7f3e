import type { Price } from '../config/settings/connection.js';
import type { Billing, CallCounts, Credits, Usage } from '../core/credits.js';

export const CALL_KINDS = ['answer', 'judge', 'simulator', 'embedding'] as const;
export type CallKind = (typeof CALL_KINDS)[number];

export interface Pricing {
  /** Every call costs `expected`, whatever its reply says. */
  isFixed: boolean;
  /** Nobody set it: it is the weight that a call has in credits. */
  isDefault?: boolean;
  /** What one call is expected to cost, or null when nothing tells. */
  expected: number | null;
  price(billing: Billing): number | null;
}

export type Prices = Record<CallKind, Pricing>;

interface PricedService {
  price?: Price;
  model?: string;
  url: string;
  /** The settings map a cost in the reply, so `price` is only its stand-in. */
  mapsCost: boolean;
  /** Its protocol has a place for a cost, which a gateway may fill. */
  mayReportCost: boolean;
  reportsUsage: boolean;
  /** The mean cost of such a call in the last run. */
  learnt?: number;
}

const DEFAULT_CREDITS: Record<CallKind, number> = { answer: 1, judge: 2, simulator: 2, embedding: 1 };

/** Stands in for real usage until a run has been recorded. */
const TYPICAL_USAGE: Record<CallKind, Usage> = {
  answer: { input_tokens: 2000, output_tokens: 400 },
  judge: { input_tokens: 1000, output_tokens: 300 },
  simulator: { input_tokens: 1000, output_tokens: 100 },
  embedding: { input_tokens: 10_000, output_tokens: 0 },
};

/** Whether none of these calls has a price. */
export const isUnpriced = ({ answer, judge, simulator, embedding }: Prices, calls: CallCounts): true | undefined =>
  ((!calls.answers || answer.isDefault) &&
    (!calls.ratings || judge.isDefault) &&
    (!calls.simulations || simulator.isDefault) &&
    (!calls.embeddings || embedding.isDefault)) ||
  undefined;

const hasTokenPrices = (price?: Price): boolean =>
  price?.per_million_input !== undefined || price?.per_million_output !== undefined;

export async function findPricing(kind: CallKind, unit: Credits['unit'], service: PricedService): Promise<Pricing> {
  const price = service.price ?? (unit === 'credits' ? { per_call: DEFAULT_CREDITS[kind] } : undefined);
  const listed = price ? atSetPrice(price) : await atTablePrice(service);
  const perCall = hasTokenPrices(price) || (unit === 'usd' && service.mapsCost) ? undefined : price?.per_call;
  return {
    isFixed: perCall !== undefined && !(unit === 'usd' && service.mayReportCost),
    isDefault: unit === 'credits' && service.price === undefined,
    expected: perCall ?? service.learnt ?? listed(service.reportsUsage ? { usage: TYPICAL_USAGE[kind] } : {}),
    price: (billing) => (unit === 'usd' ? billing.cost : undefined) ?? listed(billing),
  };
}

function atSetPrice(price: Price): Pricing['price'] {
  const { per_call = 0, per_million_input = 0, per_million_output = 0 } = price;
  if (!hasTokenPrices(price)) return () => per_call;
  return ({ usage }) =>
    usage ? per_call + (usage.input_tokens * per_million_input + usage.output_tokens * per_million_output) / 1e6 : null;
}

/** Ollama's tag, as in `deepseek-r1:8b`. The table would take such a model for the hosted one that it is named after. */
const LOCAL_TAG = /:(latest|(\d+x)?e?\d+(\.\d+)?[bm]\b.*)$/i;

async function atTablePrice({ model: askedFor, url }: PricedService): Promise<Pricing['price']> {
  if (new URL(url).port === '11434') return () => null;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const lookUp = (usage: Usage, model: string | undefined): number | undefined => {
    if (model === undefined || LOCAL_TAG.test(model)) return undefined;
    try {
      return (calcPrice({ ...usage }, model, { providerApiUrl: url }) ?? calcPrice({ ...usage }, model))?.total_price;
    } catch {
      // The table refuses counts that contradict each other; the cost is then unknown.
      return undefined;
    }
  };
  return ({ usage, model }) => (usage ? (lookUp(usage, model) ?? lookUp(usage, askedFor) ?? null) : null);
}
