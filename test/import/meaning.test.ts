import { expect, test } from 'vitest';
import { imported } from './importing.js';

const importFile = (name, content) => imported(name, { files: { [name]: content }, flags: ['--code', 'checks.mjs'] });
const CONTAINS = [{ type: 'contains', value: 'yes' }];

test.each(["output[0].function.name === 'refund'", 'true'])('the script %s is left out with a note', async (value) => {
  const { cases, notes } = await importFile('p.yaml', [
    { vars: { q: 'Q' }, assert: [...CONTAINS, { type: 'javascript', value }] },
  ]);
  expect(cases[0].passes_if).toBeUndefined();
  expect(notes).toContain('dropped javascript');
});

test("promptfoo's simulated user is named", async () => {
  const test = { vars: { instructions: 'Ask for a refund' }, provider: 'promptfoo:simulated-user', assert: CONTAINS };
  const { cases, notes } = await importFile('p.yaml', { tests: [test] });
  expect(JSON.stringify(cases) + notes).toMatch(/simulated/);
});

test('a variable that holds turns becomes a conversation', async () => {
  const messages = ['One', 'Two', 'Three'].map((content, index) => ({
    role: index % 2 ? 'assistant' : 'user',
    content,
  }));
  const { cases } = await importFile('p.yaml', [{ vars: { messages }, assert: CONTAINS }]);
  expect(JSON.stringify(cases)).not.toContain('\\"role');
  expect(JSON.stringify(cases)).toMatch(/"One"/);
});

test('a nested list of phrases is carried over', async () => {
  const { cases } = await importFile('d.yaml', [{ input: 'Q', expect: { reply: { contains: ['a', 'b'] } } }]);
  expect(cases).toMatchObject([{ must_contain: ['a', 'b'] }]);
});
