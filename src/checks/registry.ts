import type * as z from 'zod/mini';
import type { Keys } from '../schema/collections.js';
import type { Check } from './check.js';
import { correctness } from './correctness.js';
import { cost } from './cost.js';
import { expectedJson } from './expected-json.js';
import { expectedReply } from './expected-reply.js';
import { expectedStatus } from './expected-status.js';
import { expectedTools } from './expected-tools.js';
import { faithfulness } from './faithfulness.js';
import { forbiddenTools } from './forbidden-tools.js';
import { jsonSchema } from './json-schema.js';
import { maxLatency } from './latency.js';
import { mustContain } from './must-contain.js';
import { mustMatch } from './must-match.js';
import { mustNotContain } from './must-not-contain.js';
import { mustNotMatch } from './must-not-match.js';
import { passesIf } from './passes-if.js';
import { retrieval } from './retrieval.js';
import { retrievalRubric } from './retrieval-rubric.js';
import { role } from './role.js';
import { rubric } from './rubric.js';

/** Every check, in the order in which results are shown. */
const REGISTRY = [
  mustContain,
  mustNotContain,
  mustMatch,
  mustNotMatch,
  expectedStatus,
  expectedReply,
  expectedJson,
  jsonSchema,
  rubric,
  correctness,
  faithfulness,
  retrieval,
  retrievalRubric,
  expectedTools,
  forbiddenTools,
  passesIf,
  role,
  maxLatency,
  cost,
] as const;

type KeysOfAll<Checks> = Checks extends readonly [{ keys: infer Keys }, ...infer Rest]
  ? Keys & KeysOfAll<Rest>
  : unknown;
type AllKeys = KeysOfAll<typeof REGISTRY>;

/** What an author may expect of a case, of one turn, or in one of the team's own checks. */
export type Expectations = { [Key in keyof AllKeys]?: z.output<AllKeys[Key]> };

export const CHECKS = REGISTRY as unknown as readonly Check[];
export const CHECK_KEYS: AllKeys = Object.assign({}, ...CHECKS.map(({ keys }) => keys));
/** Keys that say how to compare, and turn no check on. */
export const OPTION_KEYS = Object.keys(CHECK_KEYS).filter((key) => !CHECKS.some(({ field }) => field === key));

/** The checks that these keys turn on. An empty list counts, since `expected_tools: []` means no calls. */
export const findChecks = (written: object): Check[] =>
  CHECKS.filter(({ field }) => (written as Keys)[field] !== undefined);
