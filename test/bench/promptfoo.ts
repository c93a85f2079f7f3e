// Gives the same assertions and seeded answers to promptfoo and, through `import` and `run`, to this tool.
// promptfoo.sh installs it, and starts this with the folder.

import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { main } from '../../src/cli/main.js';
import { systemClock } from '../../src/core/clock.js';

const ANSWERS_EACH = 25;
const is = (type, value, more = {}) => ({ type, value, ...more });
const both = (type, ...rest) => [is(type, ...rest), is(`not-${type}`, ...rest)];
const set = (threshold, ...assert) => ({ type: 'assert-set', threshold, assert });
const SCHEMA = { type: 'object', required: ['n'], properties: { n: { type: 'integer', minimum: 2 } } };

const PHRASES = [
  '87',
  87,
  '5500',
  '$40',
  'AI',
  ' AI ',
  'refund',
  'Refund',
  'full refund',
  "can't",
  '—',
  '**',
  'a.b',
  '/x/i',
  'a\nb',
  'ß',
];
const LISTS = [
  ['refund', 'sorry'],
  ['87', 'AI'],
  'refund, sorry',
  '"sorry, no","cannot help"',
  '"say ""hi""", "a\\"b"',
];
const ASSERTIONS = [
  ...['contains', 'icontains', 'starts-with', 'equals'].flatMap((type) =>
    PHRASES.filter((one) => type !== 'starts-with' || one !== 87).flatMap((one) => both(type, one)),
  ),
  ...['contains-all', 'contains-any', 'icontains-all', 'icontains-any'].flatMap((type) =>
    LISTS.flatMap((one) => both(type, one)),
  ),
  ...['\\d{4}', '^refund', 'AI$', '(a).\\1|sorry', '/x/i', '\\bAI\\b', '\\$\\d+\\-?'].flatMap((one) =>
    both('regex', one),
  ),
  ...[2, { min: 3 }, { min: 1, max: 2 }].flatMap((one) => both('word-count', one)),
  ...[undefined, SCHEMA, 'required: [n]'].flatMap((one) => [is('is-json', one), is('contains-json', one)]),
  is('not-is-json'),
  is('not-contains-json'),
  ...both('equals', { n: 2 }),
  set(0.5, is('icontains', 'refund'), is('icontains', 'sorry')),
  set(0.3, is('icontains', 'refund'), is('contains', 'AI'), is('not-regex', '\\d')),
  set(0.6, is('icontains', 'refund'), is('contains', '87', { weight: 2 }), is('javascript', 'output.length / 40')),
  ...[
    'output.length > 12',
    'JSON.parse(output).n === 2',
    'const n = output.length; n % 2',
    '({ pass: /AI/.test(output), score: 1, reason: "" })',
  ].flatMap((one) => both('javascript', one)),
  is('contains', 'REFUND', { transform: 'output.toUpperCase()' }),
  ...both('python', '"refund" in output.lower()'),
  is('python', 'n = len(output)\nreturn n / 20', { threshold: 0.5 }),
];

const PIECES = [
  ...PHRASES.map(String),
  ...['87.92', '5500123412341234', '-$40', 'Email', 'REFUND', 'full **refund**', 'full  refund', 'can’t', 'well-known'],
  ...['axb', 'x', 'SS', 'sorry', 'sorry, no', 'cannot help', 'say "hi"', 'a"b'],
];
const JSON_ANSWERS = [
  '{"n": 2}',
  '{ "n":2 }',
  '{"n": 1}',
  '{"n": "2"}',
  '[1]',
  '7',
  '```json\n{"n": 2}\n```',
  'Here: {"n": 3}',
  '{n: 2}',
  '{"n": 2',
];
const prose = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(' '));

function sampleAnswers(assertion, seed) {
  const own = [assertion.value].flat().filter((one) => typeof one === 'string');
  const near = own.flatMap((one) => [one, one.toUpperCase(), `1${one}2`, `so ${one}.`]);
  const readsJson = /json|"n"/i.test(JSON.stringify(assertion));
  return [...new Set(['', ...(readsJson ? JSON_ANSWERS : near), ...fc.sample(prose, { seed, numRuns: ANSWERS_EACH })])];
}

/** The kinds of difference that the import's notes announce, each with the words that it must have used. */
function findExplanation({ assertion, answer }, written) {
  if (answer.trim() === '') return 'empty answer';
  if (/contains-json/.test(assertion.type)) return 'contains-json';
  if (written.must_contain || written.must_not_contain) return 'icontains became phrases';
  return assertion.type === 'equals' && typeof assertion.value !== 'object'
    ? 'equals became expected_output'
    : undefined;
}

const installed = resolve(process.argv[2] ?? '.', 'node_modules/promptfoo/dist/src/index.js');
const folder = mkdtempSync(join(tmpdir(), 'agent-gate-promptfoo-'));
Object.assign(process.env, {
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PROMPTFOO_CONFIG_DIR: folder,
});
const { assertions: promptfoo } = await import(pathToFileURL(installed).href);
const pairs = ASSERTIONS.flatMap((assertion, seed) =>
  sampleAnswers(assertion, seed).map((answer) => ({ assertion, answer })),
);

const agent = createServer(async (request, response) => {
  const { input } = await json(request);
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ answer: pairs[input].answer }));
}).listen(0, '127.0.0.1');
await once(agent, 'listening');

async function cli(...args) {
  let stdout = '';
  const streams = { stdout: { write: (text) => (stdout += text) }, stderr: { write: () => {} } };
  await main([...args, '--json'], {
    clock: systemClock,
    cwd: folder,
    env: process.env,
    signal: new AbortController().signal,
    ...streams,
  });
  const document = JSON.parse(stdout);
  if (!document.cases) throw new Error(stdout);
  return document;
}

const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value));
mkdirSync(join(folder, 'agent-tests'));
write('agent-gate.yml', { agent: { url: `http://127.0.0.1:${agent.address().port}`, reply: { answer: '$.answer' } } });
write(
  'tests.json',
  pairs.map(({ assertion }, index) => ({ description: `t${index}`, vars: { q: `${index}` }, assert: [assertion] })),
);
const imported = await cli('import', 'tests.json', '--code', 'checks.mjs');
write('agent-tests/cases.json', imported.cases);
const ours = new Map((await cli('run')).cases.map(({ id, status }) => [id, status]));
agent.close();

const counts = {};
for (const [index, pair] of pairs.entries()) {
  const test = { vars: { q: `${index}` }, assert: [pair.assertion] };
  const { pass } = await promptfoo.runAssertions({ prompt: '', test, providerResponse: { output: pair.answer } });
  const status = ours.get(`t${index}`);
  const words = findExplanation(pair, imported.cases[index]);
  const isNoted = words && imported.notes.some((note) => note.includes(words));
  const kind =
    status === (pass ? 'passed' : 'failed') ? `the same (${status})` : isNoted ? `noted: ${words}` : 'UNEXPLAINED';
  counts[kind] = (counts[kind] ?? 0) + 1;
  if (kind === 'UNEXPLAINED' || (process.env.VERBOSE && kind.startsWith('noted')))
    console.log(kind, JSON.stringify(pair), pass, status);
}
rmSync(folder, { recursive: true, force: true });
console.log(`${ASSERTIONS.length} assertions, ${pairs.length} verdicts`, counts);
process.exit(counts.UNEXPLAINED ? 1 : 0);
