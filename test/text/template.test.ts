import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillTemplate, placeholdersIn } from '../../src/text/template.js';

const values = {
  input: 'Hi',
  messages: [{ role: 'user' }],
  fields: { a: { b: 0 }, 'c.d': 'dotted', none: null, خطة: 'x' },
};

test.each([
  ['Say {{ input }}, {{input}}', 'Say Hi, Hi'],
  ['{{messages}}', [{ role: 'user' }]],
  ['So far: {{messages}}', 'So far: [{"role":"user"}]'],
  ['{{fields.a.b}}', 0],
  ['{{fields.c.d}}', 'dotted'],
  ['{{fields.none}}', null],
  ['{{fields.خطة}}', 'x'],
  ['{"q":{{input}}}', '{"q":Hi}'],
  ['{{fields.constructor}} {{__proto__}} {{input.length}}', '{{fields.constructor}} {{__proto__}} {{input.length}}'],
  [{ list: ['{{input}}', 1, true, null] }, { list: ['Hi', 1, true, null] }],
])('%j is filled as %j', (template, filled) => {
  expect(fillTemplate(template, values)).toEqual(filled);
});

test('a key named __proto__ stays a key', () => {
  expect(JSON.stringify(fillTemplate(JSON.parse('{"__proto__":"{{input}}"}'), values))).toBe('{"__proto__":"Hi"}');
});

test('placeholders are listed once each, from any depth', () => {
  expect(placeholdersIn({ a: ['{{ input }} {{fields.plan}}'], b: { c: '{{input}}' }, d: 1 })).toEqual([
    'input',
    'fields.plan',
  ]);
});

test('what is filled in arrives unchanged', () => {
  const awkward = fc.string({
    unit: fc.constantFrom('{{input}}', '{{version}}', '${KEY}', '$&', "$'", '"', '\\', '\n'),
  });
  fc.assert(
    fc.property(awkward, (input) => {
      const filled = fillTemplate(['{{input}}', '<{{input}}> {{version}}'], { input, version: 'v1' });
      expect(filled).toEqual([input, `<${input}> v1`]);
    }),
    { seed: 7 },
  );
});
