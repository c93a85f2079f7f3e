import { expect, test } from 'vitest';
import { open, PLACES } from './places.js';
import { sampleRun } from './records.js';

const RUN = 'agents/support/runs/1.json';

/** Its first case was asked three times, fetched the same chunk each time, and once answered otherwise. */
async function storeRun() {
  const run = sampleRun();
  const [result] = run.cases;
  Object.assign(result.shown.turns[0], { actual_output: 'One\u2028answer.', retrieval_context: ['A chunk.'] });
  const again = (fields) => ({ ...result.shown, turns: [{ ...result.shown.turns[0], ...fields }] });
  result.attempts.push(again({ latency_ms: 99 }), again({ actual_output: 'Another.', tools_called: [] }));
  const place = PLACES[0][1]();
  await (await open(place.options)).append(() => ({ record: run }));
  return { place, attempts: result.attempts };
}

test('what an attempt shares with the shown one is stored once, and comes back', async () => {
  const { place, attempts } = await storeRun();
  expect(place.files()[RUN].match(/One\u2028answer|A chunk|Another/g)).toHaveLength(3);
  expect((await (await open(place.options)).load([1]))[0].cases[0].attempts).toEqual(attempts);
});

test.each([
  ['indented', (text) => JSON.stringify(JSON.parse(text), null, 2)],
  ['on one line', (text) => JSON.stringify(JSON.parse(text))],
  ['with a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['with one case over two lines', (text) => text.replace('"id":"case-1",', '$&\n')],
])('a run file saved %s reads the same', async (_, reformat) => {
  const { place } = await storeRun();
  const clean = await (await open(place.options)).load([1]);
  place.edit(RUN, reformat(place.files()[RUN]));
  expect(await (await open(place.options)).load([1])).toEqual(clean);
});

test('a run file that is cut between two cases is refused', async () => {
  const { place } = await storeRun();
  place.edit(RUN, place.files()[RUN].split('\n').slice(0, 2).join('\n'));
  await expect((await open(place.options)).load([1])).rejects.toThrow('is not valid JSON');
});
