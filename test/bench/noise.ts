// How often the gate blocks a noisy agent, beside two simpler rules. No simulated team ever accepts a release.
// Usage: npm run bench:noise [-- --agents fitted|counts|other --cases 20,100 --teams 400 --seed 20260101]
import { parseArgs } from 'node:util';
import { AGENTS } from './agents.js';
import { createSuite, gateRelease, seededRandom, votingBlocks } from './simulation.js';

const defaults = { agents: 'fitted', cases: '20,100', teams: '400', seed: '20260101' };
const { values } = parseArgs({
  options: Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
  ),
});
const random = seededRandom(Number(values.seed));
const STEADY = 0.95;
/** False blocks are rare, so each team tries its unchanged deploy several times, from the same history. */
const UNCHANGED_TRIES = 3;
const COLUMNS = ['Unchanged', 'One to 0%', 'Fix lost', 'One to 50%, in three', 'All by a fifth'];
const RULES = { 'ask once': 1, 'two of three': 3 };

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/** The history as it would be had this case always failed. */
const withFailing = (runs, index) =>
  runs.map((run) => {
    const failing = {
      status: 'failed',
      was: 'failed',
      change: 'unchanged',
      record: { passes: 0, failures: runs.length },
    };
    return { ...run, cases: run.cases.with(index, { ...run.cases[index], ...failing, doubt: undefined }) };
  });

/** Adds to `seen` whether each change to one team's agent is blocked after these runs. */
async function tryChanges(suite, runs, rates, seen) {
  const deploy = (past, now) => gateRelease(suite, past, now, random);
  const note = (column, run, now, deploys = 1) => {
    seen.gate[column].push(run.verdict === 'blocked');
    for (const [rule, votes] of Object.entries(RULES)) {
      seen[rule][column].push(Array.from({ length: deploys }).some(() => votingBlocks(votes, rates, now, random)));
    }
  };
  for (let tries = 0; tries < UNCHANGED_TRIES; tries++) {
    const run = await deploy(runs, rates);
    note(0, run, rates);
    seen.calls.push(run.calls / suite.length);
  }
  const lower = rates.map((rate) => rate * 0.8);
  note(4, await deploy(runs, lower), lower);

  const steady = rates.findIndex((rate) => rate >= STEADY);
  if (steady < 0) return;
  const [broken, halved] = [rates.with(steady, 0), rates.with(steady, 0.5)];
  note(1, await deploy(runs, broken), broken);
  const beforeTheFix = withFailing(runs, steady);
  note(2, await deploy([...beforeTheFix, await deploy(beforeTheFix, rates)], broken), broken);
  const later = [...runs];
  do later.push(await deploy(later, halved));
  while (later.length < runs.length + 3 && later.at(-1).verdict !== 'blocked');
  note(3, later.at(-1), halved, 3);
}

async function simulate(cases, drawRate) {
  const suite = createSuite(cases);
  const lists = () => COLUMNS.map(() => []);
  const start = () => ({ gate: lists(), 'ask once': lists(), 'two of three': lists(), calls: [], first: [] });
  const after = { 1: start(), 10: start() };
  for (let team = 0; team < Number(values.teams); team++) {
    const rates = suite.map(() => drawRate(random));
    const runs = [];
    while (runs.length < 10) {
      runs.push(await gateRelease(suite, runs, rates, random));
      after[runs.length]?.first.push(runs[0].calls / cases);
      if (after[runs.length]) await tryChanges(suite, runs, rates, after[runs.length]);
    }
  }
  return after;
}

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
const format = (numbers) =>
  numbers.map((number, column) => (column < COLUMNS.length ? `${(100 * number).toFixed(1)}%` : number.toFixed(2)));
const averageRows = (rows) => rows[0].map((_, column) => mean(rows.map((row) => row[column])));

console.log(`Deploys blocked, for ${values.teams} teams a row\n`);
printRow(['Cases', 'Releases', 'Agent', ...COLUMNS, 'Calls a case', 'In the first release']);
printRow(Array(COLUMNS.length + 5).fill('---'));
for (const cases of values.cases.split(',').map(Number)) {
  const results = [];
  for (const [name, drawRate] of Object.entries(AGENTS[values.agents]))
    results.push([name, await simulate(cases, drawRate)]);
  for (const releases of [1, 10]) {
    const seen = results.map(([, after]) => after[releases]);
    const rows = seen.map(({ gate, calls, first }) => [...gate, calls, first].map(mean));
    for (const [index, row] of rows.entries()) printRow([cases, releases, results[index][0], ...format(row)]);
    printRow([cases, releases, '**mean**', ...format(averageRows(rows))]);
    for (const [rule, votes] of Object.entries(RULES)) {
      printRow([
        cases,
        releases,
        `mean, ${rule}`,
        ...format([...averageRows(seen.map((one) => one[rule].map(mean))), votes, votes]),
      ]);
    }
  }
}
