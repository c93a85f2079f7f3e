import { compileFunction } from 'node:vm';
import type { JsonObject } from '../../core/json.js';
import { hasContent, isSupplied, readText } from '../loose-values.js';
import { type CarryTarget, readType } from './carry.js';
import type { References } from './references.js';
import { joinSources, readSearch } from './text-assertions.js';

/** A function's body, or a function in one of the team's files. */
export type Routine = { body: string } | { path: string; name: string | undefined };

/** An assertion that has to run as code. */
export interface Script {
  language: 'node' | 'python';
  /** Absent for a set. */
  run?: Routine;
  set?: Script[];
  transforms: Routine[];
  /** `inverse`, `threshold`, `weight` and `config`, where they are set. */
  options: JsonObject;
}

const ONLY_IN_PROMPTFOO =
  /\b(logProbs|tokenUsage|process\.mainModule)\b|\bcontext(\??\.|\[['"]|\.get\(['"])(provider|trace|test)\b|\bproviderResponse\b(?!\W*(get\W*)?(metadata|output)\b)/;
const READS_TOOL_CALL =
  /(\.function\??\.|['"]function['"]\W{1,10}(get\W{1,2})?)(name|arguments)\b|\btool_(calls|use)\b|\btoolCalls\b|Array\.isArray\(output\)|isinstance\(output, *list\)|\boutput\??\.(some|every|map|filter|find|forEach)\(|\boutput(\?\.)?\[\d+\](\??\.|\[['"])(name|function|args|arguments|input)\b/;
const PARSES_OUTPUT = /(JSON\.parse|json\.loads)\(\s*output\s*\)/;
const READS_METADATA = /\b(context|providerResponse)\W{1,4}(get\W+)?metadata\b/;
const METADATA_NOTE = "its code reads metadata, which the agent's reply must hold under that key";
const IS_JSON = 'try {\n  JSON.parse(asText(output));\n  return true;\n} catch {\n  return false;\n}';

/** One line is an expression, after any declarations. Several lines say `return` themselves. */
function toBody(code: string, language: Script['language']): string {
  const text = language === 'node' ? code.trimEnd() : code;
  if (text.trim().includes('\n') || /^\s*return\b/.test(text)) return text.trimEnd();
  const line = text.trim().replace(/;+$/, '');
  if (language === 'python' || !/^(const|let|var)\s/.test(line)) return `return ${line}`;
  const cuts = Array.from(
    line.matchAll(/;/g),
    ({ index }) => `${line.slice(0, index + 1)} return ${line.slice(index + 1).trim()}`,
  );
  return cuts.findLast((body) => findSyntaxError(body) === undefined) ?? line;
}

/** Compiles the code and runs none of it. One slip would otherwise stop every function in the file from loading. */
function findSyntaxError(body: string): string | undefined {
  try {
    compileFunction(`'use strict';\n${body}`, ['output', 'context']);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

/** What the code would not get here. When a model calls tools, promptfoo's `output` is the calls and not a text. */
function findMissing(code: string): string | undefined {
  const takesCalls = READS_TOOL_CALL.test(code) && !PARSES_OUTPUT.test(code) && !READS_METADATA.test(code);
  return takesCalls ? 'tool calls as its output' : ONLY_IN_PROMPTFOO.exec(code)?.[0];
}

function readRoutine(
  value: unknown,
  language: Script['language'],
  references: References,
  notes: string[],
): Routine | string {
  const code = readText(value);
  if (code === undefined || code.startsWith('package:')) return 'its code is not in the file or beside it';
  if (code.startsWith('file://')) {
    const found = references.code(code, language);
    if (!found) return `there is no such file of ${language === 'node' ? 'JavaScript' : 'Python'}`;
    const missing = findMissing(found.text);
    if (missing)
      notes.push(`${code} mentions ${missing}, which only promptfoo supplies: the check fails if it needs that`);
    if (READS_METADATA.test(found.text)) notes.push(METADATA_NOTE);
    return { path: found.path, name: found.name };
  }
  const missing = findMissing(code);
  if (missing) return `it uses ${missing}, which only promptfoo supplies`;
  const body = toBody(code, language);
  const slip = language === 'node' ? findSyntaxError(body) : undefined;
  return slip ? `its code does not compile (${slip})` : { body };
}

/** A provider may hand promptfoo an object, and code that reads its keys was written for one. */
function takesObject(routine: Routine | undefined, language: Script['language']): boolean {
  const body = routine && 'body' in routine ? routine.body : '';
  if (PARSES_OUTPUT.test(body)) return false;
  if (/\boutput\[['"]/.test(body)) return true;
  if (language === 'python') return /\boutput\.(get|keys|items)\(/.test(body);
  return Array.from(body.matchAll(/(?<![.\w])output\??\.(\w+)/g)).some(([, key = '']) => !(key in String.prototype));
}

function readOwnRoutine(assertion: JsonObject, references: References, notes: string[]): Routine | string {
  const { kind } = readType(assertion);
  if (kind === 'javascript' || kind === 'python') {
    return readRoutine(assertion.value, kind === 'python' ? 'python' : 'node', references, notes);
  }
  if (kind === 'is-json' && !hasContent(assertion.value)) return { body: IS_JSON };
  if (kind === 'equals' && typeof assertion.value === 'object') {
    return { body: `return isSameJson(asText(output), ${JSON.stringify(JSON.stringify(assertion.value))});` };
  }
  const search = readSearch(assertion) ?? 'no check here means the same';
  if (typeof search === 'string') return search;
  try {
    return { body: `return ${new RegExp(joinSources(search), search.ignoresCase ? 'i' : '')}.test(asText(output));` };
  } catch {
    return 'promptfoo cannot read its pattern either';
  }
}

/** The assertion as code, or why it cannot be. */
export function readScript(assertion: JsonObject, references: References, { notes }: CarryTarget): Script | string {
  const { kind, isInverse } = readType(assertion);
  const language = kind === 'python' ? 'python' : 'node';
  const written = assertion.transforms as unknown[];
  if (language === 'python' && written.length > 0)
    return 'it is Python, and checks the result of a transform in JavaScript';
  const routines = [
    ...written.map((transform) => readRoutine(transform, 'node', references, notes)),
    readOwnRoutine(assertion, references, notes),
  ];
  const refusal = routines.find((routine) => typeof routine === 'string');
  if (refusal) return refusal;
  const steps = routines as Routine[];
  const [first] = steps;
  if (first && 'body' in first && !/\b(output|providerResponse|metadata)\b/.test(first.body))
    return 'its code never reads the answer, so it would pass or fail whatever the agent says';
  const { threshold, config } = assertion;
  const needsMetadata = steps.some((step) => 'body' in step && READS_METADATA.test(step.body));
  if (needsMetadata) notes.push(METADATA_NOTE);
  const options = {
    parsesJson: takesObject(steps[0], language) || undefined,
    needsMetadata: needsMetadata || undefined,
    inverse: isInverse || undefined,
    threshold: isSupplied(threshold) ? Number(threshold) : undefined,
    config,
  };
  return { language, run: steps.at(-1), transforms: steps.slice(0, -1), options };
}
