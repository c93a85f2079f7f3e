import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

// Random stories of a team with a deterministic agent. STORIES=500 plays more of them.

const pick = fc.nat(20);
const change = fc.oneof(
  fc.record({ kind: fc.constant('nothing') }),
  fc.record({ kind: fc.constantFrom('break', 'fix', 'edit'), picks: fc.array(pick, { minLength: 1, maxLength: 5 }) }),
  fc.record({ kind: fc.constant('add'), fails: fc.boolean() }),
);
const blip = fc.constantFrom(0, 0, 0, 0, 5);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ do: fc.constant('release'), change, blip }) },
  { weight: 3, arbitrary: fc.record({ do: fc.constant('preview'), change, blip }) },
  fc.record({ do: fc.constant('re-run'), blip }),
  fc.record({ do: fc.constant('roll back'), pick }),
  fc.record({ do: fc.constant('release'), change: fc.constant({ kind: 'nothing' }), blip: fc.constant(Infinity) }),
);

/** A build is its cases, each with the wording of its check and whether the agent gets it right. No change touches the first. */
function applyChange(build, { kind, picks = [], fails }) {
  const picked = new Set(picks.map((index) => 1 + (index % (build.length - 1))));
  const edits = { break: { works: false }, fix: { works: true } };
  const changed = build.map((one, index) =>
    picked.has(index) ? { ...one, ...(edits[kind] ?? { wording: one.wording + 1 }) } : one,
  );
  return kind === 'add'
    ? [...changed, { id: 'abcdefghijklmnopqrstuvwxyz'[build.length], wording: 0, works: !fails }]
    : changed;
}

const listIds = (build, works) => build.filter((one) => one.works === works).map(({ id }) => id);

async function play(steps) {
  let [serving, apologies] = [[], 0];
  const agent = await startAgent((id) => {
    if (apologies-- > 0) return 'Sorry, something went wrong.';
    return serving.find((one) => one.id === id)?.works ? 'right' : `I cannot tell ${id}`;
  });
  const project = createProject();
  async function gate({ build, suite = build, blip = 0 }, ...flags) {
    [serving, apologies] = [build, blip];
    project.write({
      'agent-gate.yml': { agent: { url: agent.url }, gate: { patience: blip > 5 ? '1ms' : '5s' } },
    });
    project.writeCases(
      suite.map(({ id, wording }) => ({ id, input: id, must_contain: 'right', must_not_contain: `no${wording}` })),
    );
    const run = await project.run(...flags);
    expect(run.cases.filter(({ blocking, track }) => blocking && blip === 0 && !track.endsWith('f'))).toEqual([]);
    return run;
  }

  let main = [...'abcdefg'].map((id) => ({ id, wording: 0, works: true }));
  const releases = [];
  /** The oracle: cases that a release has shown to work, and those that a rollback has since given up. */
  const [proven, givenUp] = [new Set(), new Set()];
  let live = {};

  async function release(deployed, blip, ...flags) {
    const run = await gate({ ...deployed, blip }, '--agent-version', deployed.version, ...flags);
    live = { ...deployed, wasSeen: blip !== Infinity || (live.version === deployed.version && live.wasSeen) };
    if (blip === Infinity) return expect(run.code).not.toBe(0);
    const broken = listIds(deployed.build, false).filter((id) => proven.has(id));
    if (deployed.isRollback || broken.length === 0) expect(run.reasons).toEqual([]);
    else if (broken.some((id) => !givenUp.has(id))) expect(run.verdict).toBe('blocked');
    for (const id of listIds(deployed.build, true)) proven.add(id) && givenUp.delete(id);
    if (run.verdict === 'passed') releases.push(deployed);
  }

  await release({ version: 'r0', build: main }, 0);
  for (const [index, step] of steps.entries()) {
    if (step.do === 'release') {
      main = applyChange(main, step.change);
      await release({ version: `r${index + 1}`, build: main }, step.blip);
    } else if (step.do === 're-run') await release(live, step.blip);
    else if (step.do === 'roll back') {
      const target = releases[step.pick % releases.length];
      if (target.version === live.version) continue;
      for (const { id } of main) if (!listIds(target.build, true).includes(id)) givenUp.add(id);
      await release({ ...target, suite: main, isRollback: true }, 0);
    } else {
      const build = applyChange(main, step.change);
      const run = await gate({ build, blip: step.blip }, '--preview');
      const brought = listIds(build, false).filter((id) => listIds(main, true).includes(id));
      const broken = listIds(build, false).filter((id) => proven.has(id));
      // Where main is broken, the gate can know that only from a live release of it that fails in the same way.
      const isAsLive =
        live.build === main &&
        live.wasSeen &&
        `${listIds(build, false).filter((id) => main.some((one) => one.id === id))}` === `${listIds(main, false)}`;
      if (brought.some((id) => proven.has(id) && !givenUp.has(id))) expect(run.verdict).toBe('blocked');
      else if (broken.length === 0 || isAsLive) expect(run.reasons).toEqual([]);
      // A pass in a preview may be its fix or the end of a blip. The gate cannot tell, and stops excusing that case.
      if (listIds(live.build, false).some((id) => proven.has(id) && listIds(build, true).includes(id)))
        live.wasSeen = false;
    }
  }
}

test('a case that only an outage failed does not keep previews from inheriting real regressions', () => {
  const release = (change, blip = 0) => ({ do: 'release', change, blip });
  return play([
    release({ kind: 'break', picks: [0, 1] }),
    release({ kind: 'break', picks: [2, 3] }),
    release({ kind: 'nothing' }, Infinity),
    { do: 're-run', blip: 0 },
    { do: 'preview', change: { kind: 'nothing' }, blip: 0 },
  ]);
});

test('a break that a change brought is never green, and a harmless change is never red', { timeout: 0 }, () =>
  fc.assert(fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 8, size: 'max' }), play), {
    seed: 12,
    numRuns: Number(process.env.STORIES ?? 15),
  }),
);
