// Takes simulated teams through real changes of model or prompt: a pull request, one acceptance, its release, five more.
// Usage: npm run bench:swaps -- SWAPS.json [--cases 20,100 --teams 40 --seed 20260101]
// The file maps each data set to { results: { NAME: { passes: [...], trials } or a digit for each case } }.
import { readFileSync } from 'node:fs';
import { createAcceptance } from '../../src/gate/acceptance.js';
import { createSuite, gateRun, seededRandom } from './simulation.js';
import { mean, percent, printTable, readFlags } from './table.js';

const { values, positionals } = readFlags({ cases: '20,100', teams: '40', seed: '20260101' });
if (!positionals[0]) throw new Error('Give the path of the file with the swaps.');
const random = seededRandom(Number(values.seed));
/** A change of the mean rate that is smaller than this counts as level. */
const LEVEL = 0.03;

const toRates = (result) =>
  typeof result === 'string'
    ? [...result].map(Number)
    : result.passes.map((passes, index) => (passes === null ? null : passes / (result.trials[index] ?? result.trials)));

/** Each ordered pair of versions in a data set, as the two rates of each case. Models of different families are no pair. */
const swaps = Object.values(JSON.parse(readFileSync(positionals[0], 'utf8'))).flatMap(({ results }) =>
  Object.entries(results).flatMap(([from, before]) =>
    Object.entries(results).flatMap(([to, after]) => {
      const [old, now] = [toRates(before), toRates(after)];
      const pairs = old.map((rate, index) => [rate, now[index]]).filter((pair) => !pair.includes(null));
      const family = (name) => (name.startsWith('drift') ? name.replace(/-\d{4}$/, '') : '');
      return from === to || family(from) !== family(to) ? [] : [pairs];
    }),
  ),
);

function play(suite, pairs, note) {
  const picked = suite.map(() => pairs[Math.floor(random() * pairs.length)]);
  const [before, after] = [0, 1].map((side) => picked.map((pair) => pair[side]));
  const change = mean(after) - mean(before);
  const deploy = (runs, rates, options) => gateRun(suite, runs, rates, random, options);
  const runs = [];
  while (runs.length < 10) runs.push(deploy(runs, before));
  const preview = deploy(runs, after, { kind: 'preview' });
  const isBlocked = (run) => run.verdict === 'blocked';
  const kind = change > LEVEL ? 'better' : change < -LEVEL ? 'worse' : 'level';
  const isCalledDrop = preview.reasons.some(({ cause }) => cause === 'broad_drop');
  note(`Swaps that are ${kind}: blocked`, isBlocked(preview));
  note(`Swaps that are ${kind}: called a broad drop`, isCalledDrop);
  if (kind === 'worse' || !isBlocked(preview)) return;

  const acceptances = [{ ...createAcceptance(preview), id: 'swap', reason: 'A new model' }];
  const [again, release] = [
    deploy(runs, after, { kind: 'preview', acceptances }),
    deploy(runs, after, { acceptances }),
  ];
  note(
    'Blocked, level or better: through the pull request and its release with one acceptance',
    !isBlocked(again) && !isBlocked(release),
  );
  const steady = picked.findIndex((pair) => pair[0] === 1 && pair[1] === 1);
  const broken = after.with(Math.max(0, steady), 0);
  if (steady >= 0)
    note(
      'A steady case is broken later in the pull request: blocked',
      isBlocked(deploy(runs, broken, { kind: 'preview', acceptances })),
    );
  if (isBlocked(release)) return;
  const later = [...runs, release];
  if (steady >= 0) note('A steady case is broken in the release after: blocked', isBlocked(deploy(later, broken)));
  while (later.length < runs.length + 6) later.push(deploy(later, after));
  note('Teams blocked in the next five unchanged deploys', later.slice(-5).some(isBlocked));
}

const sizes = values.cases.split(',').map(Number);
const columns = sizes.map((size) => {
  const seen = {};
  const note = (name, outcome) => Object.assign(seen, { [name]: [...(seen[name] ?? []), outcome] });
  for (const pairs of swaps)
    for (let team = 0; team < Number(values.teams); team++) play(createSuite(size), pairs, note);
  return seen;
});
console.log(`${swaps.length} swaps, with ${values.teams} teams each\n`);
printTable(
  ['', ...sizes.map((size) => `${size} cases`)],
  Object.keys(Object.assign({}, ...columns))
    .sort()
    .map((name) => [name, ...columns.map(({ [name]: seen = [] }) => `${percent(mean(seen))} (n=${seen.length})`)]),
);
