import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runCase, suiteOf, TOOLS } from './suite.js';

const outcomes = ({ checks }) => checks.map(({ name, status }) => `${name} ${status}`);

describe("the team's own checks", () => {
  const tools = [{ name: 'look_up', args: { plan: 'Gold' } }];
  // biome-ignore format: one row a line
  test.each([
    [{ must_contain: '{{fields.plan}} plan' }, { fields: { plan: 'gold' } }, ['ours passed']],
    [{ must_contain: '{{fields.plan}} plan' }, { fields: { plan: 'silver' } }, ['ours failed']],
    [{ must_contain: '{{fields.plan}}' }, {}, []],
    [{ must_contain: '{{fields.constructor}}' }, {}, []],
    [{ must_contain: '{{fields.words}}' }, { fields: { words: ['plan', 'gold'] } }, ['ours passed']],
    [{ must_contain: '{{fields.words}}' }, { fields: { words: ['gold', 'tin'] } }, ['ours failed']],
    [{ must_contain: [['{{fields.words}}']] }, { fields: { words: ['tin', 'gold'] } }, ['ours passed']],
    [{ must_contain: '{{fields.plan}}' }, { fields: { plan: '{{input}}' }, input: 'gold' }, ['ours failed']],
    [{ must_not_contain: '{{input}}' }, { input: 'gold plan' }, ['ours failed']],
    [{ must_contain: '{{expected_output}}' }, { expected_output: 'gold', skip: ['correctness'] }, ['ours passed']],
    [{ must_contain: '{{context}}' }, { context: ['gold', 'tin'], skip: ['retrieval', 'faithfulness'] }, ['ours failed']],
    [{ must_contain: 'gold', must_not_contain: 'plan' }, {}, ['ours passed', 'ours failed']],
    [{ must_contain: 'tin' }, { skip: ['ours'] }, []],
    [{ expected_tools: [{ name: 'look_up', args: { plan: '{{fields.plan}}' } }] }, { fields: { plan: 'Gold' } }, ['ours passed']],
  ])('%j on %j gives %j', async (check, written, expected) => {
    const options = { agent: TOOLS, checks: [{ name: 'ours', ...check }] };
    expect(outcomes(await runCase(written, { answer: 'You are on the Gold plan.', tools }, options))).toEqual(expected);
  });

  test('a list inside a rubric is one rating', async () => {
    const options = { rate: 'met', checks: [{ name: 'ours', rubric: 'Covers: {{fields.topics}}' }] };
    const { prompts } = await runCase({ fields: { topics: ['price', 'term'] } }, 'Yes', options);
    expect(prompts).toEqual([expect.stringContaining('Covers: price\nterm')]);
  });

  test('validate names the fields that would add a check', async () => {
    const checks = [{ name: 'ours', must_contain: '{{fields.plan}}' }];
    const { stdout } = await (await suiteOf([{ input: 'Hi', must_contain: 'a' }], 'a', { checks })).cli('validate');
    expect(stdout).toContain('fields.plan');
    expect(stdout).toContain('expected_output');
    expect(stdout).toContain('The check "ours" runs on no case');
  });
});

test("a case's own checks fill in its fields and leave other braces as text", async () => {
  const written = { fields: { plan: 'gold' }, must_contain: '{{fields.plan}}', must_not_contain: '{{input}}' };
  expect(outcomes(await runCase(written, 'Gold. How long?'))).toEqual([
    'must_contain passed',
    'must_not_contain passed',
  ]);
  expect(outcomes(await runCase(written, 'Dear {{input}}'))).toEqual([
    'must_contain failed',
    'must_not_contain failed',
  ]);
});

describe('before anything is spent', () => {
  const ours = (check) => ({ checks: [{ name: 'ours', ...check }] });
  // biome-ignore format: one row a line
  test.each([
    [{ rubric: 'Is kind' }, {}, /cases\.yml:3: .*needs a judge/],
    [{ turns: [{ input: 'Hi', rubric: 'Is kind' }], input: undefined }, {}, /cases\.yml:3: .*needs a judge/],
    [{ expected_tools: [] }, {}, /cases\.yml:3: .*agent\.reply\.tools/],
    [{ forbidden_tools: ['a'] }, {}, /cases\.yml:3: .*agent\.reply\.tools/],
    [{}, { gate: { forbidden_tools: ['a'] } }, /agent-gate\.yml:4: .*agent\.reply\.tools/],
    [{ max_cost: 1 }, {}, /cases\.yml:3: .*agent\.reply\.cost/],
    [{ skip: ['rubrik'] }, {}, /cases\.yml:3: .*did you mean "rubric"/],
    [{ skip: ['expected_output'] }, {}, /cases\.yml:3: .*did you mean "correctness"/],
    [{ must_contain: '{{fields.plan}}' }, {}, /cases\.yml:3: .*\{\{fields\.plan\}\}, which this case lacks/],
    [{ must_contain: '{{fields.plan}}', fields: { plan: '\u064e' } }, {}, /cases\.yml:3: .*empty text/],
    [{ fields: { plan: '\u200b' } }, ours({ must_not_contain: '{{fields.plan}}' }), /cases\.yml:3: .*"ours".*empty text/],
    [{}, ours({ rubric: 'Is kind' }), /agent-gate\.yml:5: .*needs a judge/],
    [{}, ours({ must_contain: '{{plan}}' }), /agent-gate\.yml:5: .*\{\{plan\}\}/],
    [{}, { agent: { headers: { q: '{{inptu}}' } } }, /agent-gate\.yml:\d: .*\{\{inptu\}\}/],
    [{}, { agent: { headers: { user: '{{fields.user}}' } } }, /agent-gate\.yml:\d: .*which no case has/],
    [{ fields: { user: 'a' } }, { agent: { body: { q: '{{input}}', user: '{{fields.user}}' } } }, /cases\.yml:1: .*which this case lacks/],
  ])('%j with the settings %j is refused, once', async (written, settings, message) => {
    const suite = await suiteOf([{ input: 'One', must_contain: 'a' }, { input: 'Two', ...written }], 'a', settings);
    const { code, output } = await suite.cli('run');
    expect(output).toMatch(message);
    expect(output.match(/\.yml:\d+:/g)).toHaveLength(1);
    expect([code, suite.agent.requests]).toEqual([2, []]);
  });

  test('a missing judge is said once for many cases', async () => {
    const cases = Array.from({ length: 50 }, (_, index) => ({
      input: `Question ${index}`,
      rubric: ['Is kind', 'Is brief'],
    }));
    const { output } = await (await suiteOf(cases, 'a')).cli('validate');
    expect(output.match(/.*needs a judge/g)).toEqual([expect.stringContaining('in 49 more cases')]);
  });

  test('a skipped check needs nothing', async () => {
    const result = await runCase({ must_contain: 'a', rubric: 'Is kind', skip: ['rubric'] }, 'a');
    expect(outcomes(result)).toEqual(['must_contain passed']);
  });
});

describe('for generated suites, spend with no re-asks', () => {
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const expectations = {
    rubric: fc.subarray(['Is kind', 'Is brief'], { minLength: 1 }),
    expected_output: fc.constant('Two weeks'),
    context: fc.subarray(['Returns take two weeks', 'Postage is free'], { minLength: 1 }),
  };
  const turn = some(expectations).map((checks) => ({ input: 'How long?', ...checks }));
  const extras = some({
    ...expectations,
    agent_role: fc.constant('A clerk'),
    fields: fc.constant({ tone: 'warm' }),
    skip: fc.subarray(['rubric', 'retrieval', 'tone'], { minLength: 1 }),
  });
  const testCase = fc
    .tuple(fc.array(turn, { minLength: 1, maxLength: 3 }), extras, fc.boolean())
    .map(([turns, rest, isExact]) => ({
      turns,
      must_not_contain: 'never',
      ...rest,
      ...(isExact && rest.expected_output && { match: 'exact' }),
    }));
  const suites = fc.sample(fc.array(testCase, { minLength: 3, maxLength: 6 }), { seed: 7, numRuns: 6 });

  async function creditsFor(cases, index, answer) {
    const agent = index % 3 === 0 ? {} : { reply: { retrieved: '$.chunks' }, price: { per_call: 3 } };
    const checks = [{ name: 'tone', rubric: 'Sounds {{fields.tone}}' }];
    const suite = await suiteOf(cases, answer, {
      agent,
      checks,
      gate: { max_attempts: 1 },
      rate: index % 2 ? 'met' : 'not_met',
    });
    return (await suite.run('--preview')).credits;
  }

  test.each([...suites.entries()])('equals the estimate when every rating is needed (%i)', async (index, cases) => {
    const { spent, estimate } = await creditsFor(cases, index, { answer: 'A fortnight', chunks: ['Other'] });
    expect(estimate.ratings).toBeGreaterThan(0);
    expect(spent).toBe(estimate.expected);
  });

  test.each([...suites.entries()])('stays below it when text decides some checks (%i)', async (index, cases) => {
    const answer = index % 2 ? { answer: 'Two weeks', chunks: ['Postage is free'] } : { answer: '', chunks: [] };
    const { spent, estimate } = await creditsFor(cases, index, answer);
    expect(spent).toBeLessThan(estimate.expected);
  });
});
