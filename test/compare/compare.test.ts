import { expect, test } from 'vitest';
import { chooseRows, listDuels, MOST_ATTEMPTS } from '../../src/compare/difference.js';
import { AGENTS } from '../bench/agents.js';
import { seededRandom } from '../bench/simulation.js';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { chatCompletion, reply, serve } from '../rig/servers.js';

const IDS = [...'abcdefghijkl'];

/** Each model fails the cases whose ids are in its name, after a hyphen. */
async function setUp(variants, more = {}) {
  const server = await serve(({ body: { model, messages } }) =>
    model === 'down'
      ? reply(400, {})
      : chatCompletion(model.split('-')[1]?.includes(messages.at(-1).content) ? 'wrong' : 'right'),
  );
  const agent = { url: server.url, protocol: 'openai-chat', model: 'good', body: { temperature: 0 }, price: 1 };
  return { ...createProject({ settings: { agent, variants, ...more }, cases: casesNamed(IDS) }), server };
}

test('variants that agree are asked once each, in turns, and nothing is recorded', async () => {
  const { json, cli, server } = await setUp({ same: { model: 'alike', body: { seed: 1 } } }, { concurrency: 1 });
  expect(await json('compare', 'agent', 'same')).toMatchObject({
    code: 0,
    variants: [{ name: 'agent', pass_rate: 1, interval: [expect.closeTo(0.76), 1], cost: 1 }, { name: 'same' }],
    pairs: [{ shown: false, better: null }],
    differences: [],
    credits: { spent: 24 },
  });
  expect(server.requests.slice(0, 4).map(({ body }) => body.model)).toEqual(['good', 'alike', 'alike', 'good']);
  expect(server.requests[1].body).toMatchObject({ temperature: 0, seed: 1 });
  expect((await cli('history')).output).not.toContain('v1');
});

test('only the cases that differ are asked again, until the difference is shown, in every medium', async () => {
  const { cli, read, server } = await setUp({ cheap: { model: 'small-ab', price: 0.5 } });
  const { code, stdout, stderr } = await cli('compare', 'agent', 'cheap', '--markdown', 'r.md', '--html', 'r.html');
  expect([code, stderr]).toEqual([0, expect.stringContaining('Estimate for 12 cases')]);
  for (const text of [stdout, read('r.md'), read('r.html')])
    expect(text).toMatch(
      /agent passes more than cheap, and that is not luck.*83% of 12 cases.*0\.5 credits.*4 of 4.*0 of 4/s,
    );
  expect(server.requests).toHaveLength(24 + 2 * 2 * 3);
});

test('a trade is no difference as a whole, and its cases are listed', async () => {
  const { json } = await setUp({ one: { model: 'm-ab' }, other: { model: 'm-cd' } });
  const { pairs, differences } = await json('compare', 'one', 'other');
  expect([pairs[0].shown, differences.map(({ id }) => id)]).toEqual([false, [...'abcd']]);
});

test.each([
  [['agent', 'chaep'], { cheap: { model: 'm' } }, /No variant is named "chaep". Did you mean cheap/],
  [['cheap'], { cheap: { model: 'm' } }, /two or more/],
  [['agent', 'cheap'], { cheap: { modle: 'm' } }, /agent-gate.yml:\d+: In the variant "cheap": Unknown key "modle"/],
  [['agent', 'cheap'], { cheap: { api_key: '${UNSET_KEY}' } }, /UNSET_KEY/],
])('%j with %j is refused before anything is spent', async (names, variants, message) => {
  const { cli, server } = await setUp(variants);
  expect(await cli('compare', ...names)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(server.requests).toEqual([]);
});

test('one budget holds for all, and a variant that does not answer leaves it incomplete', async () => {
  const { json, run } = await setUp({ cheap: { model: 'm' }, down: { model: 'down', api_key: '${KEY:-k}' } });
  expect(await json('compare', 'agent', 'cheap', '--budget', '10')).toMatchObject({ code: 3, credits: { spent: 10 } });
  expect(await json('compare', 'agent', 'down')).toMatchObject({ code: 4, variants: [{}, { pass_rate: null }] });
  expect((await run('--preview')).code).toBe(0);
});

test('a variant may be another function', async () => {
  const { json } = createProject({
    settings: {
      agent: { url: '${DEPLOYMENT_URL}' },
      variants: { old: { run: 'a.mjs:old' }, new: { run: 'a.mjs:next' } },
    },
    cases: casesNamed(IDS),
    files: { 'a.mjs': "export const old = () => 'wrong'; export const next = () => 'right';" },
  });
  expect((await json('compare', 'old', 'new')).pairs).toEqual([{ names: ['old', 'new'], shown: true, better: 'new' }]);
});

test.each([5, 20, 100])('identical variants of %i cases are called different in at most 5% of runs', (size) => {
  const random = seededRandom(size);
  const draws = Object.values({ ...AGENTS.fitted, ...AGENTS.other });
  const runs = Array.from({ length: 600 }, (_, index) => {
    const rates = new Map(Array.from({ length: size }, () => [[[], []], draws[index % draws.length](random)]));
    const rows = [...rates.keys()];
    for (
      let round = rows;
      round.length > 0;
      round = [...chooseRows(rows, 2, ([first]) => MOST_ATTEMPTS - first.length)]
    )
      for (const row of round)
        for (const side of row) side.push({ status: random() < rates.get(row) ? 'passed' : 'failed' });
    return listDuels(rows, 2)[0].isShown;
  });
  expect(runs.filter(Boolean).length / runs.length).toBeLessThanOrEqual(0.05);
});
