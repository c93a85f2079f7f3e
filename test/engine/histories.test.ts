import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSettings } from '../../src/config/settings/read.js';
import { NotLive } from '../../src/engine/attribution.js';
import { loadProject } from '../../src/engine/project.js';
import { runGate } from '../../src/engine/run.js';
import { openHistory } from '../../src/history/open.js';
import { writeAcceptance } from '../../src/report/acceptance.js';
import { clock } from '../rig/clock.js';
import { scratchFolder, writeFiles } from '../rig/folder.js';
import { serve } from '../rig/servers.js';

// Random histories of a team with a steady agent, against a model that knows which build really answered. The model
// holds only the rules: an answer belongs to the build that gave it, and every loss is blocked or accepted.
// HISTORIES=3000 SEED=1 plays more of them.

const pick = fc.nat(11);
const change = fc.record({
  kind: fc.constantFrom(
    'nothing',
    'break',
    'break',
    'fix',
    'fix',
    'edit',
    'add',
    'break and delete',
    'break and loosen',
  ),
  pick,
});
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ do: fc.constant('propose'), change }) },
  {
    weight: 3,
    arbitrary: fc.record({ do: fc.constant('release'), change, job: fc.constantFrom('now', 'now', 'late', 'killed') }),
  },
  { weight: 2, arbitrary: fc.record({ do: fc.constantFrom('merge', 'accept'), pick }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constantFrom('review', 'run a job', 'roll back', 'monitor'), pick }) },
);
/** How a job can know that its build answers: the agent says so, each build has an address, or only by the history. */
const platform = fc.constantFrom('reports its version', 'own addresses', 'one address');

/** A commit's cases by id, each with whether the agent gets it right and how its check is worded. `a` always works. */
function applyChange(build, { kind, pick }) {
  const ids = Object.keys(build.cases).slice(1);
  const [id, cases] = [ids[pick % ids.length], structuredClone(build.cases)];
  if (kind === 'add') cases[`n${pick}`] ??= { works: pick % 2 === 0, wording: 0 };
  else if (kind === 'edit') cases[id].wording += 1;
  else if (kind !== 'nothing')
    cases[id] = { ...cases[id], works: kind === 'fix', isDeleted: kind === 'break and delete' || cases[id].isDeleted };
  return { ...build, cases, isLoose: kind === 'break and loosen' };
}

const listSuite = ({ cases }) => Object.keys(cases).filter((id) => !cases[id].isDeleted);
const isBroken = ({ cases }, id) => cases[id]?.works === false;

let jobs = 0;

async function play(agent, how, steps) {
  const folder = scratchFolder();
  const history = await openHistory({ folder, cwd: folder, agent: 'agent', env: {}, clock });
  const [commits, deployments, pulls] = [new Map(), [], []];
  const commit = (build, parent) => {
    const sha = `${commits.size + 10}c`.padEnd(40, 'f');
    return commits.set(sha, { ...build, sha, parent }).get(sha);
  };
  const contains = (build, sha) => build !== undefined && (build.sha === sha || contains(build.parent, sha));
  const works = { works: true, wording: 0 };
  let main = commit({ cases: { a: works, b: works, c: works, d: { ...works, works: false } }, files: {} });
  let [answered, onAnswer] = [new Set(), undefined];
  agent.handle = ({ path, body, headers }) => {
    // A request of a killed job can arrive during the next one.
    if (headers['x-job'] !== undefined && headers['x-job'] !== `${jobs}`) return { answer: 'late' };
    const [, place, what] = path.split(/[/?]/);
    const build = place === 'live' ? deployments.at(-1).build : commits.get(place);
    if (what === 'version') return { version: build.sha };
    answered.add(build.sha);
    onAnswer?.();
    return { answer: build.cases[body.input]?.works ? 'right' : `I cannot tell ${body.input}` };
  };

  async function gate(build, place, request, isKilled) {
    const url = `${agent.url}/${place}`;
    const version = how === 'reports its version' ? { url: `${url}/version`, wait: '0s' } : undefined;
    rmSync(join(folder, 'agent-gate-accepted'), { recursive: true, force: true });
    const cases = listSuite(build).map((id) => ({
      id,
      input: id,
      must_contain: ['right', 'righ', 'Right'][build.cases[id].wording % 3],
    }));
    jobs += 1;
    const settings = {
      agent: { url: `${url}/chat`, version, headers: { 'x-job': `${jobs}` } },
      gate: build.isLoose ? { fail_on: 'never' } : {},
    };
    writeFiles(folder, {
      'agent-gate.yml': JSON.stringify(settings),
      'agent-tests/cases.json': JSON.stringify(cases),
      ...build.files,
    });
    const killing = new AbortController();
    [answered, onAnswer] = [new Set(), isKilled ? () => killing.abort() : undefined];
    const context = { cwd: folder, env: {}, clock, history, signal: killing.signal, onProgress() {} };
    const project = await loadProject(readSettings({ cwd: folder, env: {} }), { cwd: folder });
    const asked = { preview: false, actor: 'ci', commit: build.sha, ...request };
    const containsSha = async (sha, ancestor) => contains(commits.get(sha), ancestor);
    return runGate(project, asked, { ...context, contains: containsSha }).then(
      ({ run }) => run,
      (error) => (error instanceof NotLive ? undefined : Promise.reject(error)),
    );
  }

  /** The cases that were seen to work in these deployments, and that nobody has given up since. */
  function listOwed(some) {
    let owed = new Set();
    for (const one of some.filter(({ verdict }) => verdict)) {
      if (one.backTo) owed = listOwed(deployments.slice(0, deployments.indexOf(one.backTo) + 1));
      const suite = listSuite(one.build);
      for (const id of suite) if (!isBroken(one.build, id)) owed.add(id);
      if (one.verdict === 'passed')
        owed = new Set([...owed].filter((id) => suite.includes(id) && !one.accepted.includes(id)));
    }
    return owed;
  }

  /** An acceptance is used up by the first release that passes with it. */
  const listAccepted = (build, earlier) =>
    (build.acceptances ?? [])
      .filter(
        (one) => !earlier.some((release) => release.verdict === 'passed' && release.build.acceptances?.includes(one)),
      )
      .flatMap(({ ids }) => ids.filter((id) => isBroken(build, id)));

  async function runJob(deployment, isKilled) {
    const { build, id, at, backTo } = deployment;
    const run = await gate(
      build,
      how === 'own addresses' ? build.sha : 'live',
      { deployment: id, deployedAt: at },
      isKilled,
    );
    const isOwn = how === 'own addresses' || deployments.at(-1).build === build;
    if (!isOwn || isKilled) return expect(run?.verdict ?? 'refused').not.toMatch(isOwn ? /passed/ : /passed|blocked/);
    expect([...answered]).toEqual([build.sha]);
    const earlier = deployments.slice(0, deployments.indexOf(deployment));
    const accepted = listAccepted(build, earlier);
    const owed = listOwed(backTo ? deployments.slice(0, deployments.indexOf(backTo) + 1) : earlier);
    const lost = listSuite(build).filter((one) => owed.has(one) && isBroken(build, one) && !accepted.includes(one));
    // A release that passed is not held, when its job is run again, to what was found out after it.
    if (deployment.verdict !== 'passed' && !backTo) expect(run.verdict).toBe(lost.length > 0 ? 'blocked' : 'passed');
    else if (lost.length === 0) expect(run.verdict).toBe('passed');
    Object.assign(deployment, { verdict: run.verdict, accepted });
    const target = run.rollback_to?.commit;
    if (target) expect(deployments.findLast((one) => one.build.sha === target && one.verdict)?.verdict).toBe('passed');
    if (target) expect(target).not.toBe(build.sha);
  }

  async function deploy(build, job = 'now', backTo = undefined) {
    clock.advance(60_000);
    deployments.push({ build, backTo, id: `${deployments.length}`, at: new Date(clock.now()).toISOString() });
    // With one address and no version, only the history can tell that a build was replaced.
    if (job !== 'late' || how === 'one address') await runJob(deployments.at(-1), job === 'killed');
  }

  async function review(pull) {
    const { build, base } = pull;
    pull.run = await gate(build, build.sha, { preview: true, pullRequest: pulls.indexOf(pull) + 1 });
    const gated = deployments.filter(({ verdict }) => verdict);
    const known = gated.slice(0, gated.findLastIndex((one) => contains(base, one.build.sha)) + 1);
    const [owed, accepted] = [listOwed(known), listAccepted(build, known)];
    const lost = [...owed].filter((id) => isBroken(build, id) && !accepted.includes(id));
    const failsLive = (id) =>
      [gated.at(-1), known.at(-1)].some((one) => one.verdict === 'blocked' && isBroken(one.build, id));
    const isMarked = (id) => listSuite(known.at(-1).build).includes(id);
    if (lost.some((id) => !failsLive(id) && isMarked(id))) expect(pull.run.exit_code).toBe(1);
    else if (lost.every((id) => isBroken(base, id) && failsLive(id)))
      expect(pull.run.reasons.filter(() => pull.run.exit_code)).toEqual([]);
  }

  await deploy(main);
  for (const step of steps) {
    const open = pulls.filter(({ isMerged }) => !isMerged);
    const [pull, deployment] = [open[step.pick % open.length], deployments[step.pick % deployments.length]];
    if (step.do === 'propose') {
      pulls.push({ base: main, change: step.change, build: commit(applyChange(main, step.change), main) });
      await review(pulls.at(-1));
    } else if (step.do === 'release') {
      main = commit({ ...applyChange(main, step.change), isLoose: false }, main);
      await deploy(main, step.job);
    } else if (step.do === 'review' && pull) await review(pull);
    else if (step.do === 'accept' && pull?.run.verdict === 'blocked') {
      const { path, text } = writeAcceptance(pull.run, 'It is meant');
      const ids = pull.run.cases
        .filter(({ status, change }) => status === 'failed' && change === 'regressed')
        .filter(({ excuse }) => !excuse)
        .map(({ id }) => id);
      const { files, acceptances = [] } = pull.build;
      pull.build = commit(
        { ...pull.build, files: { ...files, [path]: text }, acceptances: [...acceptances, { ids }] },
        pull.build,
      );
      await review(pull);
    } else if (step.do === 'merge' && pull) {
      // A squash: the new commit has the branch's changes and files, and none of its commits in its past.
      const changed = Object.entries(pull.build.cases).filter(
        ([id, one]) => JSON.stringify(one) !== JSON.stringify(pull.base.cases[id]),
      );
      const acceptances = [...new Set([...(main.acceptances ?? []), ...(pull.build.acceptances ?? [])])];
      main = commit(
        {
          cases: { ...main.cases, ...Object.fromEntries(changed) },
          files: { ...main.files, ...pull.build.files },
          acceptances,
        },
        main,
      );
      pull.isMerged = true;
      await deploy(main);
    } else if (step.do === 'run a job') await runJob(deployment);
    else if (
      step.do === 'roll back' &&
      deployment.verdict === 'passed' &&
      deployment.build !== deployments.at(-1).build
    )
      await deploy(
        deployment.build,
        'now',
        deployments.findLast((one) => one.build === deployment.build && one.verdict === 'passed'),
      );
    else if (step.do === 'monitor' && deployments.at(-1).verdict) {
      const before = (await history.runs()).filter(({ kind }) => kind === 'release');
      const run = await gate(main, 'live', { monitor: true, isCommitAssumed: true });
      expect([run.verdict, run.commit, run.rollback_to]).toEqual(['passed', deployments.at(-1).build.sha, null]);
      expect((await history.runs()).filter(({ kind }) => kind === 'release')).toEqual(before);
    }
  }
  rmSync(folder, { recursive: true });
}

test('no broken build is green unaccepted, no harmless change red, and no broken commit the way back', {
  timeout: 0,
}, async () => {
  const agent = await serve((request) => {
    agent.requests.length = 0;
    return agent.handle(request);
  });
  const steps = fc.array(step, { minLength: 1, maxLength: 8, size: 'max' });
  await fc.assert(
    fc.asyncProperty(platform, steps, (how, all) => play(agent, how, all)),
    { seed: Number(process.env.SEED ?? 23), numRuns: Number(process.env.HISTORIES ?? 200) },
  );
});
