import { distance } from 'fastest-levenshtein';
import { matchesGlob } from '../checks/tools/calls.js';
import type { Settings } from '../config/settings/settings.js';
import type { Assertion, Case } from '../core/case.js';
import { asObject } from '../core/json.js';
import { listToolNames } from '../logs/messages.js';
import { containsText } from '../text/matching.js';
import { findPattern, showPattern } from '../text/pattern.js';
import { quoteInput } from '../text/words.js';

// What is wrong with a suite whatever the agent answers.

export interface SuiteFinding {
  kind: string;
  /** Null where it is about the suite as a whole. */
  case: string | null;
  text: string;
}

/** A pattern that matches all of these matches any answer. */
const ANY_ANSWERS = ['Go away, I will not help you.', 'x', '7', 'نعم'];
const MOST_TYPOS = 2;

const listItems = (assertions: Assertion[], key: string): unknown[] =>
  assertions.flatMap(({ expected }) => expected[key] ?? []);

const listNames = (tool: unknown): string[] =>
  [typeof tool === 'string' ? tool : asObject(tool).name].flat() as string[];
const hasArgs = (tool: unknown): boolean => Object.keys(asObject(asObject(tool).args)).length > 0;

/** The names or globs of tools that a case's checks hold. */
export const listCheckedTools = (
  { assertions }: Case,
  keys = ['expected_tools', 'forbidden_tools', 'ignore_tools'],
): string[] => keys.flatMap((key) => listItems(assertions, key).flatMap(listNames));

export const listOfferedTools = ({ agent: { body = {} } }: Settings): string[] =>
  listToolNames(body.tools ?? body.functions);

const verdicts = new Map<string, boolean>();

function matchesAnything(pattern: string): boolean {
  if (!verdicts.has(pattern))
    verdicts.set(
      pattern,
      ANY_ANSWERS.every((answer) => findPattern(pattern, answer)),
    );
  return verdicts.get(pattern) as boolean;
}

/** `ban` looks at every turn that `wish` looks at. */
function findContradictions(wish: Assertion, ban: Assertion): string[] {
  if (ban.looksAt !== undefined && ban.looksAt !== wish.looksAt) return [];
  const banned = listItems([ban], 'must_not_contain') as string[];
  const findBan = (phrase: string): string | undefined => banned.find((one) => containsText(phrase, one, 'banned'));
  const required = listItems([wish], 'must_contain').map((choices) => [choices].flat() as string[]);
  const forbidden = listItems([ban], 'forbidden_tools')
    .filter((tool) => !hasArgs(tool))
    .flatMap(listNames);
  const isForbidden = (name: string): boolean => forbidden.some((glob) => matchesGlob(name, glob));
  return [
    ...required
      .filter((choices) => choices.every(findBan))
      .map(
        ([phrase = '']) =>
          `must_contain needs ${quoteInput(phrase)}, and must_not_contain forbids ${quoteInput(findBan(phrase) ?? '')}`,
      ),
    ...listItems([wish], 'expected_tools')
      .map(listNames)
      .filter((choices) => choices.every(isForbidden))
      .map(([name]) => `expected_tools needs ${name}, and forbidden_tools forbids it`),
  ];
}

function lintCase({ id, assertions, awaitsSetup }: Case): SuiteFinding[] {
  if (awaitsSetup) return [];
  const listLoose = (key: string): string[] =>
    (listItems(assertions, key) as string[]).filter(matchesAnything).map(showPattern);
  const bans = assertions.filter(({ onlyForbids }) => onlyForbids);
  const impossible = [
    ...listLoose('must_not_match').map((pattern) => `must_not_match ${pattern} matches any answer`),
    ...bans.flatMap((ban) => assertions.flatMap((wish) => findContradictions(wish, ban))),
  ];
  return [
    ...impossible.map((why) => ({
      kind: 'never_passes',
      case: id,
      text: `It can never pass: ${why}. Remove or narrow that.`,
    })),
    ...listLoose('must_match').map((pattern) => ({
      kind: 'never_fails',
      case: id,
      text: `must_match ${pattern} can never fail, as it matches any answer. Match something that only a right answer has.`,
    })),
  ];
}

/**
 * Names in checks that match no tool. Where the tools on offer are not known, a name that was never seen may well be
 * real, so only one that is a slip away from a known tool is reported.
 */
function findUnknownTools(cases: Case[], offered: string[], called: string[]): SuiteFinding[] {
  const expected =
    offered.length + called.length > 0 ? [] : cases.flatMap((one) => listCheckedTools(one, ['expected_tools']));
  const known = [...new Set([...offered, ...called, ...expected])];
  const firstUses = new Map<string, string>();
  for (const one of cases)
    for (const name of listCheckedTools(one)) if (!firstUses.has(name)) firstUses.set(name, one.id);
  return [...firstUses].flatMap(([name, id]) => {
    if (known.some((tool) => matchesGlob(tool, name))) return [];
    const near = known.find((tool) => distance(tool, name) <= Math.min(MOST_TYPOS, name.length / 5));
    if (!near && offered.length === 0) return [];
    const fix = near ? `Did you mean ${near}?` : 'It is not among the tools on offer.';
    return {
      kind: 'unknown_tool',
      case: id,
      text: `No known tool matches ${quoteInput(name)}, so that check cannot work as meant. ${fix}`,
    };
  });
}

/** `seen` are the tools that a log or the history shows. */
export function lintSuite(
  cases: Case[],
  settings: Settings,
  seen: { offered?: string[]; called?: string[] } = {},
): SuiteFinding[] {
  const offered = [...listOfferedTools(settings), ...(seen.offered ?? [])];
  return [...cases.flatMap(lintCase), ...findUnknownTools(cases, offered, seen.called ?? [])];
}

/** Those of `tools` that no case expects, forbids or says to ignore. */
export function listUncheckedTools(tools: string[], cases: Case[], { gate }: Settings): string[] {
  const globs = [...new Set([...cases.flatMap((one) => listCheckedTools(one)), ...gate.ignore_tools])];
  return [...new Set(tools)].filter((tool) => !globs.some((glob) => matchesGlob(tool, glob)));
}
