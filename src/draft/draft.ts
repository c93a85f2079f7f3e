import { type Calls, countCalls, estimateCalls, NO_CALLS } from '../budget/estimate.js';
import type { Setup } from '../checks/check.js';
import { resolveSuite } from '../config/cases/hooks.js';
import { parseCases, readSuiteLeniently } from '../config/cases/read.js';
import { withFrameworkReply } from '../config/code-files.js';
import type { Settings, SettingsFile } from '../config/settings/settings.js';
import { type Attempt, isOutcome } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import { InvalidInput } from '../core/errors.js';
import { sum } from '../core/lists.js';
import { EXIT_CODES, type Reason } from '../core/run.js';
import { compareTexts, countEmbeddingCalls } from '../engine/embedding.js';
import { findBudgetProblems } from '../engine/prices.js';
import { createSetup, overrideSettings } from '../engine/project.js';
import { type SessionContext, withSession } from '../engine/session.js';
import { type Log, type LogRequest, openLog } from '../logs/log.js';
import { StandIns } from '../logs/stand-ins.js';
import { chooseTopics, listQuestions } from '../logs/topics.js';
import { describeSpend } from '../report/spend.js';
import { adviseOnCases } from '../scaffold/advice.js';
import { type NewCase, writeCasesYaml } from '../scaffold/new-case.js';
import { counted } from '../text/words.js';
import { type DraftCase, draftTopics, writeCase } from './drafts.js';
import { askLive, countAsks, toAssertions } from './proof.js';

interface DraftRequest extends LogRequest {
  cases: number;
  ask?: boolean;
  budget?: number;
  /** There is no settings file, and `settingsFile` holds the defaults. */
  isUnset: boolean;
}

export interface Drafted {
  cases: NewCase[];
  notes: string[];
  exit_code: number;
}

/** What a paid step leaves to say. */
interface Spending {
  stop?: Reason;
  notes: string[];
}

/** Drafts cases that cover a log's traffic. Only redacted text is printed or sent anywhere. */
export async function draftCases(
  settingsFile: SettingsFile,
  request: DraftRequest,
  context: SessionContext,
): Promise<Drafted> {
  const settings = withFrameworkReply(
    overrideSettings(settingsFile.settings as Settings, request),
    settingsFile.folder,
  );
  const own = createSetup(settings);
  const setup = request.isUnset ? { ...own, abilities: { ...own.abilities, tools: true } } : own;
  const log = await openLog(request);
  const suite = request.isUnset ? [] : await readSuiteLeniently(settingsFile, request.cwd);
  const taken = new Map(suite.map(({ id, turns }) => [id, turns[0]?.input ?? id]));
  const questions = listQuestions(log, settingsFile.secrets);
  const texts = [...questions.map(({ text }) => text), ...taken.values()];

  const embedding = countEmbeddingCalls(texts, settings);
  const { likeness, ...grouping } = await withSession(
    { settings, settingsFile, examples: [], cases: [] },
    context,
    async (session) => {
      const estimate = { ...NO_CALLS, embedding };
      const first = { ...NO_CALLS, embedding: 1 };
      await session.start({ size: texts.length, noun: 'question', estimate, first });
      const compared = await compareTexts(texts, settings, session);
      const spent = embedding > 0 ? [`Grouping by meaning took ${describeSpend(session.credits)}.`] : [];
      return {
        likeness: compared,
        stop: session.stop,
        notes: [...spent, ...session.warnings],
        spent: session.credits.spent ?? 0,
      };
    },
  );
  if (!likeness) return conclude([], [], grouping);

  const { topics, covered } = chooseTopics(questions, likeness, request.cases);
  const standIns = new StandIns(settingsFile.secrets);
  const drafts = await draftTopics(topics, { log, setup, standIns, taken, asks: request.ask === true });
  const write = (draft: DraftCase): NewCase => writeCase(draft, log.openings.length, setup);
  const { budget } = settings.credits;
  const left = overrideSettings(settings, { budget: budget && Math.max(0, budget - grouping.spent) });
  const asking = request.ask
    ? await prove(drafts, write, { ...setup, settings: left }, settingsFile, context)
    : { notes: [] };
  const cases = drafts.map(write);
  const notes = [
    ...describeDraft(drafts, log, {
      wanted: request.cases,
      topics: topics.length,
      covered: taken.size > 0 ? covered : undefined,
      byMeaning: embedding > 0,
    }),
    `Replaced by stand-ins: ${standIns.describe() || 'nothing'}. Names, street addresses and other personal data may remain, so read every case before you commit it.`,
    ...(log.calledTools.length > 0 && !setup.abilities.tools
      ? [
          'The log has tool calls, and none is expected, as the settings do not say where the agent reports its calls. Set agent.reply.tools, delete this draft, and draft again.',
        ]
      : []),
    ...(request.isUnset ? adviseOnCases(cases, undefined) : []),
    ...grouping.notes,
  ];
  return conclude(cases, notes, asking);
}

function conclude(cases: NewCase[], notes: string[], { stop, notes: more }: Spending): Drafted {
  const verdict = stop ? (stop.cause === 'no_credits' ? 'no_credits' : 'incomplete') : 'passed';
  return { cases, notes: [...notes, ...more, ...(stop ? [stop.text] : [])], exit_code: EXIT_CODES[verdict] };
}

function describeDraft(
  drafts: DraftCase[],
  log: Log,
  how: { wanted: number; topics: number; covered?: number; byMeaning: boolean },
): string[] {
  const toPercent = (share: number): string => `${Math.min(100, Math.round(100 * share))}%`;
  const traffic = sum(drafts, ({ topic }) => topic.conversations) / log.openings.length;
  const unchecked = drafts.filter(({ proposals }) => proposals.length === 0).length;
  return [
    `Drafted ${counted(drafts.length, 'case')} from ${counted(log.openings.length, 'conversation')} (${log.formats.join(', ')}), grouped by ${how.byMeaning ? 'meaning' : 'words'}. They stand for ${toPercent(traffic)} of the traffic.`,
    how.covered !== undefined && `${toPercent(how.covered)} of the traffic is near a case that the suite already has.`,
    drafts.length < how.topics &&
      `Left out ${counted(how.topics - drafts.length, 'topic')} whose conversation opens with a file and no text.`,
    how.topics < how.wanted &&
      `That is fewer than ${how.wanted}, because every other question is nearly the same as a case.`,
    ...log.unread,
    log.aboutRatings,
    unchecked > 0 && `${counted(unchecked, 'case has', 'cases have')} no check. Each says so in its x-note.`,
  ].filter((note) => typeof note === 'string');
}

/** Asks the live agent each case, and keeps the checks that held every time. */
async function prove(
  drafts: DraftCase[],
  write: (draft: DraftCase) => NewCase,
  setup: Setup<Settings>,
  settingsFile: SettingsFile,
  context: SessionContext,
): Promise<Spending> {
  const { settings } = setup;
  const checked = drafts.filter(({ proposals }) => proposals.length > 0);
  if (checked.length === 0) return { notes: [] };
  const parsed = await parseCases(writeCasesYaml(checked.map(write)), 'draft.yml');
  const resolved = resolveSuite(parsed.cases, setup, settingsFile.problemAt);
  const cases = resolved.cases.map((testCase, place): Case => {
    const { proposals, turns } = checked[place] as DraftCase;
    return { ...testCase, template: undefined, assertions: toAssertions(proposals, turns.length, setup) };
  });
  const problems = [
    ...parsed.problems,
    ...resolved.problems,
    ...(await findBudgetProblems(settings, settingsFile, cases)),
  ];
  if (problems.length > 0) throw new InvalidInput(problems);

  return withSession({ settings, settingsFile, examples: [], cases }, context, async (session) => {
    const target = await session.connect();
    const each = cases.flatMap((testCase) => Array<Calls>(countAsks(testCase)).fill(countCalls(testCase, 1)));
    const calls = { ...NO_CALLS, answer: sum(each, (one) => one.answer), judge: sum(each, (one) => one.judge) };
    const estimate = estimateCalls(calls, session.prices);
    await session.start({ size: cases.length, estimate: () => estimate, first: each[0] ?? NO_CALLS });
    const report = (done: number): void => context.onProgress({ type: 'checked', done, total: each.length, failed: 0 });
    const attempts = await askLive(cases, target, session, report);
    const countProposals = (): number => sum(checked, ({ proposals }) => proposals.length);
    const before = countProposals();
    const unproved = checked.filter((draft, place) => !keepHolding(draft, cases[place] as Case, attempts[place] ?? []));
    const dropped = before - countProposals();
    const error = attempts.flat().find(({ status }) => status === 'error')?.reason;
    const text = `${counted(unproved.length, 'case')} could not be asked, so nothing there is proved. The first error: ${error}`;
    return {
      stop: session.stop ?? (unproved.length > 0 ? { cause: 'errors', text } : undefined),
      notes: [
        `Asked the agent each case that has a check, and dropped ${counted(dropped, 'check')} that did not hold each time. That took ${describeSpend(session.credits)}.`,
        ...session.warnings,
      ],
    };
  });
}

/** False where the case was not answered each time, and its proposals stay as they are. */
function keepHolding(draft: DraftCase, testCase: Case, attempts: Attempt[]): boolean {
  if (attempts.length < countAsks(testCase) || !attempts.every(({ status }) => isOutcome(status))) {
    draft.notes.push('Its checks were not proved against the live agent.');
    draft.proposals = draft.proposals.filter(({ key }) => key !== 'must_not_contain');
    return false;
  }
  const holds = (_: unknown, index: number): boolean =>
    attempts.every(({ checks }) =>
      checks.some(({ id, status }) => id === testCase.assertions[index]?.id && status === 'passed'),
    );
  if (!draft.wentBadly) draft.proposals = draft.proposals.filter(holds);
  else if (!draft.proposals.every(holds)) draft.knownFailure = 'It went badly in the log, and still does.';
  return true;
}
