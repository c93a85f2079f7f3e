import { describe, expect, test } from 'vitest';
import { clock } from '../../rig/clock.js';
import { createProject } from '../../rig/project.js';
import { reply, serve } from '../../rig/servers.js';
import { inTurn, stream } from '../replies.js';

const CASE = { input: 'Hello', must_contain: 'fine' };

async function gate(handle, agent, testCase) {
  const { url, requests } = await serve(handle);
  const run = await createProject({ settings: { agent: { url, ...agent } }, cases: [{ ...CASE, ...testCase }] }).run(
    '--preview',
  );
  const list = (wanted) => requests.filter(({ method }) => method === wanted);
  return { run, result: run.cases?.[0], posts: list('POST'), polls: list('GET') };
}

describe('agent.poll', () => {
  const poll = { until: { '$.status': 'done' }, failed: { '$.status': ['failed', 'cancelled'] } };
  const accepted = () => reply(202, { job: { id: 'a/1' }, status: 'queued' }, { location: '/jobs/1' });
  const running = () => ({ status: 'running' });
  const done = () => ({ status: 'done', answer: 'fine' });
  const job =
    (status, start = accepted) =>
    (request, response) =>
      request.method === 'POST' ? start() : status(request, response);
  const once = { ask_once: true };

  test('asks the Location with the key until the job is done, as one paid call that took the whole wait', async () => {
    function slow() {
      clock.advance(20_000);
      return running();
    }
    const { run, result, posts, polls } = await gate(
      job(inTurn(running, slow, done)),
      { poll, api_key: 'a-key' },
      once,
    );
    expect(run).toMatchObject({ code: 0, credits: { spent: 1 } });
    expect(result.latency_ms).toBeGreaterThanOrEqual(20_000);
    expect(posts).toHaveLength(1);
    expect(polls.map(({ path, headers }) => [path, headers.authorization])).toEqual(
      Array(3).fill(['/jobs/1', 'Bearer a-key']),
    );
  });

  test.each([
    ['/status/{{reply.job.id}}?full=1', '/status/a%2F1?full=1'],
    ['{{reply.link}}', '/links/1?a=b'],
  ])('%s quotes the first reply', async (url, path) => {
    const start = () => ({ job: { id: 'a/1' }, link: '/links/1?a=b' });
    const { run, polls } = await gate(job(done, start), { poll: { ...poll, url } });
    expect([run.code, polls[0].path]).toEqual([0, path]);
  });

  test('a job that is done at once is not polled', async () => {
    const { run, polls } = await gate(done, { poll });
    expect([run.code, polls]).toEqual([0, []]);
  });

  test('a status address at another origin is not sent the key', async () => {
    const other = await serve(done);
    const { run } = await gate(() => reply(202, {}, { location: other.url }), { poll, api_key: 'a-key' });
    expect([run.code, other.requests[0].headers.authorization]).toEqual([0, undefined]);
  });

  test.each([
    ['a 503', () => reply(503, {})],
    ['a 429', () => reply(429, {}, { 'retry-after': '2' })],
    ['a dropped connection', (_, response) => void response.destroy()],
    [
      'a body that breaks off',
      (_, response) => void response.writeHead(200).write('{"status": "runn', () => response.destroy()),
    ],
  ])('a poll that meets %s is made again, and the job is not', async (_, fail) => {
    const { run, posts, polls } = await gate(job(inTurn(fail, done)), { poll }, once);
    expect([run.code, posts.length, polls.length]).toEqual([0, 1, 2]);
  });

  test.each([
    ['fails', job(() => ({ status: 'cancelled', why: 'No GPU' })), {}, /job failed.*No GPU/],
    ['never ends', job(running), {}, /did not end within 60 s.*running/],
    ['is behind an outage', job(() => reply(503, {})), {}, /did not end within 60 s/],
    ['is not found', job(() => reply(404, {})), {}, /HTTP 404.*agent\.poll\.url/],
    ['has no address', () => reply(202, {}), {}, /Location header/],
    ['lacks what the address quotes', accepted, { url: '/jobs/{{reply.id}}' }, /nothing for \{\{reply\.id\}\}/],
  ])('a job that %s is an error, is paid for, and is not started again', async (_, handle, more, reason) => {
    const { run, result, posts } = await gate(handle, { poll: { ...poll, ...more } });
    expect(result).toMatchObject({ status: 'error', reason: expect.stringMatching(reason) });
    expect([run.code, run.credits.spent, posts.length]).toEqual([4, 1, 1]);
  });

  test("a poll's status is not the refusal that a case expects", async () => {
    const { result } = await gate(
      job(() => reply(404, {})),
      { poll },
      { must_contain: undefined, expected_status: 404 },
    );
    expect(result.status).toBe('error');
  });

  test('without it, a 202 is an error that names it', async () => {
    expect((await gate(accepted)).result).toMatchObject({
      status: 'error',
      reason: expect.stringContaining('agent.poll'),
    });
  });
});

describe('JSON lines', () => {
  const lines =
    (type, ...items) =>
    () =>
      reply(200, items.map((item) => (typeof item === 'string' ? item : `${JSON.stringify(item)}\r\n`)).join(''), {
        'content-type': type,
      });
  const NDJSON = 'application/x-ndjson';

  test.each([NDJSON, 'application/json', 'text/plain'])('labelled %s are joined, with their tools', async (type) => {
    const handle = lines(type, { answer: 'All ' }, { tools: ['look'] }, { answer: 'fine.' });
    const { result } = await gate(handle, { reply: { tools: '$.tools' } }, { expected_tools: ['look'] });
    expect(result).toMatchObject({ status: 'passed', actual_output: 'All fine.' });
  });

  test("Ollama's are read up to done", async () => {
    const handle = lines(
      NDJSON,
      { response: 'fi', done: false },
      { response: 'ne', done: false },
      { response: '', done: true },
    );
    expect((await gate(handle, { reply: '$.response' })).result).toMatchObject({
      status: 'passed',
      actual_output: 'fine',
    });
  });

  test.each([
    ['promise more', [{ answer: 'fine', done: false }], /without a closing event/],
    ['break off in a line', [{ answer: 'fine' }, '{"answer": " but'], /not JSON/],
    ['hold an error', [{ answer: 'fine' }, { error: 'The index is gone' }], /The index is gone/],
    [
      'end at a token limit',
      [
        { answer: 'fine', done: false },
        { done: true, done_reason: 'length' },
      ],
      /cut off/,
    ],
  ])('that %s are an error', async (_, items, reason) => {
    const { result } = await gate(lines(NDJSON, ...items));
    expect(result).toMatchObject({ status: 'error', reason: expect.stringMatching(reason) });
  });
});

describe('agent.closing_event', () => {
  const agent = { closing_event: 'bye' };
  const SSE = { 'content-type': 'text/event-stream' };

  test.each([
    ['name', () => reply(200, 'data: {"answer": "fine"}\n\nevent: bye\ndata: {}\n\n', SSE)],
    ['type', () => stream({ answer: 'fine' }, { type: 'bye' })],
    ['text', () => stream({ answer: 'fine' }, 'bye')],
    ['type in JSON lines', () => reply(200, '{"answer": "fine"}\n{"type": "bye"}\n')],
  ])("is found as an event's %s", async (_, handle) => {
    expect((await gate(handle, agent)).result).toMatchObject({ status: 'passed', actual_output: 'fine' });
  });

  test.each([
    ['a stream that only says done', () => stream({ answer: 'fine' }, { type: 'done' }), agent, /without bye/],
    ['JSON lines that just end', () => reply(200, '{"answer": "fi"}\n{"answer": "ne"}\n'), agent, /without bye/],
    ['a stream whose end is not named', () => stream({ answer: 'fine' }, { type: 'bye' }), {}, /agent\.closing_event/],
  ])('%s is an error', async (_, handle, settings, reason) => {
    expect((await gate(handle, settings)).result).toMatchObject({
      status: 'error',
      reason: expect.stringMatching(reason),
    });
  });
});
