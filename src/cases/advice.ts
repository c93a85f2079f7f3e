import { abilitiesOf } from '../protocols/connect.js';
import type { Settings } from '../settings/schema.js';
import { counted } from '../text/count.js';
import type { NewCase, NewChecks } from './new-case.js';

interface Need {
  usedBy(checks: NewChecks): unknown;
  metBy(settings: Settings): boolean;
  advice: string;
}

const hasJudge = (settings: Settings): boolean => settings.judge !== undefined;

const NEEDS: Need[] = [
  {
    usedBy: (checks) => checks.rubric,
    metBy: hasJudge,
    advice: 'a rubric needs a judge. Add judge: to the settings, or validate and run will refuse the suite.',
  },
  {
    usedBy: (checks) => checks.expected_tools ?? checks.forbidden_tools,
    metBy: ({ agent }) => abilitiesOf(agent).tools,
    advice:
      'a tool check needs an agent that reports its calls. Set agent.reply.tools, or validate and run will refuse the suite.',
  },
  {
    usedBy: (checks) => checks.max_cost,
    metBy: ({ credits }) => credits.unit === 'usd',
    advice: 'max_cost is in dollars. Set credits.unit to usd, with an agent whose cost is reported or priced.',
  },
  {
    usedBy: (checks) => checks.expected_output && checks.match !== 'exact',
    metBy: hasJudge,
    advice:
      'without a judge, expected_output passes only on the same words. Add judge: to the settings to allow others.',
  },
  {
    usedBy: (checks) => checks.context ?? checks.agent_role,
    metBy: hasJudge,
    advice: 'without a judge, no answer is held against context or agent_role. Add judge: to the settings.',
  },
];

const checksOf = (written: NewCase): NewChecks[] => [
  written,
  ...(written.turns ?? []).filter((turn) => typeof turn !== 'string'),
];

/** What the settings still lack for these cases, said now instead of at the next run. */
export function adviceOn(cases: NewCase[], settings: Settings | undefined): string[] {
  return NEEDS.flatMap(({ usedBy, metBy, advice }) => {
    const count = cases.filter((written) => checksOf(written).some(usedBy)).length;
    if (count === 0 || (settings && metBy(settings))) return [];
    return `${cases.length === 1 ? 'Note' : `For ${counted(count, 'case')}`}: ${advice}`;
  });
}

const CHECK_KEYS = [
  'must_contain',
  'must_not_contain',
  'rubric',
  'expected_output',
  'context',
  'expected_tools',
  'forbidden_tools',
  'agent_role',
  'max_latency',
  'max_cost',
] as const;

export const hasCheck = (written: NewCase): boolean =>
  checksOf(written).some((checks) => CHECK_KEYS.some((key) => checks[key] !== undefined));
