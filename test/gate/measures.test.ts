import { expect, test } from 'vitest';
import { gateSection } from '../../src/config/settings/gate.js';
import { compareMeasures } from '../../src/gate/measures.js';
import { describeNotice } from '../../src/report/reasons.js';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';

const createAttempt = ([cost, latency_ms]) => ({ status: 'passed', turns: [{ cost, latency_ms }] });

const createRelease = (values) => ({
  credits: { unit: 'usd' },
  cases: values.map((value, id) => ({ id, status: 'passed', shown: createAttempt(value) })),
});

/** Each case is its cost and latency in the baseline, and now. */
function compare(pairs, gate = {}, inheritsFrom = []) {
  const cases = pairs.map(([, now], id) => ({ subject: { testCase: { id } }, attempts: [createAttempt(now)] }));
  const baseline = createRelease(pairs.map(([before]) => before));
  const comparison = { baseline, inheritsFrom: inheritsFrom.map((run) => ({ run })) };
  const settings = { gate: gateSection.parse(gate), credits: { unit: 'usd' } };
  const { grounds, notices } = compareMeasures({ comparison, settings }, cases);
  return { blocks: grounds.map(({ cause }) => cause), warnings: notices.flatMap(describeNotice) };
}

const all = (before, now) => Array(5).fill([before, now]);
const DEARER = all([0.01, 500], [0.06, 500]);

test('a model six times dearer is remarked on, and blocks past the limit', () => {
  expect(compare(DEARER)).toEqual({ blocks: [], warnings: ['Cost rose by 500%, from $0.01 to $0.06 a case.'] });
  expect(compare(DEARER, { max_cost_increase: '100%' })).toEqual({ blocks: ['cost_increase'], warnings: [] });
  expect(compare(DEARER, { max_cost_increase: '600%' }).blocks).toEqual([]);
});

test('a preview does not answer for a rise that is live already, but for a further one', () => {
  const live = { ...createRelease(Array(5).fill([0.06, 500])), reasons: [{ cause: 'cost_increase' }] };
  expect(compare(DEARER, { max_cost_increase: '100%' }, [live]).blocks).toEqual([]);
  expect(compare(all([0.01, 500], [0.6, 500]), { max_cost_increase: '100%' }, [live]).blocks).toEqual([
    'cost_increase',
  ]);
});

test('a rise stays blocked in a re-run and in the next release, until it is accepted', async () => {
  let cost = 0.01;
  const { url } = await startAgent(() => ({ answer: 'right', cost }));
  const { run } = createProject({
    settings: {
      agent: { url, reply: { answer: '$.answer', cost: '$.cost' } },
      credits: { unit: 'usd' },
      gate: { max_cost_increase: '50%' },
    },
    cases: casesNamed([...'abc']),
  });
  await run();
  cost = 0.06;
  for (const version of ['v2', 'v2', 'v3']) {
    expect(await run('--agent-version', version)).toMatchObject({
      code: 1,
      reasons: [expect.stringContaining('Cost rose')],
    });
  }
  expect(await run('--accept', 'A better model')).toMatchObject({ code: 0, accepted: 'A better model' });
  expect(await run()).toMatchObject({ code: 0, reasons: [] });
});

test.each([
  ['every case is slower', all([0, 500], [0, 1500]), ['latency_increase']],
  [
    'one case is slow',
    [
      ...all([0, 500], [0, 500]),
      [
        [0, 500],
        [0, 20_000],
      ],
    ],
    [],
  ],
  ['a few milliseconds are added', all([0, 4], [0, 30]), []],
])('max_latency_increase, when %s', (_, pairs, blocks) => {
  expect(compare(pairs, { max_latency_increase: '50%' }).blocks).toEqual(blocks);
});

test('a limit on cost says so when the cost is unknown', () => {
  expect(compare(all([null, 1], [null, 1]), { max_cost_increase: '10%' }).warnings).toEqual([
    expect.stringContaining('cannot be held'),
  ]);
});
