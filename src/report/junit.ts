import { sumLatency } from '../core/attempt.js';
import type { CaseResult, Run, Verdict } from '../core/run.js';
import { buildTranscript, listRemarks, nameCheck, withReason } from './case-facts.js';
import { renderHeadline } from './headline.js';
import { labelCase, listCasesAtFault } from './labels.js';
import { clip, escapeMarkup, plainText } from './plain.js';

const LONGEST_MESSAGE = 2000;
/** Well inside the 10 MB that libxml2 allows a text node. */
const LONGEST_TEXT = 100_000;

type Attributes = Record<string, string | number>;

interface Test {
  attributes: Attributes;
  fault?: { kind: 'failure' | 'error' | 'skipped'; type: string; message: string; detail: string };
  /** Made only when it is written, since all transcripts together can be large. */
  transcript?(): string;
  blocking?: boolean;
}

function openTag(name: string, attributes: Attributes): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeMarkup(plainText(`${value}`))}"`);
  return `<${name}${written.join('')}`;
}

const element = (name: string, attributes: Attributes, content = ''): string =>
  `${openTag(name, attributes)}${content ? `>${content}</${name}>` : '/>'}`;

const nested = (children: string[], indent: string): string =>
  children.length > 0 ? `${children.map((child) => `\n${indent}  ${child}`).join('')}\n${indent}` : '';

const seconds = (ms: number): string => (Math.max(0, ms || 0) / 1000).toFixed(3);

function findFault(result: CaseResult, isAtFault: boolean): Test['fault'] {
  if (result.status === 'passed' && !result.blocking) return undefined;
  const type = labelCase(result);
  const reason = result.reason ?? type;
  const remarks = listRemarks(result);
  const checks = result.shown.checks.map((check) => withReason(`${nameCheck(check)} (${check.status})`, check));
  const detail = [reason, ...remarks, ...checks].join('\n');
  const isNoise = result.status === 'failed' && result.change === 'flaky';
  if ((result.excuse || isNoise) && !isAtFault)
    return { kind: 'skipped', type, message: [reason, ...remarks].join('; '), detail };
  const kind =
    result.status === 'failed' || result.blocking ? 'failure' : result.status === 'error' ? 'error' : 'skipped';
  return { kind, type, message: reason, detail };
}

function toCaseTest(result: CaseResult, run: Run, isAtFault: boolean): Test {
  const { id, file, line, status, blocking } = result;
  return {
    attributes: { name: id, classname: file, file, line, time: seconds(sumLatency(result.shown) ?? 0) },
    blocking,
    fault: findFault(result, isAtFault),
    transcript: () =>
      (status === 'not_run' ? [] : buildTranscript(result, run))
        .map(({ label, text }) => `${label}: ${text}`)
        .join('\n'),
  };
}

/** A run can fail with no case at fault, as when credits run out; a test of its own then says so. */
function listVerdictTests(run: Run, tests: Test[]): Test[] {
  const kind = run.verdict === 'blocked' ? 'failure' : 'error';
  if (run.verdict === 'passed' || tests.some(({ fault }) => fault?.kind === kind)) return [];
  const detail = run.reasons.map(({ text }) => text).join('\n');
  return [toVerdictTest({ kind, type: run.verdict, message: renderHeadline(run), detail })];
}

function toVerdictTest(fault: Test['fault']): Test {
  return { attributes: { name: 'verdict', classname: 'agent-gate', time: seconds(0) }, fault };
}

function testElement({ attributes, fault, transcript, blocking }: Test): string {
  const children = blocking
    ? [element('properties', {}, element('property', { name: 'blocking', value: 'true' }))]
    : [];
  if (fault) {
    const about = {
      message: clip(fault.message, LONGEST_MESSAGE),
      ...(fault.kind !== 'skipped' && { type: fault.type }),
    };
    children.push(element(fault.kind, about, escapeMarkup(clip(fault.detail, LONGEST_TEXT))));
  }
  const output = transcript?.();
  if (output) children.push(element('system-out', {}, escapeMarkup(clip(output, LONGEST_TEXT))));
  return element('testcase', attributes, nested(children, '    '));
}

function* writeSuite(
  about: Attributes,
  ms: number,
  facts: Record<string, string | null>,
  tests: Test[],
): Generator<string> {
  const count = (kind: string): number => tests.filter(({ fault }) => fault?.kind === kind).length;
  const totals = {
    tests: tests.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
    time: seconds(ms),
  };
  const properties = Object.entries(facts).flatMap(([name, value]) =>
    value === null ? [] : [element('property', { name, value })],
  );
  yield `<?xml version="1.0" encoding="UTF-8"?>\n${openTag('testsuites', { name: 'agent-gate', ...totals })}>`;
  yield `\n  ${openTag('testsuite', { ...about, ...totals })}>`;
  yield `\n    ${element('properties', {}, nested(properties, '    '))}`;
  for (const test of tests) yield `\n    ${testElement(test)}`;
  yield '\n  </testsuite>\n</testsuites>\n';
}

export const renderJunit = (run: Run): string => [...writeJunit(run)].join('');

/** The report in pieces, a test at a time. */
export function writeJunit(run: Run): Iterable<string> {
  const atFault = new Set(listCasesAtFault(run));
  const cases = run.cases.map((result) => toCaseTest(result, run, atFault.has(result)));
  const { version, verdict, score_line, baseline, commit } = run;
  return writeSuite(
    { name: run.agent, timestamp: run.started_at.slice(0, 19) },
    Date.parse(run.finished_at) - Date.parse(run.started_at),
    { version, verdict, score_line, baseline, commit },
    [...cases, ...listVerdictTests(run, cases)],
  );
}

/** For a run that has no results. Test reporters crash on an empty file, and take one without tests for a pass. */
export function renderRefusalJunit(verdict: Verdict, reasons: string[]): string {
  const fault = { kind: 'error', type: verdict, message: reasons[0] ?? verdict, detail: reasons.join('\n') } as const;
  return [...writeSuite({ name: 'agent-gate' }, 0, { verdict }, [toVerdictTest(fault)])].join('');
}
