// How often the gate blocks a noisy agent, after ten releases unless a row says otherwise. No team accepts a release,
// and each has at least one steady case.
// Usage: npm run bench:noise [-- --agents unseen|other|fitted|counts --cases 5,20,100 --teams 400 --seed 20260101 --rows REGEX]
import { AGENTS } from './agents.js';
import { createSuite, GATE, gateRun, seededRandom } from './simulation.js';
import { mean, percent, printTable, readFlags } from './table.js';

const { values } = readFlags({ agents: 'unseen', cases: '5,20,100', teams: '400', seed: '20260101', rows: '' });
const random = seededRandom(Number(values.seed));
const STEADY = 0.95;
/** False blocks are rare, so each team tries its unchanged deploy several times, from the same history. */
const thrice = (measure) => [measure(), measure(), measure()];
const isBlocked = (run) => run.verdict === 'blocked';

/** One team, with its agent's rates and its first ten releases under these options. */
function startTeam(suite, rates, options) {
  const deploy = (runs, now, more) => gateRun(suite, runs, now, random, { ...options, ...more });
  const runs = [];
  while (runs.length < 10) runs.push(deploy(runs, rates, { isEstimated: true }));
  const steady = rates.findIndex((rate) => rate >= STEADY);
  return {
    ...{ suite, rates, runs, deploy },
    vary: (other) => startTeam(suite, rates, other),
    withSteady: (rate, measure) => measure(rates.with(steady, rate), steady),
    /** Whether one of the next deploys is blocked. */
    blocksWithin(deploys, getRates) {
      const later = [...runs];
      do later.push(deploy(later, getRates(later.length - runs.length + 1)));
      while (later.length < runs.length + deploys && !isBlocked(later.at(-1)));
      return isBlocked(later.at(-1));
    },
  };
}

/** The history as it would be had this case always failed. */
function withFailing(runs, index) {
  const last = runs.at(-1);
  const failing = {
    ...last.states[index],
    record: { passes: 0, failures: 10 },
    recent: [],
    checks: { check: [0, 10] },
  };
  return [
    ...runs.slice(0, -1),
    { ...last, states: { ...last.states, [index]: { ...failing, doubt: undefined, loss: undefined } } },
  ];
}

/** Where a deploy with these rates is blocked, what `next` then measures. */
function afterBlock({ runs, deploy }, rates, next) {
  const run = deploy(runs, rates);
  return isBlocked(run) ? next([...runs, run], run) : undefined;
}

const tryUnchanged = ({ runs, rates, deploy }) => thrice(() => isBlocked(deploy(runs, rates)));
const scale = (rates, share) => rates.map((rate) => rate * share);
const WAVERING = { wrongRatings: 0.2 };
const asNumber = (measure) => Object.assign(measure, { isNumber: true });
const releases = { 'second release': [1], 'third release': [2], 'fourth to tenth release': [3, 4, 5, 6, 7, 8, 9] };

const ROWS = {
  'Unchanged, blocked': tryUnchanged,
  'Unchanged second release, blocked': ({ runs, rates, deploy }) =>
    thrice(() => isBlocked(deploy(runs.slice(0, 1), rates))),
  'Unchanged with confirm_new: false, blocked': (team) =>
    tryUnchanged(team.vary({ gate: { ...GATE, confirm_new: false } })),
  'Unchanged with a judge that is wrong one time in five, blocked': (team) => tryUnchanged(team.vary(WAVERING)),
  'Unchanged with an outage of 5 s, blocked': ({ suite, runs, rates, deploy }) => {
    const start = Math.floor((random() * suite.length) / 8) * 1000;
    return isBlocked(deploy(runs, rates, { outage: [start, start + 5000] }));
  },
  'Harmless preview while a broken case is live, blocked': (team) =>
    team.withSteady(0, (broken) =>
      afterBlock(team, broken, (runs) => isBlocked(team.deploy(runs, broken, { kind: 'preview' }))),
    ),
  'Rollback after a broken case, blocked': (team) =>
    team.withSteady(0, (broken) => {
      const { version } = team.runs.findLast((run) => !isBlocked(run)) ?? {};
      return afterBlock(team, broken, (runs) => isBlocked(team.deploy(runs, team.rates, { version })));
    }),
  'One steady case to 0%, caught': (team) => team.withSteady(0, (broken) => team.blocksWithin(1, () => broken)),
  'One to 0% in the second release, caught': ({ runs, deploy, withSteady }) =>
    withSteady(0, (broken) => isBlocked(deploy(runs.slice(0, 1), broken))),
  'A fix is lost, caught': ({ runs, rates, deploy, withSteady }) =>
    withSteady(0, (broken, steady) => {
      const before = withFailing(runs, steady);
      return isBlocked(deploy([...before, deploy(before, rates)], broken));
    }),
  'One to 50%, caught within three deploys': (team) =>
    team.withSteady(0.5, (halved) => team.blocksWithin(3, () => halved)),
  'Every rate falls by a fifth, caught': (team) => team.blocksWithin(1, () => scale(team.rates, 0.8)),
  'Every rate loses 2% a release, caught within ten': (team) =>
    team.blocksWithin(10, (step) => scale(team.rates, 1 - 0.02 * step)),
  'One to 0% with a judge that is wrong one time in five, caught': (team) =>
    team.withSteady(0, (broken) => team.vary(WAVERING).blocksWithin(1, () => broken)),
  'A blocked build with one case at 50% is run again, blocked again': (team) =>
    team.withSteady(0.5, (halved) =>
      afterBlock(team, halved, (runs, { version }) => isBlocked(team.deploy(runs, halved, { version }))),
    ),
  'A blocked drop by a fifth is run again, blocked again': (team) => {
    const lower = scale(team.rates, 0.8);
    return afterBlock(team, lower, (runs, { version }) => isBlocked(team.deploy(runs, lower, { version })));
  },
  'A preview breaks a further third while a drop by a fifth is live, caught': (team) =>
    afterBlock(team, scale(team.rates, 0.8), (runs) =>
      isBlocked(team.deploy(runs, scale(team.rates, (0.8 * 2) / 3), { kind: 'preview' })),
    ),
  'Seconds waited for an outage in a drop by a fifth': asNumber(
    ({ runs, rates, deploy }) => deploy(runs, scale(rates, 0.8)).waited / 1000,
  ),
  'Calls a case, unchanged': asNumber(({ suite, runs, rates, deploy }) =>
    thrice(() => deploy(runs, rates).calls / suite.length),
  ),
  'Calls a case, first release': asNumber(({ suite, runs }) => runs[0].calls / suite.length),
  ...Object.fromEntries(
    Object.entries({ 'first release': [0], ...releases }).flatMap(([name, places]) => [
      [
        `Within the upper estimate, ${name}`,
        ({ runs }) => places.map((at) => runs[at].calls <= runs[at].estimate.likely),
      ],
      [
        `Calls over the expected, ${name}`,
        asNumber(({ runs }) => places.map((at) => runs[at].calls / runs[at].estimate.expected)),
      ],
    ]),
  ),
};

const rows = Object.entries(ROWS).filter(([name]) => new RegExp(values.rows, 'i').test(name));
const sizes = values.cases.split(',').map(Number);
const columns = sizes.map((size) => {
  const suite = createSuite(size);
  const byAgent = Object.values(AGENTS[values.agents]).map((drawRate) => {
    const seen = rows.map(() => []);
    for (let count = 0; count < Number(values.teams); count++) {
      let rates = [];
      while (!rates.some((rate) => rate >= STEADY)) rates = suite.map(() => drawRate(random));
      const team = startTeam(suite, rates);
      for (const [index, [, measure]] of rows.entries()) seen[index].push(...[measure(team) ?? []].flat());
    }
    return seen;
  });
  return rows.map(([name, { isNumber }], index) => {
    const means = byAgent.map((seen) => mean(seen[index])).filter((one) => !Number.isNaN(one));
    const samples = byAgent.reduce((sum, seen) => sum + seen[index].length, 0);
    const worst = /^Unchanged/.test(name)
      ? `worst ${percent(Math.max(...means))}, `
      : /^Within/.test(name)
        ? `worst ${percent(Math.min(...means))}, `
        : '';
    return `${isNumber ? mean(means).toFixed(2) : percent(mean(means))} (${worst}n=${samples})`;
  });
});
console.log(`The mean of the five "${values.agents}" agents, with ${values.teams} teams each\n`);
printTable(
  ['', ...sizes.map((size) => `${size} cases`)],
  rows.map(([name], index) => [name, ...columns.map((column) => column[index])]),
);
