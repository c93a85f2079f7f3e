// Measures `draft` on public data: topics hit, personal data replaced, and what its checks catch.
// Usage: npm run bench:draft -- [--topics FILE]... [--embeddings URL --model NAME] [--seed N] [--personal FILE] [--plain FILE] [--conversations FILE]
// Each file is JSON Lines: of { text, topic }, of { text, spans: [{ kind, value }] }, of { text } with no personal data,
// and of { task, trial, reward, messages }.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { catches, REFUSAL } from '../../src/checks/spoiling.js';
import { main } from '../../src/cli/main.js';
import { readSettings } from '../../src/config/settings/read.js';
import { systemClock } from '../../src/core/clock.js';
import { toAssertions } from '../../src/draft/proof.js';
import { createSetup } from '../../src/engine/project.js';
import { splitTurns } from '../../src/logs/conversation.js';
import { readMessage } from '../../src/logs/messages.js';
import { StandIns } from '../../src/logs/stand-ins.js';
import { seededRandom } from './simulation.js';
import { mean, percent, printTable } from './table.js';

const text = { type: 'string' };
const { values } = parseArgs({
  options: {
    topics: { ...text, multiple: true },
    embeddings: text,
    model: text,
    seed: { ...text, default: '20260101' },
    personal: text,
    plain: text,
    conversations: text,
  },
});
const readRows = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const random = seededRandom(Number(values.seed));
const shuffle = (items) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
const SETTINGS = { agent: { url: 'http://localhost', reply: { tools: '$.tools' } } };

/** Each drafted case, with the row that it came from. */
async function draft(rows, count, toLine) {
  const cwd = mkdtempSync(join(tmpdir(), 'agent-gate-bench-'));
  const embeddings = values.embeddings && { url: values.embeddings, model: values.model, timeout: '10m' };
  writeFileSync(join(cwd, 'agent-gate.yml'), JSON.stringify({ ...SETTINGS, embeddings }));
  writeFileSync(join(cwd, 'log.jsonl'), rows.map((row) => JSON.stringify(toLine(row))).join('\n'));
  let printed = '';
  const streams = { stdout: { write: (part) => (printed += part) }, stderr: { write() {} } };
  const terminal = { cwd, env: {}, clock: systemClock, signal: new AbortController().signal, ...streams };
  const code = await main(['draft', 'log.jsonl', '--cases', `${count}`, '--json'], terminal);
  rmSync(cwd, { recursive: true });
  if (code !== 0) throw new Error(printed);
  return JSON.parse(printed).cases.map((written) => ({ written, row: rows[written['x-source'].split(':')[1] - 1] }));
}

const countTopics = (rows) => new Set(rows.map(({ topic }) => topic)).size;

/** The topic of rank r keeps 2n / r^0.75 of its n questions, and at least two. */
function skew(rows) {
  const topics = shuffle([...new Set(rows.map(({ topic }) => topic))]);
  return topics.flatMap((name, rank) => {
    const own = shuffle(rows.filter(({ topic }) => topic === name));
    return own.slice(0, Math.max(2, Math.round((2 * own.length) / (rank + 1) ** 0.75)));
  });
}

async function measureTopics(samples) {
  const [hits, byChance] = [[], []];
  for (const rows of samples) {
    const count = countTopics(rows);
    hits.push(
      countTopics((await draft(shuffle(rows), count, (row) => ({ question: row.text }))).map(({ row }) => row)),
    );
    byChance.push(mean(Array.from({ length: 100 }, () => countTopics(shuffle(rows).slice(0, count)))));
  }
  return [
    countTopics(samples[0]),
    mean(byChance).toFixed(1),
    mean(hits).toFixed(1),
    (mean(hits) / mean(byChance)).toFixed(2),
  ];
}

if (values.topics) {
  const table = [];
  for (const file of values.topics) {
    const rows = readRows(file);
    table.push([basename(file), ...(await measureTopics([rows]))]);
    table.push(['The same, skewed (4 seeds)', ...(await measureTopics([1, 2, 3, 4].map(() => skew(rows))))]);
  }
  printTable(['Set', 'Topics', 'Random', 'Drafted', 'Ratio'], table);
  console.log(`Mean ratio: ${mean(table.map((row) => Number(row.at(-1)))).toFixed(2)}\n`);
}

const redact = (input) => new StandIns([]).redact({ turns: [{ input, calls: [] }], names: [] }).turns[0].input;
if (values.personal) {
  const spans = readRows(values.personal).flatMap((row) =>
    row.spans.map((span) => ({ ...span, left: redact(row.text) })),
  );
  printTable(
    ['Kind', 'Replaced'],
    ['EMAIL_ADDRESS', 'CREDIT_CARD', 'IBAN_CODE', 'PHONE_NUMBER', 'PERSON'].map((name) => {
      const own = spans.filter(({ kind }) => kind === name);
      return [name, `${own.filter(({ value, left }) => !left.includes(value)).length} of ${own.length}`];
    }),
  );
}
if (values.plain) {
  const rows = readRows(values.plain);
  console.log(`Altered: ${rows.filter((row) => redact(row.text) !== row.text).length} of ${rows.length}\n`);
}

if (values.conversations) {
  const all = readRows(values.conversations);
  const setup = createSetup(readSettings({ cwd: '.', env: {}, text: JSON.stringify(SETTINGS) }).settings);
  const readTurns = ({ messages }) =>
    splitTurns(messages.map(readMessage)).map(({ input, answer = '', calls }) => ({
      input,
      actual_output: answer,
      tools_called: calls,
    }));
  const drafted = (
    await draft(
      all.filter(({ trial }) => trial === 0),
      50,
      ({ messages }) => ({ messages }),
    )
  ).map(({ written, row }) => {
    const turns = readTurns(row).slice(0, written.turns?.length ?? 1);
    const proposals = ['must_contain', 'expected_tools'].flatMap((key) =>
      (written[key] ?? []).map((item) => ({
        key,
        item: key === 'expected_tools' && !item.name ? { name: item } : item,
      })),
    );
    return { row, turns, proposals, assertions: toAssertions(proposals, turns.length, setup) };
  });
  const seen = { Refusals: [], 'Swapped answers': [], must_contain: [], expected_tools: [] };
  for (const [place, { row, turns, proposals, assertions }] of drafted.entries()) {
    const catchesAnswer = (actual_output) =>
      catches(
        assertions,
        turns.map((turn) => ({ ...turn, actual_output })),
        setup,
      );
    seen.Refusals.push(await catchesAnswer(REFUSAL));
    for (const other of drafted.toSpliced(place, 1))
      seen['Swapped answers'].push(await catchesAnswer(other.turns.at(-1).actual_output));
    // The second trial is another conversation, so a check may hold anywhere in it.
    const second = all.find(
      ({ task, trial, reward }) => task === row.task && trial === 1 && reward === 1 && row.reward === 1,
    );
    for (const [index, assertion] of second ? toAssertions(proposals, undefined, setup).entries() : [])
      seen[proposals[index].key].push(!(await catches([assertion], readTurns(second), setup)));
  }
  console.log(`${drafted.length} cases, drafted from trial 0 with its rewards left out`);
  printTable(
    ['', 'Share'],
    Object.entries(seen).map(([name, outcomes]) => [
      /_/.test(name) ? `${name} holds on trial 1, where both are rewarded` : `${name} caught`,
      `${percent(mean(outcomes))} (n=${outcomes.length})`,
    ]),
  );
}
