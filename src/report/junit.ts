import type { CaseResult, RunRecord } from '../gate/record.js';
import { checkTitle, remarksOn, transcriptOf } from './case-facts.js';
import { headlineOf } from './headline.js';
import { escapeMarkup } from './markup.js';
import { clip, plainText } from './plain.js';
import { isCulprit, standingOf } from './standing.js';

const LONGEST_MESSAGE = 2000;
/** Well inside the 10 MB that libxml2 allows a text node. */
const LONGEST_TEXT = 100_000;

type Attributes = Record<string, string | number>;

interface Test {
  attributes: Attributes;
  fault?: { kind: 'failure' | 'error' | 'skipped'; type: string; message: string; detail: string };
  output: string;
}

function element(name: string, attributes: Attributes, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeMarkup(plainText(`${value}`))}"`);
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

const nested = (children: string[], indent: string): string =>
  children.length > 0 ? `${children.map((child) => `\n${indent}  ${child}`).join('')}\n${indent}` : '';

const seconds = (ms: number): string => (Math.max(0, ms || 0) / 1000).toFixed(3);

function faultOf(result: CaseResult, run: RunRecord): Test['fault'] {
  if (result.status === 'passed') return undefined;
  const type = standingOf(result);
  const reason = result.reason ?? type;
  const remarks = remarksOn(result);
  const checks = result.checks.map((check) => `${checkTitle(check)} (${check.status}): ${check.reason}`);
  const detail = [reason, ...remarks, ...checks].join('\n');
  const isExcused =
    (result.known_failure !== undefined || result.inherited_from || result.newer) && !isCulprit(result, run);
  if (isExcused) return { kind: 'skipped', type, message: [reason, ...remarks].join('; '), detail };
  const kind = result.status === 'failed' ? 'failure' : result.status === 'error' ? 'error' : 'skipped';
  return { kind, type, message: reason, detail };
}

function caseTest(result: CaseResult, run: RunRecord): Test {
  const { id, file, line, latency_ms, status } = result;
  const transcript = status === 'not_run' ? [] : transcriptOf(result, run);
  return {
    attributes: { name: id, classname: file, file, line, time: seconds(latency_ms ?? 0) },
    fault: faultOf(result, run),
    output: transcript.map(({ label, text }) => `${label}: ${text}`).join('\n'),
  };
}

/** A run can fail with no case at fault, as when credits run out; a test of its own then says so. */
function verdictTests(run: RunRecord, tests: Test[]): Test[] {
  const kind = run.verdict === 'blocked' ? 'failure' : 'error';
  if (run.verdict === 'passed' || tests.some(({ fault }) => fault?.kind === kind)) return [];
  const fault = { kind, type: run.verdict, message: headlineOf(run), detail: run.reasons.join('\n') } as const;
  return [{ attributes: { name: 'verdict', classname: 'agent-gate', time: seconds(0) }, fault, output: '' }];
}

function testElement({ attributes, fault, output }: Test): string {
  const children: string[] = [];
  if (fault) {
    const about = {
      message: clip(fault.message, LONGEST_MESSAGE),
      ...(fault.kind !== 'skipped' && { type: fault.type }),
    };
    children.push(element(fault.kind, about, escapeMarkup(clip(fault.detail, LONGEST_TEXT))));
  }
  if (output) children.push(element('system-out', {}, escapeMarkup(clip(output, LONGEST_TEXT))));
  return element('testcase', attributes, nested(children, '    '));
}

export function renderJunit(run: RunRecord): string {
  const cases = run.cases.map((result) => caseTest(result, run));
  const tests = [...cases, ...verdictTests(run, cases)];
  const count = (kind: string): number => tests.filter(({ fault }) => fault?.kind === kind).length;
  const totals = {
    tests: tests.length,
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
    time: seconds(Date.parse(run.finished_at) - Date.parse(run.started_at)),
  };
  const { version, verdict, score_line, baseline, commit } = run;
  const properties = Object.entries({ version, verdict, score_line, baseline, commit }).flatMap(([name, value]) =>
    value === null ? [] : [element('property', { name, value })],
  );
  const suite = element(
    'testsuite',
    { name: run.agent, ...totals, timestamp: run.started_at.slice(0, 19) },
    nested([element('properties', {}, nested(properties, '    ')), ...tests.map(testElement)], '  '),
  );
  const root = element('testsuites', { name: 'agent-gate', ...totals }, nested([suite], ''));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
