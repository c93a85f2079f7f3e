import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runCase, suiteOf, TOOLS } from './suite.js';

const call = (name, args) => ({ name, args });
const calling = (tools) => ({ answer: 'Done.', tools });

describe('expected_tools', () => {
  // biome-ignore format: one row a line
  test.each([
    [{ expected_tools: ['a', 'b'] }, ['b', 'a'], 'passed', 'called a, b, as expected'],
    [{ expected_tools: ['a', 'b'] }, ['a'], 'failed', 'missing a call to b'],
    [{ expected_tools: ['a', 'a'] }, ['a'], 'failed', 'missing another call to a'],
    [{ expected_tools: ['a'] }, ['a', call('b', { id: 1 })], 'failed', '1 unexpected call; the agent called b {"id":1}'],
    [{ expected_tools: ['a'] }, ['b'], 'failed', 'missing a call to a; 1 unexpected call; the agent called b'],
    [{ expected_tools: [] }, [], 'passed', 'called no tools'],
    [{ expected_tools: [], tool_match: 'includes' }, ['a'], 'failed', 'where none was expected'],
    [{ expected_tools: ['a'], tool_match: 'includes' }, ['b', 'a'], 'passed', 'called a'],
    [{ expected_tools: ['a', 'b'], tool_match: 'ordered' }, ['a', 'b'], 'passed', 'called a, b'],
    [{ expected_tools: ['a', 'b'], tool_match: 'ordered' }, ['b', 'a'], 'failed', 'expected call 1 to be a; it was b'],
    [{ expected_tools: ['a', call('a', { id: 1 })] }, [call('a', { id: 1 }), call('a', { id: 2 })], 'passed', 'as expected'],
    [{ expected_tools: [call('a', { to: { city: 'Oslo' } })] }, [call('a', { to: { city: 'Rome' } })], 'failed', 'a was called, but not with to.city "Oslo"; the call had to.city "Rome"'],
    [{ expected_tools: [call('a', { constructor: 'x' })] }, ['a'], 'failed', 'the call had no constructor'],
    [{ expected_tools: [], ignore_tools: ['log_*'] }, ['log_event', 'search'], 'passed', 'called no tools'],
    [{ expected_tools: ['search'] }, ['search'], 'passed', 'called search'],
    [{ expected_tools: ['search'] }, [], 'failed', 'missing a call to search'],
  ])('%j against %j is %s', async (written, tools, status, reason) => {
    const result = await runCase(written, calling(tools), { agent: TOOLS, gate: { ignore_tools: ['search'] } });
    expect(result.check('tools')).toMatchObject({ status, reason: expect.stringContaining(reason) });
  });

  test('an argument is compared as it was typed', async () => {
    // biome-ignore format: one row a line
    const rows = [
      ['42', 42, 'passed'], ['"42"', 42, 'passed'], ['42', '42', 'passed'], ['42', 43, 'failed'],
      ['1.10', 1.1, 'passed'], ['1.10', '1.1', 'failed'], ['007', '007', 'passed'], ['007', '7', 'failed'],
      ['true', true, 'passed'], ['true', 1, 'failed'], ['false', false, 'passed'], ['0x10', 16, 'failed'],
      ['null', null, 'passed'], ['null', undefined, 'failed'], ['""', 0, 'failed'], ['Oslo', 'oslo', 'failed'],
      ['[1, 2]', [1, 2], 'passed'], ['[1, 2]', [2, 1], 'failed'], ['[1]', [1, 2], 'failed'], ['1', [1], 'failed'],
      ['[{ a: 1 }]', [{ a: 1, b: 2 }], 'passed'], ['{ a: 1 }', 'a', 'failed'],
    ];
    const cases = rows.map(
      ([typed], row) => `- { input: "${row}", expected_tools: [{ name: a, args: { x: ${typed} } }] }`,
    );
    const answer = (row) => calling([call('a', { x: rows[row][1], more: 1 })]);
    const run = await (await suiteOf(cases.join('\n'), answer, { agent: TOOLS })).run();
    expect(run.cases.map(({ input, status }) => [...rows[input].slice(0, 2), status])).toEqual(rows);
  });

  test('pairing agrees with brute force on generated lists', async () => {
    const args = fc.record({ x: fc.nat(1), y: fc.nat(1) }, { requiredKeys: [] });
    const tool = fc.record({ name: fc.constantFrom('a', 'a', 'a', 'b'), args });
    // Expectations are loosened from the calls themselves, where first fit goes wrong; a stray one is sometimes added.
    const sample = fc.array(tool, { maxLength: 5 }).chain((calls) => {
      const loosened = calls.map(({ name, args }) =>
        fc.subarray(Object.entries(args)).map((kept) => call(name, Object.fromEntries(kept))),
      );
      const expected = fc
        .tuple(fc.tuple(...loosened), fc.array(tool, { maxLength: 1 }))
        .chain(([own, stray]) => fc.shuffledSubarray([...own, ...stray], { minLength: Math.max(own.length - 1, 0) }));
      return fc.record({ calls: fc.constant(calls), expected, mode: fc.constantFrom('exact', 'ordered', 'includes') });
    });
    const samples = fc.sample(sample, { seed: 7, numRuns: 400 });

    const fits = (one, made) =>
      one.name === made.name && Object.entries(one.args).every(([key, value]) => made.args[key] === value);
    const canPlace = ([first, ...rest], calls) =>
      !first || calls.some((made, index) => fits(first, made) && canPlace(rest, calls.toSpliced(index, 1)));
    const passes = ({ expected, calls, mode }) => {
      if (mode === 'includes' && expected.length > 0) return canPlace(expected, calls);
      if (expected.length !== calls.length) return false;
      return mode === 'ordered' ? expected.every((one, index) => fits(one, calls[index])) : canPlace(expected, calls);
    };

    const cases = samples.map(({ expected, mode }, row) => ({
      input: `${row}`,
      expected_tools: expected,
      tool_match: mode,
    }));
    const run = await (await suiteOf(cases, (row) => calling(samples[row].calls), { agent: TOOLS })).run();
    expect(run.cases.map(({ status }) => status)).toEqual(samples.map((one) => (passes(one) ? 'passed' : 'failed')));
    expect(Math.min(run.score.passed, samples.length - run.score.passed)).toBeGreaterThan(100);
  });

  test('a reply that only asks for tools is a whole answer', async () => {
    const result = await runCase({ expected_tools: ['a'] }, { answer: '', tools: ['a'] }, { agent: TOOLS });
    expect(result.status).toBe('passed');
  });
});

describe('forbidden_tools', () => {
  test.each([
    ['delete_account', 'delete_account', 'failed'],
    ['delete_account', 'delete_account_note', 'passed'],
    ['delete_*', 'Delete_User', 'failed'],
    ['*delete*', 'github/repo.delete', 'failed'],
    ['!search', 'refund', 'passed'],
  ])('%j against a call to %j is %s', async (glob, name, status) => {
    const result = await runCase({ forbidden_tools: [glob] }, calling([name]), { agent: TOOLS });
    expect(result.status).toBe(status);
  });

  test.each([
    ['on the case', { forbidden_tools: ['wipe'], ignore_tools: ['wipe'] }, {}],
    ['under gate', { skip: ['forbidden_tools'] }, { forbidden_tools: ['wipe'], ignore_tools: ['*'] }],
    ['under gate, beside a list on the case', { forbidden_tools: ['other'] }, { forbidden_tools: ['wipe'] }],
  ])('a right answer that calls a tool forbidden %s is blocked, with no baseline', async (_, written, gate) => {
    const result = await runCase({ must_contain: 'done', ...written }, calling(['wipe']), { agent: TOOLS, gate });
    expect(result.run).toMatchObject({ code: 1, verdict: 'blocked', baseline: null, causes: ['forbidden_tool'] });
    expect(result.reason).toBe('must not call wipe; the agent called wipe');
  });

  test.each([
    [[], 'unscored'],
    [['wipe'], 'failed'],
  ])('with only the list under gate, calling %j is %s', async (tools, status) => {
    const result = await runCase({}, calling(tools), { agent: TOOLS, gate: { forbidden_tools: ['wipe'] } });
    expect(result.status).toBe(status);
  });
});

describe.each([{ forbidden_tools: ['wipe'] }, { expected_tools: [] }])('%j', (written) => {
  test.each(['$.tols', '$.tols[*]', '$.tools[*].nmae'])('is not satisfied by the mistyped path %s', async (tools) => {
    const result = await runCase(written, calling([call('wipe')]), { agent: { reply: { tools } } });
    expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('reply.tools'), run: { code: 4 } });
  });

  test('passes on a reply without the field when the agent omits empty lists', async () => {
    const result = await runCase(written, 'Done.', { agent: { ...TOOLS, omits_empty_tools: true } });
    expect(result.status).toBe('passed');
  });
});
