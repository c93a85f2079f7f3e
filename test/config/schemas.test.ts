import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { editorSchemas } from '../../scripts/schemas.js';
import { useQuickGate } from '../rig/folder.js';
import { caseMessages, settingsOf } from './reading.js';

useQuickGate();

const schemas = JSON.parse(JSON.stringify(editorSchemas()));
const ajv = new Ajv({ strictTypes: false, allowMatchingProperties: true });
const accepts = { settings: ajv.compile(schemas.settings), cases: ajv.compile(schemas.cases) };
const fixture = (name) => readFileSync(`fixtures/input/${name}`, 'utf8');

test.each(['settings', 'cases'])('schemas/%s.schema.json is fresh (npm run schemas)', async (name) => {
  await expect(`${JSON.stringify(schemas[name], null, 2)}\n`).toMatchFileSnapshot(`../../schemas/${name}.schema.json`);
});

test('editors get descriptions, defaults and choices', () => {
  const { timeout, protocol } = schemas.settings.properties.agent.properties;
  expect(timeout).toMatchObject({ default: '60s', description: 'How long one reply may take.' });
  expect(protocol.anyOf[0].enum).toContain('langgraph');
  for (const key of Object.values(schemas.cases.definitions.case.properties)) expect(key.description).toMatch(/\w/);
});

describe('an editor and the program agree', () => {
  const agent = 'agent:\n  url: http://127.0.0.1:1\n';
  test.each([
    [true, fixture('agent-gate.yml')],
    [true, `${agent}  timeout: 1m30s\n  price: 2\n  stream: yes`],
    [true, `${agent}  protocol: \${PROTOCOL}\n  timeout: \${TIMEOUT}\nconcurrency: \${N:-4}\nhide_answers: \${HIDE}`],
    [true, `${agent}credits: { balance: 20 }\ngate: { min_score: 80 }`],
    [true, `${agent}credits: { balance: { provider: vercel, api_key: k } }`],
    [true, `${agent}gate:\nchecks:\nx-shared: 1\nMax cases: 3`],
    [true, 'Agent:\n  URL: http://127.0.0.1:1'],
    [false, 'concurrency: 2'],
    [false, 'agent: { name: a }'],
    [false, `${agent}  timeout: 60`],
    [false, `${agent}  protocol: smoke`],
    [false, `${agent}concurency: 2`],
    [false, `${agent}concurrency: 0`],
    [false, `${agent}judge: { api_key: k }`],
  ])('settings: %s for %j', (isValid, text) => {
    expect(settingsOf(text).problems.length === 0).toBe(isValid);
    expect(accepts.settings(parse(text))).toBe(isValid);
  });

  test.each([
    [true, fixture('cases.yml')],
    [true, fixture('cases.json')],
    [true, 'input: 7\nmust_contain: 14\nmax_latency: 2s\nexpected_tools: []'],
    [true, 'cases:\n  - Input: a\n    Must contain: b\n    mustNotContain: c'],
    [true, 'turns: [a, { input: b, must_contain: [[x, y], z], expected_tools: search }]'],
    [false, 'input: a\nmust_contian: b'],
    [false, 'input: a\nturns: [b]'],
    [false, 'must_contain: b'],
    [false, 'input: a\nmust_contain: []'],
    [false, 'input: a\nknown_failure: true'],
    [false, 'input: a\nactual_output: b'],
    [false, 'input: a\nexpected_tools: [{ args: {} }]'],
  ])('cases: %s for %j', async (isValid, text) => {
    expect((await caseMessages(text)).length === 0).toBe(isValid);
    expect(accepts.cases(parse(text))).toBe(isValid);
  });
});
