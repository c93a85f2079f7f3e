import { isObject, type JsonObject } from '../../core/json.js';
import { sum } from '../../core/lists.js';
import { containsText } from '../../text/matching.js';
import { isSupplied, readList, readMapping, readText } from '../loose-values.js';
import { append, type Carry, type CarryTarget, isText, readType } from './carry.js';
import type { CodeFile } from './code-file.js';
import { addSchema, forbidFence, JSON_ASSERTIONS } from './json-assertions.js';
import { carryJudged, isJudged, listCriteria, requireSome } from './judged-assertions.js';
import type { References } from './references.js';
import { readScript, type Script } from './scripts.js';
import { render } from './template.js';
import { carrySearch, joinEither, joinSources, type PatternSearch, readSearch } from './text-assertions.js';
import { TOOL_ASSERTIONS } from './tool-assertions.js';

export interface Conversion extends CarryTarget {
  references: References;
  /** Absent without `--code`. */
  code: CodeFile | undefined;
  /** The test's own transform, which comes before an assertion's. */
  transform: string | undefined;
  hasLosses?: boolean;
}

const limits =
  (key: 'max_latency' | 'max_cost', unit: string): Carry =>
  ({ threshold }, { checks }) => {
    if (!(Number(threshold) > 0)) return 'it has no threshold';
    if (!(Number.parseFloat(checks[key] ?? '') < Number(threshold))) checks[key] = `${threshold}${unit}`;
    return undefined;
  };

/** These do not look at the answer, so no transform changes them. */
const BESIDE_THE_ANSWER = new Map<string, Carry>(
  Object.entries({ latency: limits('max_latency', 'ms'), cost: limits('max_cost', ''), ...TOOL_ASSERTIONS }),
);

function fillVariables(value: unknown, vars: JsonObject, unfilled: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => fillVariables(item, vars, unfilled));
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillVariables(item, vars, unfilled)]));
  }
  if (typeof value !== 'string') return value;
  const rendered = render(value, vars);
  if (rendered.unfilled) unfilled.push(rendered.unfilled);
  return rendered.text;
}

/** The assertion with its variables filled in and its `transforms` listed, or why it cannot be read. */
function prepare(assertion: JsonObject, { vars, notes, transform }: Conversion): JsonObject | string {
  if (assertion.$ref) return `${assertion.$ref} cannot be found`;
  const isCode = /^(javascript|python)$/.test(readType(assertion).kind);
  if (!isCode && [assertion.value].flat().some((item) => /^(file:\/\/|package:)/.test(readText(item) ?? ''))) {
    return 'its value is code, or a file that cannot be read';
  }
  const unfilled: string[] = [];
  const value = fillVariables(assertion.value, vars, unfilled);
  const [tag] = unfilled;
  if (tag && !(isJudged(assertion) && /^\{\{\s*\w+\s*\}\}$/.test(tag) && tag !== value))
    return `only promptfoo can fill ${tag}`;
  if (tag) notes.push(`${tag} names no variable, and stays in the rubric as written`);
  return { ...assertion, value, transforms: [transform, assertion.transform].filter(isSupplied) };
}

const isTransformed = ({ transforms }: JsonObject): boolean => (transforms as unknown[]).length > 0;

function carryScript(script: Script | string, label: unknown, target: Conversion): string | undefined {
  if (typeof script === 'string') return script;
  if (!target.code) return 'it has to run as code. Add --code FILE to keep it';
  return append(target.checks, 'passes_if', [target.code.add(script, readText(label), target)]);
}

function carryEquals({ value }: JsonObject, target: CarryTarget): undefined {
  target.remarks.add('equals became expected_output, which looks past letter case, spacing, Markdown and typography.');
  Object.assign(target.checks, { expected_output: String(value), match: 'exact' });
}

function carry(assertion: JsonObject, target: Conversion): string | undefined {
  const { type, value, threshold, metric } = assertion;
  if (type === 'assert-set') return carrySet(assertion.assert, threshold, target, true);
  const beside = BESIDE_THE_ANSWER.get(String(type));
  if (beside) return beside(assertion, target);
  if (isJudged(assertion)) {
    if (isTransformed(assertion))
      target.notes.push(`${type} now judges the whole answer, and not the result of its transform`);
    return carryJudged(assertion, target);
  }
  if (isTransformed(assertion)) {
    if (type !== 'is-json' || !String(assertion.transforms).includes('```')) {
      const refusal = carryScript(readScript(assertion, target.references, target), metric, target);
      return refusal && `it checks the result of a transform, and ${refusal}`;
    }
    target.notes.push('is-json lost its transform, which seems to remove a code fence: json_schema looks inside one');
    return addSchema(value, target);
  }
  const isData = isObject(value) || Array.isArray(value);
  if (type === 'equals' && isData) return addSchema({ const: value }, target) ?? forbidFence(target);
  // A text that folds to nothing is not even found in itself, and has to stay a pattern.
  const isAnswer = isText(value) && containsText(String(value), String(value));
  if (type === 'equals' && isAnswer && target.checks.expected_output === undefined)
    return carryEquals(assertion, target);
  if (Object.hasOwn(JSON_ASSERTIONS, String(type))) return JSON_ASSERTIONS[String(type)]?.(assertion, target);
  const search = readSearch(assertion);
  if (search === undefined) return carryScript(readScript(assertion, target.references, target), metric, target);
  return typeof search === 'string' ? search : carrySearch(search, target);
}

const readWeight = ({ weight }: JsonObject): number => (isSupplied(weight) ? Number(weight) : 1);

function carryAll(assertions: unknown, target: Conversion): undefined {
  for (const assertion of readList(assertions).map(readMapping)) {
    const isWeightless = readWeight(assertion) === 0;
    const prepared = isWeightless ? 'with weight 0 it never fails' : prepare(assertion, target);
    const refusal = typeof prepared === 'string' ? prepared : carry(prepared, target);
    if (!refusal) continue;
    const value = readText(assertion.value)
      ?.trim()
      .replace(/^(.{40}).+/su, '$1…');
    target.notes.push(`dropped ${readText(assertion.type) ?? 'an assertion'}${value ? ` "${value}"` : ''}: ${refusal}`);
    target.hasLosses ||= !isWeightless;
  }
}

/** With a threshold, the weighted share of the members that pass must reach it. */
function carrySet(assertions: unknown, written: unknown, target: Conversion, mayAskJudge: boolean): string | undefined {
  const counting = readList(assertions)
    .map(readMapping)
    .filter((member) => readWeight(member) > 0);
  const weights = counting.map(readWeight);
  const total = sum(counting, readWeight);
  const least = Math.min(...weights);
  const threshold = Number(written);
  if (!isSupplied(written) || counting.length === 0) return carryAll(assertions, target);
  if (threshold <= 0) return 'with a threshold of 0 it never fails';
  if (threshold > (total - least) / total) {
    if (counting.some((member) => !readSearch(member)))
      target.notes.push(`dropped the threshold of ${threshold}: every check must now pass`);
    return carryAll(assertions, target);
  }

  const prepared = counting.map((member) => prepare(member, target));
  const unread = prepared.find((member) => typeof member === 'string');
  if (unread) return unread;
  const members = prepared as JsonObject[];
  const searches = members.map((member) => (isTransformed(member) ? undefined : readSearch(member)));
  const isEither = least / total >= threshold && searches.every((search) => typeof search === 'object');
  const either = isEither ? joinEither(searches as PatternSearch[]) : undefined;
  if (either) return carrySearch(either, target);

  if (mayAskJudge && members.some(isJudged) && least * members.length === total) {
    const criteria = members.map((member, index) => listCriteria(member)?.join(' ') ?? describeSearch(searches[index]));
    const needed = members.findIndex((_, index) => (index + 1) / members.length >= threshold) + 1;
    if (criteria.every((criterion) => criterion !== undefined)) {
      target.notes.push('an assert-set became one rubric, so the judge decides all of its parts');
      return append(target.checks, 'rubric', [requireSome(criteria, needed)]);
    }
  }
  const scripts = members.map((member) => readScript(member, target.references, target));
  if (scripts.some((script) => typeof script === 'string' || script.language !== 'node')) {
    return 'only some of its assertions must pass, and they cannot be weighed together here';
  }
  const set = (scripts as Script[]).map((script, index) => ({
    ...script,
    options: { ...script.options, weight: weights[index] },
  }));
  return carryScript({ language: 'node', set, transforms: [], options: { threshold } }, 'set', target);
}

function describeSearch(search: PatternSearch | string | undefined): string | undefined {
  if (typeof search !== 'object') return undefined;
  const wanted = search.texts?.map((text) => JSON.stringify(text)).join(search.needsAll ? ' and ' : ' or ');
  return `The answer ${search.isInverse ? 'does not contain' : 'contains'} ${wanted ?? `a match for /${joinSources(search)}/`}.`;
}

/** A test's threshold makes a set of all its assertions. Where that cannot be kept, the case is the stricter for it. */
export function convertAssertions(assertions: unknown, threshold: unknown, target: Conversion): void {
  const refusal = carrySet(assertions, threshold, target, false);
  if (!refusal) return;
  target.notes.push(`dropped the threshold of ${threshold}, so every check must now pass: ${refusal}`);
  carryAll(assertions, target);
}
