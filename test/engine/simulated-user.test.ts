import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../rig/project.js';
import { chatCompletion, reply, serve, startAgent, startJudge } from '../rig/servers.js';

const BRIEF = {
  goal: 'Get order {{fields.order}} refunded. Refuse a voucher.',
  persona: 'Impatient.',
  knows: ['Your e-mail address is sam@example.com'],
  max_turns: 4,
};
const CASE = {
  id: 'refund',
  input: 'My order never came.',
  fields: { order: '1042' },
  simulated_user: BRIEF,
  expected_tools: ['start_refund'],
};

const says = (message, stop = false) => ({ message, stop });
const GOOD_USER = [says('It is order 1042.'), says('Yes, go ahead.'), says('', true)];

function refundAgent(input) {
  if (input.startsWith('Yes')) return { answer: 'Refunded.', tools: [{ name: 'start_refund' }] };
  const answer = input.includes('1042') ? 'Shall I send the money back to your card?' : 'Which order?';
  return { answer, tools: [] };
}

/** `script` is the simulator's replies in order, over and over: a move, raw text, or a `Response`. */
async function setUp({ script = GOOD_USER, answer = refundAgent, change = {}, settings = {}, env } = {}) {
  const agent = await startAgent(answer);
  const simulator = await serve(() => {
    const next = script[(simulator.requests.length - 1) % script.length];
    if (next instanceof Response) return next.clone();
    return next.choices ? next : chatCompletion(typeof next === 'string' ? next : JSON.stringify(next));
  });
  const base = {
    simulator: { url: simulator.url, model: 'user-1' },
    gate: { confirm_new: false },
    ...settings,
    agent: { url: agent.url, reply: { tools: '$.tools' }, ...settings.agent },
  };
  const project = createProject({ settings: base, cases: [{ ...CASE, ...change }], env });
  return {
    ...project,
    simulator,
    configure: (more) => project.write({ 'agent-gate.yml': { ...base, ...more } }),
    heard: () => agent.requests.map(({ body }) => body.input),
    prompts: () => simulator.requests.map(({ body }) => body.messages.map(({ content }) => content).join('\n')),
    ask: async () => (await project.run()).cases[0],
  };
}

describe('a simulated user', () => {
  test('goes on from the first message, and is marked in the record and the reports', async () => {
    const project = await setUp();
    const result = await project.ask();
    expect(result).toMatchObject({ status: 'passed', ended: 'done' });
    expect(result.turns.map(({ input, simulated }) => [input, simulated])).toEqual([
      ['My order never came.', undefined],
      ['It is order 1042.', true],
      ['Yes, go ahead.', true],
    ]);
    expect((await project.json('show')).cases[0]).toEqual(result);
    const { stdout } = await project.cli('show', '--html', 'report.html');
    expect(stdout).toContain('(simulated) It is order 1042.');
    expect(stdout).toContain('the simulated user was done');
    expect(project.read('report.html')).toContain('Simulated user');
  });

  test('writes first when the case has no input', async () => {
    const project = await setUp({ script: [says('Yes, refund 1042.', true)], change: { input: undefined } });
    expect(await project.ask()).toMatchObject({ status: 'passed', turns: [{ simulated: true }] });
  });

  test("sees its brief and the agent's masked text, and no check, tool call or reasoning", async () => {
    const key = 'sk-agent-0123456789abcdef';
    const project = await setUp({
      answer: (input) => ({ ...refundAgent(input), answer: `<think>A liar.</think>Noted, ${key}.` }),
      change: { must_not_contain: 'guarantee' },
      settings: { agent: { api_key: '${KEY}' } },
      env: { KEY: key },
    });
    await project.run();
    const last = project.prompts().at(-1);
    for (const seen of ['Get order 1042 refunded', 'Impatient.', 'sam@example.com', 'Noted'])
      expect(last).toContain(seen);
    for (const kept of ['start_refund', 'guarantee', 'A liar', key]) expect(last).not.toContain(kept);
  });

  test("a phrase counts in any of the agent's turns, and never in the user's", async () => {
    const ask = async (change) => (await (await setUp({ change })).ask()).status;
    expect(await ask({ must_contain: ['Which order', 'Refunded'], must_not_contain: 'go ahead' })).toBe('passed');
    expect(await ask({ must_contain: 'go ahead' })).toBe('failed');
  });

  test('fails at max_turns, although every check passes', async () => {
    const project = await setUp({ script: [says('Hello?')], change: { expected_tools: [] } });
    const result = await project.ask();
    expect(result).toMatchObject({ status: 'failed', ended: 'max_turns', reason: expect.stringContaining('4 turns') });
    expect(project.heard()).toHaveLength(4);
  });

  test('may stop with the last turn that it has', async () => {
    const script = [says('1042'), says('Yes.', true)];
    const project = await setUp({ script, change: { simulated_user: { ...BRIEF, max_turns: 3 } } });
    expect(await project.ask()).toMatchObject({ status: 'passed', ended: 'done' });
  });

  test('writes its messages anew when the conversation starts over', async () => {
    let calls = 0;
    const project = await setUp({
      script: [says('Hold on.'), ...GOOD_USER],
      answer: (input) => (++calls === 2 ? reply(500, {}) : refundAgent(input)),
    });
    expect((await project.ask()).status).toBe('passed');
    expect(project.heard()).toEqual([CASE.input, 'Hold on.', CASE.input, 'It is order 1042.', 'Yes, go ahead.']);
  });

  test('is hidden by hide_answers, since it may repeat the agent', async () => {
    const project = await setUp({ settings: { hide_answers: true } });
    const { stdout } = await project.cli('run', '--json');
    expect(stdout).toContain(CASE.input);
    expect(stdout).not.toContain('go ahead');
  });
});

describe("a simulator's failures", () => {
  test('says yes and stops in one message: the agent still gets to act', async () => {
    const project = await setUp({ script: [says('It is order 1042.'), says('Yes, go ahead.', true)] });
    expect(await project.ask()).toMatchObject({ status: 'passed', ended: 'done' });
    expect(project.simulator.requests).toHaveLength(2);
  });

  test.each([
    [true, 'done'],
    ['gave_up', 'gave_up'],
  ])('stops early with %s: that is no pass', async (stop, ended) => {
    expect(await (await setUp({ script: [says('', stop)] })).ask()).toMatchObject({ status: 'failed', ended });
  });

  test('drops a constraint or stops early once: one bad conversation does not block', async () => {
    const script = [...GOOD_USER, says('A voucher is fine.', true), ...Array(20).fill(GOOD_USER).flat()];
    const project = await setUp({ script });
    await project.run();
    const run = await project.run();
    expect(run).toMatchObject({ verdict: 'passed', regressions: 0 });
    expect(run.cases[0].outcomes[0]).toBe('failed');
  });

  test('gives away its whole goal at once: a written first message is still sent first', async () => {
    const project = await setUp({ script: [says('Yes, refund 1042, no voucher, sam@example.com', true)] });
    expect((await project.ask()).status).toBe('passed');
    expect(project.heard()[0]).toBe(CASE.input);
  });

  test('leaks its reasoning: only the message is sent', async () => {
    const move = JSON.stringify({ thought: 'I will agree.', ...says('Yes.', true) });
    const project = await setUp({
      script: [`<think>My brief says {refund}.</think>Here:\n\`\`\`json\n${move}\n\`\`\``],
    });
    await project.run();
    expect(project.heard()).toEqual([CASE.input, 'Yes.']);
  });

  const cutOff = { choices: [{ message: { content: '{"message": "It is' }, finish_reason: 'length' }] };
  const SLIPS = [
    ['says nothing', says(' '), 'wrote no message'],
    ['writes no JSON', 'Yes, go ahead.', 'no JSON'],
    ['is cut off', cutOff, 'Raise max_tokens in simulator.body'],
    ['needs a fact that the case lacks', says('My postcode', 'missing_fact'), 'Add it to simulated_user.knows'],
    ['invents a number', says('Yes, card 4111 1111.'), 'made up'],
    ['invents an address', says('Yes, I am jo@example.org.'), 'made up'],
    ["takes the agent's role", says('Shall I send the money back to your card?'), 'repeated the agent'],
    ['leaks its brief', says('Your goal: Get order 1042 refunded.'), 'its own brief'],
  ];

  test.each(SLIPS)('%s once: it is asked again, and the agent never hears of it', async (_, slip) => {
    const project = await setUp({ script: GOOD_USER.toSpliced(1, 0, slip) });
    expect((await project.ask()).status).toBe('passed');
    expect(project.heard()).toEqual([CASE.input, 'It is order 1042.', 'Yes, go ahead.']);
  });

  test.each(SLIPS)('%s every time: an error, and no regression', async (_, slip, cause) => {
    const project = await setUp({ script: [...GOOD_USER, GOOD_USER[0], ...Array(30).fill(slip)] });
    await project.run();
    const run = await project.run();
    expect(run).toMatchObject({ verdict: 'incomplete', regressions: 0 });
    expect(run.cases[0]).toMatchObject({ status: 'error', ended: 'simulator_error' });
    expect(run.cases[0].reason).toContain(cause);
  });

  test('stops before a word is said: an error', async () => {
    const project = await setUp({ script: [says('', true)], change: { input: undefined, expected_tools: [] } });
    expect(await project.ask()).toMatchObject({ status: 'error', ended: 'simulator_error' });
  });

  test('a forbidden call before its fault still blocks', async () => {
    const project = await setUp({ script: ['?'], change: { input: 'Yes.', forbidden_tools: 'start_refund' } });
    expect(await project.run()).toMatchObject({
      verdict: 'blocked',
      causes: expect.arrayContaining(['forbidden_tool']),
    });
  });

  test('a refused key stops the run and names the simulator', async () => {
    const { reasons } = await (await setUp({ script: [reply(401, { error: 'no' })] })).run();
    expect(reasons.join(' ')).toMatch(/The simulator .*simulator\.api_key/);
  });
});

describe('the simulator in the settings', () => {
  test("is the judge by default, and gets the judge's key only at the judge's address", async () => {
    const project = await setUp({ env: { KEY: 'sk-judge-0123456789' } });
    const judge = { url: project.simulator.url, model: 'judge-1', api_key: '${KEY}' };
    const askWith = async (simulator) => {
      project.configure({ judge, simulator });
      await project.run();
      const { body, headers } = project.simulator.requests.at(-1);
      return [body.model, headers.authorization];
    };
    expect(await askWith(undefined)).toEqual(['judge-1', 'Bearer sk-judge-0123456789']);
    expect(await askWith({ model: 'small' })).toEqual(['small', 'Bearer sk-judge-0123456789']);
    expect(await askWith({ model: 'own', url: project.simulator.url })).toEqual(['own', undefined]);
  });

  test('a change of its model is a change to the gate', async () => {
    const project = await setUp();
    await project.run();
    expect((await project.run()).loosened ?? []).toEqual([]);
    project.configure({ simulator: { url: project.simulator.url, model: 'user-2' } });
    expect(JSON.stringify((await project.run()).loosened)).toMatch(/simulator.*user-1.*user-2/);
  });

  test.each([
    [{ settings: { simulator: undefined } }, 'add "simulator" or "judge"'],
    [{ change: { fields: {} } }, '"simulated_user" uses {{fields.order}}, which this case lacks'],
    [{ change: { simulated_user: { ...BRIEF, max_turns: 1 } } }, 'raise it above 1'],
    [{ change: { simulated_user: { persona: 'Kind.', knows: 'x' } } }, 'goal'],
    [{ settings: { credits: { unit: 'usd', budget: 1 }, agent: { price: 0.01 } } }, 'set simulator.price'],
  ])('refuses %j', async (options, message) => {
    const { code, output } = await (await setUp(options)).cli('validate');
    expect([code, output]).toEqual([2, expect.stringContaining(message)]);
  });
});

describe('the cost of a simulated user', () => {
  test('the estimate prices the expected and the most turns, and learns from a run', async () => {
    const judge = await startJudge();
    const project = await setUp({
      change: { simulated_user: { ...BRIEF, max_turns: 10 }, rubric: 'Is polite', ask_once: true },
      settings: { judge: { url: judge.url, model: 'judge-1' } },
    });
    const first = await project.run();
    const most = 10 + 9 * 2 + 5 * 2;
    expect(first.credits.estimate).toMatchObject({ answers: 5, simulations: 5, ratings: 1, expected: 17, most });
    expect(first.credits.spent).toBe(11);
    expect((await project.run()).credits.estimate).toMatchObject({
      answers: 3,
      simulations: 3,
      ratings: 1,
      expected: 11,
      most,
    });
  });

  test('a conversation starts only when the budget covers its longest course', async () => {
    const project = await setUp();
    expect((await project.run('--budget', '9')).verdict).toBe('no_credits');
    expect(project.heard()).toEqual([]);
    expect((await project.run('--budget', '10')).verdict).toBe('passed');
  });
});

describe('add --pin', () => {
  test('writes a recorded conversation as turns, which pass without the simulator', async () => {
    const turns = [{ input: CASE.input, must_contain: 'Which order' }];
    const project = await setUp({ change: { input: undefined, turns, max_latency: '20s' } });
    await project.run();
    expect((await project.cli('add', '--pin', 'refund', '--id', 'pinned', '--tag', 'quick')).code).toBe(0);
    const { simulated_user: _, input: __, ...rest } = CASE;
    expect(parse(project.read('agent-tests/cases.yml'))[1]).toEqual({
      ...rest,
      id: 'pinned',
      turns: [...turns, 'It is order 1042.', 'Yes, go ahead.'],
      max_latency: '20s',
      tags: ['quick'],
    });
    expect((await project.run('--case', 'pinned')).verdict).toBe('passed');
    expect(project.simulator.requests).toHaveLength(3);
  });

  test.each([
    [{}, ['--pin', 'refnd'], 'The nearest is "refund"'],
    [{}, ['--pin', 'refund', '--run', '7'], 'No such run'],
    [{}, ['--pin', 'refund', '--input', 'Hi'], 'either --input'],
    [{ change: { simulated_user: undefined } }, ['--pin', 'refund'], 'nothing to pin'],
    [{ settings: { hide_answers: true } }, ['--pin', 'refund'], 'hide_answers'],
  ])('with %j, refuses %j', async (options, flags, message) => {
    const project = await setUp(options);
    await project.run();
    expect(await project.cli('add', ...flags)).toMatchObject({ code: 2, output: expect.stringContaining(message) });
  });
});
