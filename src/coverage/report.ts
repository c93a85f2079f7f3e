import type { Case } from '../core/case.js';
import { groupBy } from '../core/lists.js';
import { EXIT_CODES } from '../core/run.js';
import { nameCase } from '../report/case-facts.js';
import type { Document, Section } from '../report/document.js';
import { clip } from '../report/plain.js';
import { describeSpend } from '../report/spend.js';
import { counted } from '../text/words.js';
import { SPOIL_NAMES } from './advice.js';
import type { Coverage } from './coverage.js';

const MOST_NAMED = 5;

/** Rounded down, so that one miss never reads as 100%. */
const toPercent = (share: number): string =>
  share > 0 && share < 0.01 ? 'under 1%' : `${Math.floor(share * 100 + 1e-9)}%`;

const listSome = (names: string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '');

function describeTraffic({ traffic }: Coverage): Section {
  if (!traffic) return {};
  const { covered, conversations, topics } = traffic;
  return {
    heading: 'Real traffic',
    lines: [
      `${toPercent(covered)} of ${counted(conversations, 'conversation')} open with a question that is near some case.`,
    ],
    table: [
      ['Topic with no case', 'Share', 'For example'],
      ...topics.map(({ name, share, question }) => [name, toPercent(share), clip(question, 80)]),
    ],
  };
}

export function describeCoverage(coverage: Coverage, suite: Case[]): Document {
  const { strength, findings, spoiled, by_kind, cases, tools, reasons, notes, credits, exit_code } = coverage;
  const byId = new Map(suite.map((testCase) => [testCase.id, testCase]));
  const name = (id: string): string => nameCase(byId.get(id) as Case);
  const place = (id: string | null): string =>
    id === null ? '' : `${name(id)} (${byId.get(id)?.file}:${byId.get(id)?.line}): `;
  const skipped = [...groupBy(cases, (one) => one.skipped)].flatMap(([why, some]) =>
    why
      ? `${counted(some.length, 'case is', 'cases are')} counted apart, as ${why}: ${listSome(some.map(({ id }) => name(id)))}`
      : [],
  );
  const asides = [
    ...skipped,
    spoiled.not_tried > 0 &&
      `${counted(spoiled.not_tried, 'spoiled answer was', 'spoiled answers were')} not tried: only the judge, under --judge, or your own code could catch those.`,
    tools.unseen.length > 0 && `Named in checks, and never seen offered or called: ${listSome(tools.unseen)}`,
    ...notes,
    credits.spent !== 0 && `Spent: ${describeSpend(credits)}.`,
  ].filter((note) => typeof note === 'string');
  const tried = spoiled.caught + spoiled.survived;
  return {
    title:
      strength === null
        ? 'No strength is measured: no spoiled answer was tried'
        : `Strength ${toPercent(strength)}: the checks caught ${spoiled.caught} of ${counted(tried, 'spoiled answer')}`,
    tone:
      exit_code === EXIT_CODES.blocked
        ? 'bad'
        : strength !== null && findings.length + reasons.length === 0
          ? 'good'
          : 'warn',
    sections: [
      { lines: reasons },
      {
        heading: counted(findings.length, 'finding'),
        items: findings.map((finding) => place(finding.case) + finding.text),
      },
      {
        table: [
          ['Spoiled with', 'Caught', 'Got through', 'Not tried'],
          ...by_kind
            .filter(({ caught, survived, not_tried }) => caught + survived + not_tried > 0)
            .map((one) => [SPOIL_NAMES[one.kind], ...[one.caught, one.survived, one.not_tried].map(String)]),
        ],
      },
      describeTraffic(coverage),
      { items: asides },
    ],
  };
}
