import { countCalls, estimateCost, NO_CALLS, sumEstimates } from '../budget/estimate.js';
import { computeWilsonInterval } from '../calibrate/agreement.js';
import { withFrameworkReply } from '../config/code-files.js';
import type { AgentSettings } from '../config/settings/agent.js';
import type { SettingsFile } from '../config/settings/settings.js';
import { type Attempt, isOutcome } from '../core/attempt.js';
import { type Case, isScorable } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import { InvalidInput } from '../core/errors.js';
import { sum } from '../core/lists.js';
import { EXIT_CODES } from '../core/run.js';
import { countOutcomes, sizeTally, type Tally } from '../core/tally.js';
import type { Project } from '../engine/project.js';
import { type Connection, type Session, type SessionContext, withSession } from '../engine/session.js';
import { measureAttempts } from '../gate/measures.js';
import type { Plan } from '../gate/types.js';
import { counted, nearestWord, quoteInput, snakeCase } from '../text/words.js';
import { chooseRows, differs, listDuels, MOST_ATTEMPTS } from './difference.js';

/** The share of cases that is expected to differ, and how often each of those is asked again. */
const EXPECTED_RETRIES = 0.2 * 3;

export interface VariantResult {
  name: string;
  /** The mean over the cases that it answered. */
  pass_rate: number | null;
  /** At 95%. */
  interval: [number, number] | null;
  cases: number;
  /** The cases that it did not answer. */
  errors: number;
  /** The mean cost of a case's answers, and the median latency. */
  cost: number | null;
  latency_ms: number | null;
}

export interface CaseDifference extends Pick<Case, 'id' | 'file' | 'line' | 'inputs'> {
  variants: (Tally & { name: string; reason?: string; actual_output?: string })[];
}

export interface VariantComparison {
  variants: VariantResult[];
  /** Every two variants. `better` is null where the difference could be luck. */
  pairs: { names: [string, string]; shown: boolean; better: string | null }[];
  differences: CaseDifference[];
  /** What left it unfinished. */
  reasons: string[];
  warnings: string[];
  credits: Credits;
  exit_code: number;
}

/** Asks each variant the same cases, side by side. It records nothing. */
export async function compareVariants(
  project: Project,
  names: string[],
  context: SessionContext,
): Promise<VariantComparison> {
  const agents = findVariants(project, names);
  const cases = project.cases.filter(isScorable);
  const settingsFile = { ...project.settingsFile, unset: listUnset(project.settingsFile, names, agents) };
  const findLimit = ({ ask_once, repeat }: Case): number =>
    ask_once ? 1 : Math.max(repeat, Math.min(MOST_ATTEMPTS, project.settings.gate.max_attempts));

  return withSession({ ...project, settingsFile, cases, agents }, context, async (session) => {
    const targets: Connection[] = [];
    for (const [index, agent] of agents.entries()) {
      // Variants that differ only in what they send share one server.
      const isStarted = agents.slice(0, index).some(({ start }) => start === agent.start);
      targets.push(await session.connect(isStarted ? { ...agent, start: undefined } : agent));
    }
    const plans = cases.map((testCase): Plan => {
      const [required, most] = [testCase.repeat, findLimit(testCase)];
      const retries = Math.min(EXPECTED_RETRIES, most - required);
      return { testCase, required, warmUp: 0, retries, most, furtherRatings: 0 };
    });
    await session.start({
      size: cases.length,
      first: cases[0] ? countCalls(cases[0]) : NO_CALLS,
      estimate: (limit) =>
        sumEstimates(
          targets.map(({ prices }) => estimateCost(plans, prices, { limit: limit && limit / names.length })),
        ),
    });

    const rows = new Map(cases.map((testCase) => [names.map((): Attempt[] => []), testCase]));
    const countLeft = (row: Attempt[][]): number => findLimit(rows.get(row) as Case) - (row[0]?.length ?? 0);
    const ask = (chosen: Attempt[][][]): Promise<void> => askRound(chosen, { rows, targets, names, session, context });
    for (let made = 0; !session.stop; made++) {
      const lacking = [...rows].flatMap(([row, { repeat }]) => (made < repeat ? [row] : []));
      const chosen = chooseRows([...rows.keys()], names.length, (row) => countLeft(row as Attempt[][]));
      const round = lacking.length > 0 ? lacking : [...rows.keys()].filter((row) => chosen.has(row));
      if (round.length === 0) break;
      await ask(round);
    }
    await session.addLateCalls();
    return conclude(rows, names, session, project.warnings);
  });
}

function findVariants({ settings, settingsFile }: Project, names: string[]): AgentSettings[] {
  const known = new Map([['agent', settings.agent], ...settingsFile.variants]);
  const unknown = names.filter((name) => !known.has(name));
  if (unknown.length > 0) {
    const advise = (name: string): string => {
      const nearest = nearestWord(name, [...known.keys()]);
      if (known.size === 1) return `Add it to ${settingsFile.file}, as in variants: { ${name}: { model: MODEL } }.`;
      return nearest ? `Did you mean ${nearest}?` : `There are: ${[...known.keys()].join(', ')}.`;
    };
    throw new InvalidInput(
      unknown.map((name) => ({ message: `No variant is named ${quoteInput(name)}. ${advise(name)}` })),
    );
  }
  if (names.length < 2 || new Set(names).size < names.length)
    throw new InvalidInput('Name two or more different variants. The name agent stands for the agent as it is.');
  return names.map(
    (name) => withFrameworkReply({ ...settings, agent: known.get(name) as AgentSettings }, settingsFile.folder).agent,
  );
}

/** The unset variables that these variants need: their own, and those of the keys that they take from the agent. */
function listUnset({ unset, settings }: SettingsFile, names: string[], agents: AgentSettings[]): SettingsFile['unset'] {
  const read = (agent: AgentSettings | undefined, key: unknown): unknown => agent?.[key as keyof AgentSettings];
  return unset.flatMap(({ path: [section, key, ...rest], problem }) => {
    if (section === 'variants')
      return names.some((name) => snakeCase(name) === key) ? { path: ['agent'], problem } : [];
    const isReplaced = (agent: AgentSettings): boolean =>
      rest.length === 0 && read(agent, key) !== read(settings?.agent, key);
    return section === 'agent' && agents.every(isReplaced)
      ? []
      : { path: [section ?? '', key ?? '', ...rest], problem };
  });
}

type Rows = Map<Attempt[][], Case>;

interface RoundOptions {
  rows: Rows;
  targets: Connection[];
  names: string[];
  session: Session;
  context: SessionContext;
}

/** Each variant takes its turn at going first, so that none always meets a warm cache or an outage. */
async function askRound(
  chosen: Attempt[][][],
  { rows, targets, names, session, context }: RoundOptions,
): Promise<void> {
  const questions = chosen.flatMap((row, index) =>
    names.map((_, step) => ({ row, place: (index + step) % names.length })),
  );
  let done = 0;
  await session.loop.forEach(questions, async ({ row, place }) => {
    const attempts = row[place] as Attempt[];
    const options = { version: names[place] as string, attempt: attempts.length + 1, wasAnswered: false };
    const attempt = await session.ask(rows.get(row) as Case, targets[place] as Connection, options);
    if (attempt) attempts.push(attempt);
    context.onProgress({ type: 'checked', done: ++done, total: questions.length, failed: 0 });
  });
}

function measureVariant(name: string, byCase: Attempt[][]): VariantResult {
  const tallies = byCase.map(countOutcomes).filter(sizeTally);
  const passes = sum(tallies, (tally) => tally.passes / sizeTally(tally));
  const { cost, latency_ms } = measureAttempts(byCase.flatMap((attempts) => attempts.slice(0, 1)));
  const errors = byCase.filter((attempts) => attempts.length > 0 && attempts.every(({ status }) => status === 'error'));
  return {
    name,
    pass_rate: tallies.length > 0 ? passes / tallies.length : null,
    interval: computeWilsonInterval(passes, tallies.length),
    ...{ cases: tallies.length, errors: errors.length, cost, latency_ms },
  };
}

function describeDifference(row: Attempt[][], testCase: Case, names: string[], session: Session): CaseDifference {
  const { id, file, line, inputs } = testCase;
  const variants = row.map((attempts, place) => {
    const tally = countOutcomes(attempts);
    const usual = attempts.find(({ status }) => status === (tally.passes > tally.failures ? 'passed' : 'failed'));
    const actual_output = usual?.turns.at(-1)?.actual_output;
    return { name: names[place] as string, ...tally, reason: usual?.reason, actual_output };
  });
  return { id, file, line, inputs: inputs.map(session.redaction.mask), variants };
}

function conclude(rows: Rows, names: string[], session: Session, warnings: string[]): VariantComparison {
  const all = [...rows.keys()];
  const listAttempts = (place: number): Attempt[][] => all.map((row) => row[place] ?? []);
  const variants = names.map((name, place) => measureVariant(name, listAttempts(place)));
  const duels = listDuels(all, names.length);
  // A stop after each case has been asked only leaves a difference unproved.
  const isCutShort = all.some((row) => row.some((attempts) => !attempts.some(({ status }) => status !== 'not_run')));
  const unanswered = variants.flatMap(({ name, errors }, place) => {
    const [first] = listAttempts(place).find((attempts) => attempts.length > 0 && !attempts.some(isAnswered)) ?? [];
    return errors > 0 ? `${counted(errors, 'case')} ended in error on ${name}. The first: ${first?.reason}` : [];
  });
  const { stop } = session;
  const reasons = [...(stop && isCutShort ? [stop.text] : []), ...unanswered];
  const isShort = isCutShort && stop?.cause === 'no_credits';
  return {
    variants,
    pairs: duels.map(({ between, wins: [one, other], isShown }) => {
      const [first, second] = between.map((place) => names[place]) as [string, string];
      return { names: [first, second], shown: isShown, better: isShown ? (one > other ? first : second) : null };
    }),
    differences: [...rows]
      .filter(([row]) => duels.some(({ between }) => differs(row, between)))
      .map(([row, testCase]) => describeDifference(row, testCase, names, session)),
    reasons,
    warnings: [...warnings, ...session.warnings, ...(stop && !isCutShort ? [stop.text] : [])].map(
      session.redaction.mask,
    ),
    credits: session.credits,
    exit_code: EXIT_CODES[isShort ? 'no_credits' : reasons.length > 0 ? 'incomplete' : 'passed'],
  };
}

const isAnswered = ({ status }: Attempt): boolean => isOutcome(status);
