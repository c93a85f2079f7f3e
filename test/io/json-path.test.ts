import fc from 'fast-check';
import { query } from 'jsonpath-rfc9535';
import { expect, test } from 'vitest';
import { valuesAt } from '../../src/io/http/json-path.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

test('a path of plain names finds what the library finds', () => {
  const name = fc.constantFrom('a', 'b', 'length', 'constructor');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 'text'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(name, tie('value')),
    ),
  }));
  const property = fc.property(value, fc.array(name, { maxLength: 3 }), (data, names) => {
    const path = ['$', ...names].join('.');
    expect(valuesAt(data, path)).toEqual(query(data, path));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a runaway pattern in a path is stopped', async () => {
  const agent = await startAgent(() => ({ items: [{ text: `${'a'.repeat(60)}!` }] }));
  const settings = { agent: { url: agent.url, reply: { answer: '$.items[?match(@.text, "(a+)+")].text' } } };
  const { code, output } = await createProject({
    settings,
    cases: [{ input: 'Hi', must_contain: 'a', ask_once: true }],
  }).cli('run');
  expect([code > 1, output]).toEqual([true, expect.stringMatching(/pattern|too long/)]);
});
