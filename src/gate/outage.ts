import { onlyForbids } from '../core/case.js';
import { sum } from '../core/lists.js';
import { countSeveral, type Gate, SEVERAL, type Subject } from './gate.js';
import type { Entry } from './log.js';
import { isOverLimit } from './measures.js';

// An agent whose provider is down often answers HTTP 200 with an apology, which looks like a regression. A stretch of
// failures with no pass between them, too long for luck, was an outage if those cases pass when they are asked again and
// fresh questions pass too. Its attempts are then set aside.

/** A stretch that luck would bring about in more than this share of runs is left to count. */
const MAX_CHANCE_OF_LUCK = 0.01;

export interface Outages {
  spoilt: Set<Entry>;
  /** The time that the run has paused for. */
  waitedMs: number;
  /** A stretch that is not yet decided, with the cases whose failure in it was a surprise. */
  open?: {
    cases: Subject[];
    /** Nothing has passed since it began. */
    isOngoing: boolean;
    isProbed: boolean;
  };
}

const isExpectedToPass = ({ was, covers }: Subject): boolean => was !== 'failed' && covers.length === 0;

/** An apology passes a case that only forbids something, so such a pass does not show that the agent is well. */
const showsHealth = ({ subject, attempt }: Entry): boolean =>
  attempt.status === 'passed' && !onlyForbids(subject.testCase);

const isFailure = ({ attempt }: Entry): boolean => attempt.status === 'failed' && !attempt.called_forbidden_tool;

/** `orders` are the same attempts, each time in an order in which they may have reached the agent. */
export function findOutages(gate: Gate, orders: Entry[][]): Outages {
  const found = orders.map((entries) => findStretches(gate, entries));
  const spoilt = new Set(found.flatMap((one) => [...one.spoilt]));
  return { spoilt, waitedMs: found[0]?.waitedMs ?? 0, open: found.find(({ open }) => open)?.open };
}

function findStretches(gate: Gate, entries: Entry[]): Outages {
  const pauses = new Map(entries.map(({ attempt: { asked } }) => [asked?.round, asked?.pause_ms ?? 0]));
  const outages: Outages = { spoilt: new Set(), waitedMs: sum([...pauses.values()], Number) };
  const firsts = new Map<Subject, Entry>();
  for (const entry of entries) if (!firsts.has(entry.subject)) firsts.set(entry.subject, entry);
  const isFresh = (entry: Entry): boolean => firsts.get(entry.subject) === entry && isExpectedToPass(entry.subject);
  const fresh = entries.filter(isFresh);
  const freshFailures = fresh.filter(isFailure).length;
  const fewest = countSeveral(gate.subjects.filter(isExpectedToPass).length);

  /** Luck is judged by the cases' records, or by the rest of this run where that went worse. */
  function isBeyondLuck(cases: Subject[], stretch: Entry[]): boolean {
    const within = stretch.filter(isFresh).length;
    const elsewhere = (freshFailures - within) / (fresh.length - within + 1);
    const logChance = sum(cases, ({ was, past }) => Math.log(Math.max(elsewhere, was ? 1 - past.rate : 0.2)));
    return cases.length >= fewest && Math.exp(logChance) * gate.subjects.length <= MAX_CHANCE_OF_LUCK;
  }

  const hasFailed = new Set<Subject>();
  let stretch: Entry[] = [];
  for (let end = 0; end <= entries.length; end++) {
    const entry = entries[end];
    if (entry && isFailure(entry)) stretch.push(entry);
    if (stretch.length === 0 || (entry && !showsHealth(entry))) continue;
    const failed = new Set(stretch.map(({ subject }) => subject));
    const cases = [...failed].filter((subject) => isExpectedToPass(subject) && !hasFailed.has(subject));
    const isProbed = stretch.some(({ attempt }) => attempt.asked?.pause_ms !== undefined);
    const hasLasted = stretch.some(({ attempt }) => attempt.asked?.pause_ms);
    const state =
      !entry || !(hasLasted || isBeyondLuck(cases, stretch))
        ? 'real'
        : classifyStretch(
            hasLasted ? [...failed].filter(isExpectedToPass) : cases,
            entries.slice(end),
            isFresh,
            hasLasted,
          );
    if (state === 'undecided' || (!entry && cases.length > (stretch.length === entries.length ? 0 : 1)))
      outages.open ??= { cases, isOngoing: !entry, isProbed };
    if (state === 'outage') for (const one of stretch) outages.spoilt.add(one);
    else for (const subject of failed) hasFailed.add(subject);
    stretch = [];
  }
  return outages;
}

/**
 * What the attempts after a stretch say of it. Half of the `cases` that are asked again have to pass, or just one where
 * the stretch has lasted through a pause. An agent that fails each question only the first time has no outage.
 */
function classifyStretch(
  cases: Subject[],
  after: Entry[],
  isFresh: (entry: Entry) => boolean,
  hasLasted: boolean,
): 'outage' | 'real' | 'undecided' {
  const waiting = new Set(cases);
  const again = after.filter(({ subject }) => waiting.delete(subject));
  const passes = again.filter(({ attempt }) => attempt.status === 'passed');
  if (!hasLasted || passes.length === 0) {
    if (again.length < Math.min(SEVERAL, cases.length)) return 'undecided';
    if (passes.length === 0 || 2 * passes.length < again.length) return 'real';
  }
  const [fresh, latest] = [after.filter(isFresh), after.slice(after.indexOf(passes[0] as Entry)).filter(isFresh)];
  const failsWhenFresh =
    latest.length > 0 && latest.every(isFailure) && 2 * fresh.filter(isFailure).length >= fresh.length;
  return failsWhenFresh ? 'real' : 'outage';
}

/** The first requests of a run may have had to wake the agent. Those that were wrong only in being slow get another try. */
export function findColdStart(gate: Gate, entries: Entry[]): Entry[] {
  const first = entries.slice(0, gate.settings.concurrency).filter(({ attempt }) => attempt.asked?.round === 0);
  const isTooSlow =
    gate.settings.gate.max_latency_increase !== undefined &&
    isOverLimit(
      'latency_increase',
      gate,
      entries.flatMap(({ subject, attempt }) => (attempt.asked?.round === 0 ? { subject, attempts: [attempt] } : [])),
    );
  return first.filter(({ subject: { testCase, limit }, attempt: { status, checks } }) => {
    const isTimed = (id: string): boolean => testCase.assertions.some((one) => one.readsTime && one.id === id);
    const failed = checks.filter((check) => check.status === 'failed');
    const isOnlySlow = failed.length > 0 && failed.every(({ id }) => isTimed(id));
    return limit > testCase.repeat && (isOnlySlow || (isTooSlow && status === 'passed'));
  });
}
