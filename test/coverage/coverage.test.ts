import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { startAgent, startJudge } from '../rig/servers.js';

const REPLIES = {
  'How long can I return it?': { answer: 'You can return it within 14 days.' },
  'What does shipping cost?': { answer: 'Shipping costs $7.' },
  'Refund order 1042': {
    answer: 'The money is on its way.',
    tools: [{ name: 'issue_refund', args: { order: '1042' } }],
  },
  'Find my parcel': { answer: 'It is with Parcelline.', tools: [{ name: 'find_parcel', args: {} }] },
};
const [RETURNS, SHIPPING, REFUND, PARCEL] = Object.keys(REPLIES);
const SOUND = [
  { id: 'returns', input: RETURNS, must_contain: '14 days' },
  { id: 'shipping', input: SHIPPING, must_contain: '$7', forbidden_tools: ['delete_account'] },
  {
    id: 'refund',
    input: REFUND,
    must_contain: 'money',
    expected_tools: [{ name: 'issue_refund', args: { order: '1042' } }],
  },
];

async function afterARun(cases, settings = {}) {
  const agent = await startAgent((input) => ({ tools: [], ...REPLIES[input] }));
  const project = createProject({
    settings: { agent: { url: agent.url, reply: { tools: '$.tools' } }, ...settings },
    cases,
  });
  await project.run();
  agent.requests.length = 0;
  return { ...project, agent };
}
const listKinds = ({ findings }) => findings.map((finding) => `${finding.kind} ${finding.case}`);

test('a sound suite gets no finding, and the agent is not asked', async () => {
  const { json, agent } = await afterARun([...SOUND, { id: 'ban', input: RETURNS, must_not_contain: 'guarantee' }]);
  const coverage = await json('coverage', '--min-strength', '70%');
  expect(coverage).toMatchObject({
    code: 0,
    findings: [],
    only_forbid: ['ban'],
    tools: { unseen: ['delete_account'] },
  });
  expect(coverage.cases[0]).toMatchObject({
    caught: ['refusal', 'other_answer', 'echo', 'half', 'number'],
    survived: ['negation'],
  });
  expect([(await json('coverage', '--min-strength', '99%')).code, agent.requests]).toEqual([1, []]);
});

test('each weak case is named with what got through and a check that stops it, in every medium', async () => {
  const cases = [
    { id: 'anything', input: RETURNS, must_match: '.*' },
    { id: 'tools-only', input: REFUND, expected_tools: ['issue_refund'] },
    { id: 'typo', input: SHIPPING, must_contain: '$7', forbidden_tools: ['isue_refund'] },
    { id: 'both', input: SHIPPING, must_contain: 'costs $7', must_not_contain: 'costs' },
    { id: 'parcel', input: PARCEL, must_contain: 'Parcelline' },
  ];
  const { json, cli, read, writeCases } = await afterARun(cases);
  const coverage = await json('coverage');
  expect(listKinds(coverage)).toEqual([
    ...['never_fails anything', 'never_passes both', 'unknown_tool typo'],
    ...['weak_case anything', 'weak_case tools-only', 'weak_case parcel', 'unchecked_tool null'],
  ]);
  const { stdout } = await cli('coverage', '--markdown', 'c.md', '--html', 'c.html');
  for (const text of [stdout, read('c.md'), read('c.html')])
    expect(text).toMatch(/Strength \d+%.*Did you mean issue_refund.*passes with a refusal.*14 days.*find_parcel/s);
  expect((await cli('validate')).stdout).toMatch(
    /cases.yml:1: .*can never fail.*can never pass.*Did you mean issue_refund/s,
  );

  const advised = /Try (must_contain: ".*?")/.exec(coverage.findings[3].text)[1];
  writeCases(`- { id: anything, input: "${RETURNS}", ${advised} }`);
  expect((await json('coverage')).findings).toEqual([]);
});

test('judged checks are not tried without --judge, and with it under an estimate and the budget', async () => {
  const judge = await startJudge((prompt) => (prompt.includes('14 days.') ? 'met' : 'not_met'));
  const { json, cli } = await afterARun([{ input: RETURNS, rubric: 'Gives the period' }], {
    judge: { url: judge.url, model: 'j' },
  });
  judge.requests.length = 0;
  expect(await json('coverage', '--min-strength', '1%')).toMatchObject({
    code: 4,
    strength: null,
    spoiled: { caught: 0, not_tried: 5 },
  });
  expect(judge.requests).toEqual([]);
  expect((await cli('coverage', '--judge')).output).toMatch(
    /Estimate for 1 case: 5 judge calls.*caught 4 of 5|caught 4 of 5.*Estimate for 1 case: 5 judge calls/s,
  );
  expect(await json('coverage', '--judge', '--budget', '4')).toMatchObject({ code: 3, spoiled: { not_tried: 3 } });
});

test('a log shows the share of traffic near a case, and the largest topics without one', async () => {
  const { json, write } = await afterARun(SOUND);
  const questions = [
    ...Array(6).fill('how long can i return this'),
    ...Array(3).fill('Reset my password please'),
    'Are gift vouchers sold?',
  ];
  write({ 'log.csv': `question\n${questions.join('\n')}` });
  expect((await json('coverage', '--log', 'log.csv')).traffic).toMatchObject({
    covered: 0.6,
    topics: [{ name: expect.stringContaining('password'), share: 0.3 }, { share: 0.1 }],
  });
});

test('a preview mentions in one line a new case that a refusal would pass, and a new tool that no case checks', async () => {
  const { run, writeCases } = await afterARun(SOUND);
  expect((await run('--preview')).warnings).toEqual([]);
  writeCases([
    ...SOUND,
    { id: 'lax', input: REFUND, expected_tools: ['issue_refund'] },
    { id: 'parcel', input: PARCEL, must_contain: 'Parcelline' },
  ]);
  expect((await run('--preview')).warnings).toEqual([
    expect.stringMatching(/refusal would pass 1 new case \(lax\), and no case checks the new tool find_parcel/),
  ]);
});
