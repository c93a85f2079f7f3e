// A simulated agent and an in-memory history around the real pipeline.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { readSettings } from '../../src/config/settings/read.js';
import { summarizeRun } from '../../src/model/run.js';
import { loadProject } from '../../src/run/project.js';
import { runPipeline } from '../../src/run/run.js';

/** A seeded linear congruential generator (Park and Miller's), so that every run prints the same table. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Of every twenty cases, 16 pass 99% of the time, three between 60% and 95%, and one 5%. */
export const passRates = (cases, random) =>
  Array.from({ length: cases }, (_, index) => {
    const place = index % 20;
    return place < 16 ? 0.99 : place < 19 ? 0.6 + 0.35 * random() : 0.05;
  });

export async function loadSuite(cases, gate) {
  const cwd = mkdtempSync(join(tmpdir(), 'agent-gate-noise-'));
  try {
    const suite = Array.from({ length: cases }, (_, index) => ({ input: String(index), must_contain: 'right' }));
    writeFileSync(join(cwd, 'cases.json'), JSON.stringify(suite));
    writeFileSync(
      join(cwd, 'agent-gate.yml'),
      stringify({ cases: 'cases.json', agent: { url: 'http://127.0.0.1' }, gate }),
    );
    return await loadProject(readSettings({ cwd, env: {} }), { cwd });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Runs one release after `records`, and returns its record without adding it. */
export async function gateRelease(project, records, rates, random, request = {}) {
  const runs = records.map(summarizeRun);
  const history = {
    runs: async () => runs,
    load: async (numbers) => numbers.map((run) => records[run - 1]),
    checkWritable: async () => {},
    append: async (finish) => ({ ...finish(runs), run: runs.length + 1 }),
  };
  const agent = {
    async converse({ inputs: [index], meter }) {
      const actual_output = random() < rates[index] ? 'right' : 'wrong';
      const turn = {
        actual_output,
        tools_called: null,
        retrieval_context: null,
        latency_ms: 0,
        cost: meter.charge({}),
      };
      return { turns: [turn], abandoned: [] };
    },
  };
  const world = { cwd: tmpdir(), env: {}, history, signal: new AbortController().signal, onProgress() {} };
  const { run } = await runPipeline(project, { preview: false, actor: 'benchmark', ...request }, world, { agent });
  return run;
}

/** The rules that the gate is set beside: a case regresses when its vote passed last release and fails now. */
export function votingBlocks(votes, before, now, random) {
  const passes = (rate) => Array.from({ length: votes }, () => random() < rate).filter(Boolean).length > votes / 2;
  return before.some((rate, index) => passes(rate) && !passes(now[index]));
}
