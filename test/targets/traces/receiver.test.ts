import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../../../src/targets/traces/receiver.js';
import { createSpan, encodeJson, encodeProtobuf, MODEL } from './spans.js';

const SPANS = [createSpan(MODEL)];
const PROTOBUF = { 'content-type': 'application/x-protobuf' };
const JSON_TYPE = { 'content-type': 'application/json; charset=utf-8' };
const GZIP = { 'content-encoding': 'gzip' };
const TOO_LARGE = Buffer.alloc(16 * 2 ** 20 + 1);

async function post(headers, body, path = '/v1/traces') {
  const [spans, refusals] = [[], []];
  const receiver = await startReceiver(0, {
    onSpans: (some) => spans.push(...some),
    onRefusal: (why) => refusals.push(why),
  });
  onTestFinished(receiver.close);
  const response = await fetch(receiver.url + path, { method: 'POST', headers, body });
  return { status: response.status, text: await response.text(), spans, refusals };
}

test.each([
  ['protobuf', PROTOBUF, encodeProtobuf(SPANS), ''],
  ['JSON', JSON_TYPE, encodeJson(SPANS), '{}'],
  ['gzipped protobuf', { ...PROTOBUF, ...GZIP }, gzipSync(encodeProtobuf(SPANS)), ''],
  ['gzipped JSON', { ...JSON_TYPE, ...GZIP }, gzipSync(encodeJson(SPANS)), '{}'],
])('takes %s', async (_, headers, body, text) => {
  expect(await post(headers, body)).toEqual({ status: 200, text, spans: SPANS, refusals: [] });
});

test.each([
  ['a body past the cap', 413, () => post(PROTOBUF, TOO_LARGE)],
  ['a body past the cap once unzipped', 413, () => post({ ...PROTOBUF, ...GZIP }, gzipSync(TOO_LARGE))],
  ['broken gzip', 400, () => post({ ...PROTOBUF, ...GZIP }, 'plain')],
  ['broken JSON', 400, () => post(JSON_TYPE, '{')],
  ['another type', 415, () => post({ 'content-type': 'text/plain' }, 'x')],
  ['another path', 404, () => post(JSON_TYPE, encodeJson(SPANS), '/')],
])('refuses %s, and says that spans were lost', async (_, status, send) => {
  expect(await send()).toMatchObject({ status, spans: [], refusals: [expect.any(String)] });
});

test('drops metrics and logs without complaint', async () => {
  expect(await post(PROTOBUF, 'x', '/v1/metrics')).toMatchObject({ status: 200, spans: [], refusals: [] });
});
