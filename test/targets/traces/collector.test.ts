import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Fault } from '../../../src/core/errors.js';
import { TraceCollector } from '../../../src/targets/traces/collector.js';
import { createTrace, MODEL, toolAttributes } from './spans.js';

const { signal } = new AbortController();
const REFUND = toolAttributes('refund');
const STRANGER = `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01`;
const createCollector = (more) => new TraceCollector({ waitMs: 300, trustsSilence: false, ...more });

/** One turn, for which `send(traceparent)` gives the spans that arrive. */
function collectTurn(collector, send, fault) {
  const { traceparent, collect } = collector.expect();
  collector.onSpans(send(traceparent));
  return collect(signal, fault);
}

describe.concurrent('a trace', () => {
  test.each([
    ['nothing arrives', () => [], 'no trace arrived'],
    ['its root is missing', (id) => createTrace(id, REFUND).slice(1), 'only part'],
    ['a parent is missing', (id) => [...createTrace(id, MODEL), createTrace(id, REFUND)[1]], 'only part'],
    ['the server does not continue it', () => createTrace(STRANGER, REFUND), 'another trace id'],
    ['only the server is traced', (id) => createTrace(id), 'tracing of its framework'],
    ['it is too long', (id) => createTrace(id, ...Array(10_000).fill(MODEL)), '10,000 spans'],
  ])('has a gap when %s', async (_, send, gap) => {
    expect((await collectTurn(createCollector(), send)).gap).toContain(gap);
  });

  test('is put in order from batches that are late, mixed and sent twice', async () => {
    const collector = createCollector({ waitMs: 60_000 });
    const turns = [collector.expect(), collector.expect()];
    const traces = turns.map(({ traceparent }) => createTrace(traceparent, MODEL, REFUND));
    const collected = Promise.all(turns.map(({ collect }) => collect(signal)));
    collector.onSpans(traces.map((spans) => spans[2]));
    await sleep(400);
    collector.onSpans(traces.flat());
    expect(await collected).toEqual(traces.map((spans) => ({ spans })));
  });

  test('has a gap when an export was refused while it was open', async () => {
    const collector = createCollector();
    const collected = collectTurn(collector, (id) => createTrace(id, MODEL));
    collector.onRefusal('was too large');
    expect((await collected).gap).toContain('too large');
  });

  test('of the server alone is whole for an agent known to be traced, unless it called another service', async () => {
    const collector = createCollector();
    await collectTurn(collector, (id) => createTrace(id, MODEL));
    expect((await collectTurn(collector, (id) => createTrace(id))).gap).toBeUndefined();
    const callOut = (id) => createTrace(id, {}).map((span, index) => ({ ...span, isClient: index === 1 }));
    expect((await collectTurn(collector, callOut)).gap).toBeDefined();
    expect((await collectTurn(createCollector({ trustsSilence: true }), callOut)).gap).toBeUndefined();
  });

  test('is not waited for after a cancellation, or a request that was turned away', async () => {
    const collector = createCollector({ waitMs: 3_600_000 });
    expect((await collector.expect().collect(AbortSignal.abort())).gap).toBeDefined();
    const refused = new Fault('transient', '429', { mayHaveActed: false });
    expect((await collectTurn(collector, () => [], refused)).gap).toBeDefined();
  });

  test('is waited for only once from an agent that sends none', async () => {
    const options = { waitMs: 300, trustsSilence: false };
    const collector = new TraceCollector(options);
    await collectTurn(collector, () => []);
    options.waitMs = 3_600_000;
    expect((await collectTurn(collector, () => [])).gap).toContain('no trace arrived');
  });
});
