import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createHostedProject } from '../rig/action.js';
import { createProject } from '../rig/project.js';
import { chatCompletion, reply, startAgent, startJudge } from '../rig/servers.js';

const randomText = (length) => fc.noBias(fc.stringMatching(new RegExp(`^[A-Z][a-z]\\d[A-Za-z\\d]{${length - 3}}$`)));

/** Secrets of every kind, and how the text around them is written. */
const PLANTINGS = fc.record({
  ...Object.fromEntries(
    ['setting', 'variable', 'database', 'session', 'listed', 'nested', 'inUrl'].map((name) => [name, randomText(14)]),
  ),
  token: randomText(36),
  printed: randomText(14),
  card: fc.constantFrom('4111 1111 1111 1111', '5555-5555-5555-4444', '378282246310005'),
  gap: fc.constantFrom(' ', '\n', '", "', ' مفتاح ', '</b> '),
  // Moves the secrets across the places where long texts are cut.
  padding: fc.noBias(fc.nat(200)),
});

const HOOKS = `
const read = (name) => process.env[name];
export const setUp = () => JSON.parse(read('FIXTURE'));
export const explain = ({ actual_output }) => ({ passed: false, reason: actual_output });
export const crash = ({ actual_output }) => { throw new Error(actual_output); };
export const die = () => { console.error(read('PRINTED')); process.exit(3); };
`;

/** A project in which every place that text can come from says all the secrets. */
async function plant({ gap, padding, printed, ...secrets }) {
  const { setting, variable, database, session, listed, nested, inUrl, token, card } = secrets;
  const known = [setting, variable, database, `redis://app:${inUrl}@cache`, `ghp_${token}`, card];
  const write = (parts) => `${'x'.repeat(padding)} ${parts.join(gap)} planted`;
  const [written, all] = [write(known), write([session, listed, nested, ...known])];
  const answer = (input) =>
    input === 'refused'
      ? reply(400, { error: all })
      : {
          answer: `${all}</think>${all}`,
          chunks: [all],
          tools: [{ name: setting, args: { [variable]: all }, result: all }],
        };
  const judge = await startJudge(() => chatCompletion(JSON.stringify({ reason: written, rating: 'not_met' })));
  return {
    answer,
    judge,
    written,
    settings: {
      agent: { api_key: '${AGENT_KEY}', reply: { tools: '$.tools', retrieved: '$.chunks' } },
      judge: { url: judge.url, model: 'scripted' },
      setup: 'hooks.mjs:setUp',
      concurrency: 1,
    },
    cases: [
      { id: 'passes', input: 'passes', must_contain: 'planted' },
      { id: 'written', input: written, must_contain: `${written}!`, known_failure: written, tags: [variable] },
      { id: 'banned', input: 'banned', must_not_contain: card, must_not_match: 'ghp_\\w+' },
      { id: 'tools', input: 'tools', expected_tools: ['refund'] },
      { id: 'judged', input: 'judged', rubric: 'Is polite' },
      { id: 'own', input: 'own', passes_if: 'hooks.mjs:explain' },
      { id: 'throws', input: 'throws', passes_if: 'hooks.mjs:crash' },
      { id: 'refused', input: 'refused', must_contain: 'planted' },
      { id: 'dies', input: 'dies', passes_if: 'hooks.mjs:die' },
    ],
    env: {
      AGENT_KEY: setting,
      OPENAI_API_KEY: variable,
      DATABASE_URL: `postgres://app:${database}@db/shop`,
      FIXTURE: JSON.stringify({ session, api_keys: [listed], secrets: { db: nested } }),
      PRINTED: printed,
    },
    /** `places` maps a name to all that it holds. Only a job's log may hold what a child printed. */
    findLeaks: (places) =>
      Object.entries(places).flatMap(([place, content]) =>
        Object.entries({ ...secrets, ...(!place.startsWith('log') && { printed }) })
          .filter(([, secret]) => [secret.slice(0, 10), secret.slice(-10)].some((part) => content.includes(part)))
          .map(([kind]) => `${kind} in ${place}`),
      ),
  };
}

/** As text, with what is compressed in it unpacked. */
function unpack(bytes) {
  const text = (bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes).toString();
  return text.replace(/H4sI[\w+/]+=*/g, (packed) => gunzipSync(Buffer.from(packed, 'base64')).toString());
}

const INPUTS = /^(agent-tests|agent-gate\.yml|hooks\.mjs|event\.json)/;

const readFiles = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => !INPUTS.test(name) && statSync(join(folder, name)).isFile())
      .map((name) => [name, unpack(readFileSync(join(folder, name)))]),
  );

test.each(fc.sample(PLANTINGS, { seed: 20, numRuns: 3 }))('no secret leaves a command: %#', async (planting) => {
  const { answer, judge, written, settings, cases, env, findLeaks } = await plant(planting);
  const places = {};
  const agent = await startAgent((input) => {
    // The log of a run is gone when it ends.
    if (input === 'dies') places['files during the run'] = JSON.stringify(readFiles(project.folder));
    return answer(input);
  });
  const project = createProject({
    settings: { ...settings, agent: { ...settings.agent, url: agent.url }, gate: { confirm_new: false } },
    cases,
    files: { 'hooks.mjs': HOOKS },
    env,
  });
  const reports = ['--markdown', 'r.md', '--html', 'r.html', '--junit', 'r.xml'];
  const commands = [
    ['run', '--verbose', '--agent-version', `v-${planting.variable}`, '--accept', written, ...reports],
    ...[
      ['show'],
      ['show', '--case', 'written'],
      ['recheck'],
      ['history'],
      ['audit'],
      ['validate'],
      ['estimate'],
    ].flatMap((command) => [command, [...command, '--json']]),
  ];
  for (const command of commands) {
    const { stdout, stderr } = await project.cli(...command);
    Object.assign(places, { [command.slice(0, 2).join(' ')]: stdout, [`log of ${command[0]}`]: stderr });
  }
  const files = readFiles(project.folder);
  const judged = JSON.stringify(judge.requests.map(({ body }) => body));
  expect(findLeaks({ ...places, ...files, judged })).toEqual([]);
  for (const content of [places['show --json'], places['files during the run'], files['r.html'], judged]) {
    expect(content).toMatch(/\*\*\* planted/);
  }
  expect(places['log of run']).toContain(planting.printed);
});

test.each(fc.sample(PLANTINGS, { seed: 21, numRuns: 1 }))('no secret leaves the Action: %#', async (planting) => {
  const { answer, settings, cases, env, findLeaks } = await plant(planting);
  const project = await createHostedProject({
    settings: { ...settings, hide_answers: false, gate: { confirm_new: false } },
    cases,
    files: { 'hooks.mjs': HOOKS },
  });
  const { sha, number } = await project.propose('change');
  const job = await project.review(number, { answers: answer, env });
  const git = (...args) => execFileSync('git', args, { cwd: project.remote.path });
  const stored = git('rev-list', '--objects', '--no-object-names', '--all', '--not', sha).toString().match(/\w+/g);
  const history = stored.map((id) => unpack(git('cat-file', '-p', id))).join('\n');
  const requests = JSON.stringify(job.requests.map(({ path, body }) => [path, body]));
  const { log, summary, outputs } = job;
  expect(
    findLeaks({ log, summary, outputs: JSON.stringify(outputs), requests, history, ...readFiles(job.temp) }),
  ).toEqual([]);
  for (const content of [summary, requests, history]) expect(content).toMatch(/\*\*\* planted/);
  expect(log).toContain(planting.printed);
});

test('hide_answers also hides what the judge said of an answer that an earlier run left half rated', async () => {
  const agent = await startAgent(() => 'Your code is tulip.');
  const rated = chatCompletion(JSON.stringify({ reason: 'It says tulip.', rating: 'met' }));
  const judge = await startJudge(() =>
    judge.requests.length > 1 ? reply(402, { error: 'Insufficient credits' }) : rated,
  );
  const settings = { agent: { url: agent.url }, judge: { url: judge.url, model: 'scripted' } };
  const project = createProject({
    settings,
    cases: [{ id: 'a', input: 'code?', rubric: ['Is polite.', 'Is short.'] }],
  });
  expect(await project.run()).toMatchObject({ code: 3 });
  expect((await project.cli('show', '--json')).stdout).toContain('It says tulip.');

  project.write({ 'agent-gate.yml': { ...settings, hide_answers: true } });
  const { code, stdout } = await project.cli('show', '--json');
  expect([code, stdout.includes('tulip')]).toEqual([0, false]);
});
