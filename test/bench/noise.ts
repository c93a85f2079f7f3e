// How often the gate blocks a noisy agent, beside two simpler rules. Usage: npm run bench:noise [-- SEED]
import { gateRelease, loadSuite, passRates, seededRandom, votingBlocks } from './simulation.js';

const oneDropsTo = (rate) => (rates) => rates.with(0, rate);
const CHANGES = {
  'Nothing changed': (rates) => rates,
  'One steady case drops to 0%': oneDropsTo(0),
  'One steady case drops to 10%': oneDropsTo(0.1),
  'One steady case drops to 50%': oneDropsTo(0.5),
  'All steady cases drop to 70%': (rates) => rates.map((rate) => (rate === 0.99 ? 0.7 : rate)),
};
const [NOTHING, TO_ZERO] = Object.keys(CHANGES);

const BRIEF = [NOTHING, TO_ZERO];
const CONFIRM_NEW = { confirm_new: true };
const SETUPS = [
  { cases: 20, releases: 10, teams: 4000, changes: Object.keys(CHANGES) },
  { cases: 200, releases: 10, teams: 500, changes: BRIEF },
  { cases: 20, releases: 1, teams: 2000, changes: BRIEF },
  { cases: 20, releases: 1, teams: 2000, changes: BRIEF, gate: CONFIRM_NEW },
  { cases: 200, releases: 1, teams: 500, changes: BRIEF },
  { cases: 200, releases: 1, teams: 500, changes: BRIEF, gate: CONFIRM_NEW },
  { cases: 20, releases: 10, teams: 1000, changes: BRIEF, accepts: false },
  { cases: 20, releases: 10, teams: 1000, changes: BRIEF, accepts: false, gate: CONFIRM_NEW },
];

const random = seededRandom(Number(process.argv[2] ?? 20260101));

async function simulate({ cases, releases, teams, changes, gate = {}, accepts = true }) {
  const project = await loadSuite(cases, gate);
  const rows = changes.map((name) => ({ name, once: 0, twoOfThree: 0, gate: 0, calls: 0 }));
  for (let team = 0; team < teams; team++) {
    const rates = passRates(cases, random);
    const records = [];
    // A team whose release is blocked on noise accepts it and moves on, unless the setup says otherwise.
    while (records.length < releases)
      records.push(await gateRelease(project, records, rates, random, accepts ? { accept: 'noise' } : {}));
    for (const row of rows) {
      const now = CHANGES[row.name](rates);
      const run = await gateRelease(project, records, now, random);
      row.gate += run.verdict === 'blocked';
      row.calls += run.credits.spent / cases;
      row.once += votingBlocks(1, rates, now, random);
      row.twoOfThree += votingBlocks(3, rates, now, random);
    }
  }
  return rows;
}

for (const setup of SETUPS) {
  const { cases, releases, teams, gate, accepts = true } = setup;
  const remarks = [gate && 'confirm_new', !accepts && 'no release is ever accepted'].filter(Boolean);
  const rows = await simulate(setup);
  const share = (count) => `${((100 * count) / teams).toFixed(1)}%`;
  console.log(
    `\n${cases} cases, ${releases} earlier release(s), ${teams} simulated teams${remarks.map((remark) => `, ${remark}`).join('')}\n`,
  );
  console.log('| Deploys blocked | Ask once | Two of three | agent-gate |\n|---|---|---|---|');
  for (const row of rows)
    console.log(`| ${row.name} | ${share(row.once)} | ${share(row.twoOfThree)} | ${share(row.gate)} |`);
  console.log(`| Calls a case, nothing changed | 1.00 | 3.00 | ${(rows[0].calls / teams).toFixed(2)} |`);
}
