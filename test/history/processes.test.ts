import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { gitEnv } from '../rig/git.js';
import { open, PLACES } from './places.js';
import { recordNext, sampleRun } from './records.js';

const root = join(import.meta.dirname, '../..');
let built = '';

// Node 20 runs no TypeScript, and the committed bundle may be older than the source.
beforeAll(() => {
  built = mkdtempSync(join(tmpdir(), 'agent-gate-test-'));
  const entryPoints = [join(root, 'src/history/open.ts')];
  buildSync({
    entryPoints,
    outfile: join(built, 'history/open.js'),
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  writeFileSync(join(built, 'package.json'), '{"type":"module"}');
  symlinkSync(join(root, 'node_modules'), join(built, 'node_modules'), 'junction');
  return () => rmSync(built, { recursive: true, force: true });
});

/** A process that has read the history. Calling the result lets it write, and gives its exit code or signal. */
async function startWriter({ options }, { actor = 'writer', dieAtStep } = {}) {
  const module = pathToFileURL(join(built, 'history/open.js')).href;
  const job = JSON.stringify({ module, options, record: sampleRun({ actor }), dieAtStep });
  const env = { ...gitEnv, TMPDIR: built };
  const child = fork(join(import.meta.dirname, 'writer.mjs'), [job], { env, execArgv: [] });
  const exit = once(child, 'exit');
  await Promise.race([once(child, 'message'), exit]);
  return async () => {
    child.send('write');
    const [code, signal] = await exit;
    return signal ?? code;
  };
}

describe.each(PLACES)('the %s store', (_, createPlace) => {
  const RACERS = Number(process.env.RACERS ?? 8);

  test(`${RACERS} racing processes keep as many records, numbers and versions`, async () => {
    const place = createPlace();
    const numbers = Array.from({ length: RACERS }, (_, position) => position + 1);
    const writers = await Promise.all(numbers.map((racer) => startWriter(place, { actor: `racer-${racer}` })));
    expect(await Promise.all(writers.map((write) => write()))).toEqual(numbers.map(() => 0));

    const history = await open(place.options);
    const runs = await history.runs();
    expect(runs.map(({ run, version }) => [run, version])).toEqual(numbers.map((run) => [run, `v${run}`]));
    const actors = runs.map(({ actor }) => actor);
    expect(new Set(actors).size).toBe(RACERS);
    expect((await history.load(numbers)).map(({ actor }) => actor)).toEqual(actors);
    expect((await history.audit()).map(({ actor }) => actor)).toEqual(actors);
  });

  test('a process killed at any step leaves its run whole or absent, and the next run goes on', async () => {
    const survivors = new Set();
    for (let dieAtStep = 1; ; dieAtStep++) {
      const place = createPlace();
      const ending = await (await startWriter(place, { dieAtStep }))();
      if (ending === 0) break;
      expect(ending).toBe('SIGKILL');
      await recordNext(await open(place.options));
      const history = await open(place.options);
      const numbers = (await history.runs()).map(({ run }) => run);
      expect(await history.load(numbers)).toHaveLength(numbers.length);
      expect((await history.audit()).map(({ run }) => run)).toEqual(numbers);
      survivors.add(numbers.join());
    }
    expect(survivors).toEqual(new Set(['1', '1,2']));
  });
});
