import type { Check } from './check.js';
import { correctness } from './correctness.js';
import { cost } from './cost.js';
import { expectedTools } from './expected-tools.js';
import { faithfulness } from './faithfulness.js';
import { forbiddenTools } from './forbidden-tools.js';
import { latency } from './latency.js';
import { mustContain } from './must-contain.js';
import { mustNotContain } from './must-not-contain.js';
import { retrieval } from './retrieval.js';
import { role } from './role.js';
import { rubric } from './rubric.js';

/** Every check, in the order in which results are shown. */
export const CHECKS: readonly Check[] = [
  mustContain,
  mustNotContain,
  rubric,
  correctness,
  faithfulness,
  retrieval,
  expectedTools,
  forbiddenTools,
  role,
  latency,
  cost,
];
