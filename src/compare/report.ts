import { describeAmount } from '../core/credits.js';
import { describeTally, describeWholePercent } from '../core/tally.js';
import { describeLatency, nameCase } from '../report/case-facts.js';
import type { Document } from '../report/document.js';
import { clip } from '../report/plain.js';
import { countsCalls, describeSpend } from '../report/spend.js';
import { counted } from '../text/words.js';
import type { VariantComparison, VariantResult } from './compare.js';

const LONGEST_REASON = 160;

function describePair(
  { names, better }: VariantComparison['pairs'][number],
  { differences }: VariantComparison,
): string {
  if (better !== null)
    return `${better} passes more than ${names.find((name) => name !== better)}, and that is not luck`;
  const both = names.join(' and ');
  return differences.length === 0
    ? `No difference is shown between ${both}`
    : `No difference is shown between ${both} as a whole: the gap could be luck`;
}

export function describeComparison(comparison: VariantComparison): Document {
  const { variants, pairs, differences, reasons, warnings, credits } = comparison;
  const isPriced = !countsCalls(credits);
  const toRow = ({ name, pass_rate, interval, cases, cost, latency_ms }: VariantResult): string[] => [
    name,
    pass_rate === null ? 'no answers' : `${describeWholePercent(pass_rate)} of ${counted(cases, 'case')}`,
    interval?.map(describeWholePercent).join(' to ') ?? '',
    ...(isPriced ? [describeAmount(cost, credits.unit)] : []),
    latency_ms === null ? '' : describeLatency(latency_ms),
  ];
  const findings = pairs.map((pair) => describePair(pair, comparison));
  const shown = pairs.filter((pair) => pair.shown).length;
  const summary = `${counted(variants.length, 'variant')}: a difference is shown in ${shown} of ${pairs.length} pairs`;
  const isPlain = reasons.length === 0 && pairs.length === 1;
  return {
    title: reasons.length > 0 ? 'The comparison is incomplete' : isPlain ? (findings[0] as string) : summary,
    tone: reasons.length === 0 && shown > 0 ? 'good' : 'warn',
    sections: [
      {
        lines: reasons,
        table: [
          ['Variant', 'Pass rate', '95% interval', ...(isPriced ? ['Cost of a case'] : []), 'Median latency'],
          ...variants.map(toRow),
        ],
      },
      { items: isPlain || variants.some(({ cases }) => cases === 0) ? [] : findings.map((text) => `${text}.`) },
      {
        heading: `${counted(differences.length, 'case differs', 'cases differ')}`,
        table: [
          ['Case', ...variants.map(({ name }) => `Passed on ${name}`), 'Why it fails'],
          ...differences.map((one) => [
            nameCase(one),
            ...one.variants.map(describeTally),
            clip(one.variants.find(({ reason }) => reason)?.reason ?? '', LONGEST_REASON),
          ]),
        ],
      },
      { items: warnings },
      { lines: [`Spent: ${describeSpend(credits)}. No release was recorded.`] },
    ],
  };
}
