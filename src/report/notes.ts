import { isOutcome } from '../core/attempt.js';
import { type CaseResult, isTrade, type Run } from '../core/run.js';
import { describePassRate, describeTally, sizeTally } from '../core/tally.js';
import { counted } from '../text/words.js';
import { describeAttempts, hasFlakyJudge } from './case-facts.js';
import { CASE_LABELS, type CaseLabel, labelCase, listCasesAtFault } from './labels.js';
import { describeSpend } from './spend.js';

const NAMED_IN_A_NOTE = 8;

export interface Mention {
  id: string;
  /** Absent for a case that is no longer in the suite. */
  result?: CaseResult;
  aside?: string;
}

/** Something that a reviewer must see, whatever the verdict. */
export interface Note {
  text: string;
  mentions: Mention[];
}

/** `1 regressed`, `2 fixed`: each kind of change by itself, never netted. */
function countChanges({ cases, baseline, removed }: Run): string[] {
  const labels = cases.map(labelCase);
  const count = (label: CaseLabel): number => labels.filter((each) => each === label).length;
  const inScoreLine: CaseLabel[] = ['passed', 'error', 'not run'];
  const added = baseline === null ? 0 : cases.filter(({ change }) => change === 'new').length;
  const tally = CASE_LABELS.filter((label) => !inScoreLine.includes(label)).map((label) =>
    counted(count(label), label, label === 'known failure' ? undefined : label),
  );
  return [...tally, `${added} new`, `${removed.length} removed`].filter((entry) => !entry.startsWith('0 '));
}

/** The score forgives a stumble that asking again makes good. This rate does not. */
function describeFirstAttempts({ measures }: Run): string[] {
  const first = measures?.first_attempts;
  const { set_aside, server_errors } = measures ?? {};
  return [
    ...(first && sizeTally(first) > 0 ? [`${describePassRate(first)} at first attempt`] : []),
    ...(set_aside ? [`${counted(set_aside, 'attempt')} set aside`] : []),
    ...(server_errors ? [`${counted(server_errors, 'server error')} retried`] : []),
  ];
}

function describeChangedAnswers({ cases }: Run): string[] {
  // A case that went from passing to failing, or back, is counted already.
  const changed = cases.filter(({ answer_changed }) => answer_changed);
  const isNews = changed.some(({ change }) => change === 'unchanged');
  return isNews ? [`${changed.length} of ${counted(cases.length, 'answer')} changed`] : [];
}

/** What follows the score line. */
export function listFacts(run: Run): string[] {
  const checkedAny = run.cases.some(({ status }) => isOutcome(status));
  return [
    ...describeFirstAttempts(run),
    ...countChanges(run),
    ...describeChangedAnswers(run),
    ...(run.baseline === null && checkedAny ? ['no baseline yet'] : []),
    ...(run.whole_suite ? [] : ['selected cases only']),
    describeSpend(run.credits),
  ];
}

function note(one: string, many: string, mentions: Mention[]): Note[] {
  return mentions.length === 0 ? [] : [{ text: counted(mentions.length, one, many), mentions }];
}

const describeDoubt = ({ record, doubt }: CaseResult): string | undefined =>
  record && doubt && `passed ${describeTally(record)} before, ${describeTally(doubt)} since`;

function listCaseNotes(run: Run): Note[] {
  const where = (
    test: (result: CaseResult) => unknown,
    aside?: (result: CaseResult) => string | undefined,
  ): Mention[] => run.cases.filter(test).map((result) => ({ id: result.id, result, aside: aside?.(result) }));
  const atFault = new Set(listCasesAtFault(run));
  const only = (label: CaseLabel) => (result: CaseResult) => labelCase(result) === label && !atFault.has(result);
  const isKnown = (result: CaseResult): boolean => result.known_failure !== undefined;
  const failsOnBoth = (result: CaseResult): boolean => result.old_version?.fails_too === true;
  const doubtedSince = (result: CaseResult): string | undefined =>
    atFault.has(result) ? undefined : result.doubt?.since;
  const isNew = run.baseline === null ? '' : 'new ';
  return [
    note(
      `${isNew}case fails`,
      `${isNew}cases fail`,
      where((result) => only('failed')(result) && !result.excuse && !failsOnBoth(result)),
    ),
    note(
      'case newer than this version fails',
      'cases newer than this version fail',
      where((result) => only('failed')(result) && result.excuse?.kind === 'rollback'),
    ),
    note(
      'regression is inherited from a live release and does not block',
      'regressions are inherited from a live release and do not block',
      where(only('inherited'), (result) => result.excuse?.version),
    ),
    note(
      'passing case was removed',
      'passing cases were removed',
      run.removed_passing.map((id) => ({ id })),
    ),
    note(
      'passing case was edited',
      'passing cases were edited',
      where((result) => result.edited && result.was === 'passed' && !isKnown(result) && !result.replaced),
    ),
    note(
      'case that passed before is excused by known_failure',
      'cases that passed before are excused by known_failure',
      where(
        (result) =>
          isKnown(result) &&
          result.was === 'passed' &&
          (result.edited || result.status === 'failed' || result.status === 'error'),
        (result) => result.known_failure,
      ),
    ),
    note(
      'known failure passes again, so its known_failure mark can go',
      'known failures pass again, so their known_failure marks can go',
      where((result) => isKnown(result) && result.status === 'passed' && result.change !== 'flaky'),
    ),
    note(
      'case fails on the old version too, so the cause is not this change',
      'cases fail on the old version too, so the cause is not this change',
      where(failsOnBoth),
    ),
    ...[...new Set(run.cases.flatMap((result) => doubtedSince(result) ?? []))].map((since) =>
      note(
        `case is less reliable since ${since}, although no drop is proved`,
        `cases are less reliable since ${since}, although no drop is proved`,
        where((result) => doubtedSince(result) === since, describeDoubt),
      ),
    ),
    note(
      'case is flaky',
      'cases are flaky',
      where((result) => only('flaky')(result) && !result.doubt, describeAttempts),
    ),
    note(
      'case has an answer that the judge rated both ways',
      'cases have an answer that the judge rated both ways',
      where(hasFlakyJudge),
    ),
    note('case is unscored, as no check applies', 'cases are unscored, as no check applies', where(only('unscored'))),
  ].flat();
}

function listRollbackNotes({ rollback, cases }: Run): Note[] {
  if (!rollback) return [];
  const { from, loses } = rollback;
  if (loses.length === 0) return [{ text: `Going back from ${from} loses no passing case.`, mentions: [] }];
  const byId = new Map(cases.map((result) => [result.id, result]));
  const mentions = loses.map((id) => ({ id, result: byId.get(id) }));
  return [{ text: `Going back from ${from} loses ${counted(loses.length, 'passing case')}`, mentions }];
}

function listTradeNotes(run: Run): Note[] {
  const { trade, cases } = run;
  if (!trade || !isTrade(run)) return [];
  const mention = (ids: string[]): Mention[] =>
    cases.filter(({ id }) => ids.includes(id)).map((result) => ({ id: result.id, result }));
  return [
    {
      text: `As a whole the suite is ${trade.net === 'better' ? 'better' : 'neither better nor worse'}.`,
      mentions: [],
    },
    ...note('case was lost', 'cases were lost', mention(trade.lost)),
    ...note('case was gained', 'cases were gained', mention(trade.gained)),
  ];
}

export function listNotes(run: Run): Note[] {
  const accepted = run.accepted === null ? [] : [`Accepted by ${run.accepted_by ?? run.actor}: ${run.accepted}`];
  const loosened = (run.loosened ?? []).map(
    ({ text }) => `The gate may be easier to pass than on ${run.baseline}: ${text}.`,
  );
  const sentences = [...accepted, ...loosened, ...run.warnings].map((text) => ({ text, mentions: [] }));
  return [...listTradeNotes(run), ...sentences, ...listRollbackNotes(run), ...listCaseNotes(run)];
}

/** A note in one medium: `escaped` makes its words safe, and `name` writes a case's id. */
export function writeNote(
  { text, mentions }: Note,
  escaped: (text: string) => string,
  name: (mention: Mention) => string,
): string {
  if (mentions.length === 0) return escaped(text);
  const named = mentions
    .slice(0, NAMED_IN_A_NOTE)
    .map((mention) => name(mention) + (mention.aside ? ` (${escaped(mention.aside)})` : ''));
  const more = mentions.length - named.length;
  return `${escaped(text)}: ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}
