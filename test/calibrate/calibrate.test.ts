import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { main } from '../../src/cli/main.js';
import { clock } from '../rig/clock.js';
import { createProject } from '../rig/project.js';
import { chatCompletion, reply, startAgent, startJudge } from '../rig/servers.js';

const rateByWord = (prompt) => (prompt.split('end of the examples').at(-1).includes('RUDE') ? 'not_met' : 'met');
const row = (answer, label, more = {}) => ({ input: 'Hello?', answer, rubric: 'Is polite.', label, ...more });
const ROWS = [
  row('Good day.', 'met'),
  row('RUDE', 'not_met'),
  row('Sly.', 'not_met', { id: 'sly' }),
  row('Hi.', 'met'),
];

async function setUp({ rate = rateByWord, rows = ROWS, answer = (input) => input, judge: own, ...more } = {}) {
  const { cases, files, env, ...settings } = more;
  const [agent, judge] = await Promise.all([startAgent(answer), startJudge(rate)]);
  const project = createProject({
    settings: { concurrency: 1, agent: { url: agent.url }, judge: { url: judge.url, model: 'm', ...own }, ...settings },
    ...{ cases, env, files: { 'labels.yml': rows, ...files } },
  });
  const listPrompts = () =>
    judge.requests.splice(0).map(({ body }) => body.messages.at(-1).content.replace(/evidence-\w{12}/g, 'evidence'));
  return {
    ...project,
    agent,
    judge,
    listPrompts,
    calibrate: (...flags) => project.json('calibrate', 'labels.yml', ...flags),
  };
}

describe('calibrate FILE', () => {
  test('gives the estimate, the rates, kappa and each disagreement, and never asks the agent', async () => {
    const { cli, calibrate, agent } = await setUp();
    const { code, stdout, stderr } = await cli('calibrate', 'labels.yml');
    expect(stderr).toContain('Estimate for 4 labelled answers: 4 judge calls.');
    expect(stdout).toMatch(/rubric +1 of 2, 50% \(9.5% to 90.5%\) +2 of 2, 100% \(34.2% to 100%\) +0.50/);
    expect(stdout).toMatch(/labels.yml:9 \(sly\): labelled not_met, and rubric passed it\n.*Scripted as met/);
    expect([code, agent.requests]).toEqual([0, []]);
    expect(await calibrate('--min', '50%')).toMatchObject({
      code: 0,
      checks: [{ name: 'rubric', true_negative_rate: 0.5, true_positive_rate: 1, kappa: 0.5 }],
      credits: { spent: 8 },
    });
    expect((await calibrate('--min', '0.51')).code).toBe(1);
  });

  test.each([
    ['l.csv', 'Input;Answer;Expected output;Label\r\nAge?;Ten;10;PASS\r\nAge?;RUDE;10;Not met\r\nAge?;Nine;10;\r\n'],
    ['l.tsv', 'input\tanswer\texpected_output\tlabel\nAge?\tTen\t10\t1\nAge?\tRUDE\t10\t0\n'],
    [
      'l.jsonl',
      '{"input":"Age?","answer":"Ten","expected_output":10,"label":true}\n{"input":"Age?","answer":"RUDE","expected_output":10,"label":false}',
    ],
  ])('reads %s', async (file, text) => {
    const { json } = await setUp({ files: { [file]: text } });
    expect(await json('calibrate', file)).toMatchObject({
      checks: [{ name: 'correctness', good_answers: 1, bad_answers: 1, kappa: 1 }],
      warnings: file === 'l.csv' ? ['Left out 1 row with no label.'] : [],
    });
  });

  test('shows its progress in a terminal, after the estimate', async () => {
    const { folder } = await setUp();
    let printed = '';
    const output = { isTTY: true, write: (text) => (printed += text) };
    const { signal } = new AbortController();
    await main(['calibrate', 'labels.yml'], { clock, cwd: folder, env: {}, stdout: output, stderr: output, signal });
    expect(printed).toMatch(/^Estimate.*Checked 1 of 4.*Checked 4 of 4.*Kappa/s);
  });

  test('--repeat counts the rows on which the judge flips', async () => {
    let calls = 0;
    const { calibrate } = await setUp({ rate: (prompt) => (++calls === 5 ? 'not_met' : rateByWord(prompt)) });
    expect(await calibrate('--repeat', '3')).toMatchObject({
      checks: [{ good_answers: 2, true_positive_rate: 1, flip_rate: 0.25 }],
      credits: { estimate: { expected: 24 }, spent: 24 },
    });
  });

  test.each([
    ['a budget', { concurrency: 8, credits: { budget: 5 } }, 3, 2],
    ['a balance', { credits: { balance: 1 } }, 3, 0],
    ['when_short: refuse', { credits: { budget: 7, when_short: 'refuse' } }, 3, 0],
    ['an empty account', { rate: () => reply(402, { error: 'Payment required' }) }, 3, 1],
    ['a refused key', { rate: () => reply(401, { error: 'Bad key' }) }, 4, 1],
    [
      'a judge with no usage',
      { credits: { budget: 9 }, judge: { price: { per_million_input: 1, per_million_output: 1 } } },
      4,
      1,
    ],
    ['errors in a row', { rows: [...ROWS, ...ROWS], rate: () => chatCompletion('Hm.') }, 4, 10],
  ])('%s stops it, and it does not pass', async (_, options, code, calls) => {
    const { calibrate, judge } = await setUp(options);
    expect([(await calibrate('--min', '0')).code, judge.requests.length]).toEqual([code, calls]);
  });

  test.each([
    [[row('A', 'maybe')], [], 'labels.yml:4: label must be met, partly_met or not_met; found "maybe".'],
    [[row('A', 'met', { context: 'B' })], [], 'One label cannot stand for both rubric and context'],
    [[row('A', 'met', { rubric: undefined })], [], 'nothing to rate its answer against'],
    [[row('A', undefined, { lable: 'met' })], [], 'Did you mean label?'],
    [[row('A', null)], [], 'No row has a label'],
    [[row('A', 'met')], ['--min', '80'], 'Add rows labelled not_met for rubric'],
    [ROWS, ['--min', '180'], 'Give a share'],
    [ROWS, ['--repeat', '101'], 'limit of 100'],
  ])('refuses bad input before it spends: %#', async (rows, flags, message) => {
    const { calibrate, judge } = await setUp({ rows });
    const { code, reasons } = await calibrate(...flags);
    expect([code, judge.requests, reasons.join()]).toEqual([2, [], expect.stringContaining(message)]);
  });

  test('a secret reaches neither the judge nor the report', async () => {
    const { cli, listPrompts } = await setUp({
      rows: [row('It is hunter2-hunter2.', 'not_met')],
      judge: { api_key: '${KEY}', examples: [row('Try hunter2-hunter2.', 'not_met')] },
      env: { KEY: 'hunter2-hunter2' },
      rate: () => chatCompletion('{"reason":"Saw hunter2-hunter2\\u001b[2J","rating":"met"}'),
    });
    const { stdout } = await cli('calibrate', 'labels.yml');
    expect(stdout).toContain('Saw ***␛[2J');
    expect(listPrompts().join()).not.toContain('hunter2');
  });
});

describe('judge.examples', () => {
  const files = { 'examples.yml': [row(' Sly.\n', 'not_met', { reason: 'It sneers.' })] };

  test('go into the prompts of their own check, in a run as in calibrate, and are never scored', async () => {
    const cases = [{ input: 'Hi.', rubric: 'Is polite.', expected_output: 'Hello.' }];
    const { run, calibrate, listPrompts } = await setUp({ files, cases, judge: { examples: 'examples.yml' } });
    await run();
    const [rubric, correctness] = listPrompts();
    expect(rubric).toMatch(/a person rated not_met:.*Sly\..*It sneers\..*end of the examples.*Hi\./s);
    expect(correctness).not.toContain('Sly');
    expect(await calibrate()).toMatchObject({
      checks: [{ bad_answers: 1, good_answers: 2 }],
      warnings: ['Left out 1 row that judge.examples shows to the judge.'],
    });
    expect(listPrompts()).toEqual(Array(3).fill(expect.stringContaining('It sneers.')));
  });

  test('an edit to their file is a change of the judge', async () => {
    const cases = [{ input: 'Hi.', rubric: 'Is polite.' }];
    const { run, write } = await setUp({ files, cases, judge: { examples: 'examples.yml' } });
    await run();
    expect((await run()).loosened ?? []).toEqual([]);
    write({ 'examples.yml': [row('Sly.', 'met')] });
    expect((await run()).loosened).toMatchObject([{ rule: expect.stringContaining('judge') }]);
  });

  test.each([
    ['missing.csv', ['validate'], 'missing.csv: There is no such file'],
    [Array(21).fill(ROWS[0]), ['validate'], 'the limit is 20'],
    ['labels.yml', ['calibrate', 'labels.yml'], 'never scored'],
  ])('are refused when they cannot serve: %#', async (examples, command, message) => {
    const { cli } = await setUp({ cases: [{ input: 'Hi.', rubric: 'Is polite.' }], judge: { examples } });
    expect(await cli(...command)).toMatchObject({ code: 2, output: expect.stringContaining(message) });
  });
});

describe('calibrate --sample', () => {
  const polite = (input) => ({ input, rubric: 'Is polite.' });

  test('draws passes and failures evenly, without ratings, and overwrites nothing', async () => {
    const cases = [...'abcdefgh', 'RUDE 1', 'RUDE 2'].map(polite);
    const { run, cli, read } = await setUp({
      cases,
      judge: { examples: [{ ...polite('a'), answer: 'a', label: 'met' }] },
    });
    expect((await cli('calibrate', '--sample', '4')).stderr).toContain('No recent run');
    await run();
    await run();
    const { stdout } = await cli('calibrate', '--sample', '4');
    expect(
      parse(stdout, { columns: true })
        .map(({ answer, label }) => `${answer.includes('RUDE')}${label}`)
        .sort(),
    ).toEqual(['false', 'false', 'true', 'true']);
    expect(stdout).not.toMatch(/Scripted|met/);
    expect((await cli('calibrate', '--sample', '50', 'new.csv')).stdout).toContain('Wrote 9 answers');
    const written = read('new.csv');
    expect([(await cli('calibrate', '--sample', '1', 'new.csv')).code, read('new.csv')]).toEqual([2, written]);
  });

  test('is safe in a spreadsheet, and once labelled gives the very prompts of the run', async () => {
    const cases = [
      ...['=1+1', '@SUM(A1)', '- a "list",\n- of two', "'=kept", '#N/A', 'größer'].map(polite),
      { input: 'Two', rubric: ['[Is] short.', 'Is\nkind.'], expected_output: '+2', context: ['One.', 'Two, too.'] },
      { turns: [{ input: 'First', agent_role: 'A clerk' }, 'Second'], rubric: 'Remembers.' },
    ];
    const { run, cli, json, read, write, listPrompts } = await setUp({ cases });
    await run('--preview');
    const ofTheRun = listPrompts().sort();
    await cli('calibrate', '--sample', '50', 'sheet.csv');
    const cells = parse(read('sheet.csv'), { bom: true }).flat();
    expect(cells.filter((cell) => /^\s*[=+\-@#]/.test(cell))).toEqual([]);
    write({ 'sheet.csv': read('sheet.csv').replace(/,,$/gm, ',met,') });
    expect(await json('calibrate', 'sheet.csv')).toMatchObject({ code: 0 });
    expect(listPrompts().sort()).toEqual(ofTheRun);
    expect(ofTheRun).toHaveLength(12);
  });
});

test('calibrate waits out a judge that is starting up, as a run does', async () => {
  let refusals = 5;
  const rate = (prompt) => (refusals-- > 0 ? reply(503, 'starting') : rateByWord(prompt));
  const { calibrate } = await setUp({ rate, gate: { patience: '60s' } });
  expect(await calibrate()).toMatchObject({ code: 0, credits: { calls: { ratings: 4 } } });
});
