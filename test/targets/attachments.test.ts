import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { PDF, PNG } from '../rig/files.js';
import { scratchFolder } from '../rig/folder.js';
import { createProject } from '../rig/project.js';
import { chatCompletion, listen, reply, serve, startAgent, startJudge } from '../rig/servers.js';
import { message, verdict } from './replies.js';

const FILES = { 'agent-tests/receipt.png': PNG, 'agent-tests/terms.pdf': PDF };
const RECEIPT = { name: 'receipt.png', media_type: 'image/png', data: PNG.toString('base64') };
const TERMS = { name: 'terms.pdf', media_type: 'application/pdf', data: PDF.toString('base64') };
const CASE = { id: 'a', input: 'What is this?', attachments: ['receipt.png', 'terms.pdf'], must_contain: 'receipt' };
const PLAIN = { id: 'b', input: 'Hello', must_contain: 'receipt' };

async function setUp({ agent: own, cases = [CASE], files, ...settings } = {}) {
  const agent = await startAgent(() => 'A receipt.');
  const project = createProject({
    settings: { agent: { url: agent.url, ...own }, ...settings },
    cases,
    files: { ...FILES, ...files },
  });
  const findBody = (input) => agent.requests.find(({ body }) => body.input === input).body;
  return { ...project, agent, findBody };
}

describe('on http', () => {
  test('the default body has the files of a case that has any', async () => {
    const { run, findBody } = await setUp({ cases: [CASE, PLAIN] });
    expect((await run()).code).toBe(0);
    expect(findBody(CASE.input).attachments).toEqual([RECEIPT, TERMS]);
    expect(findBody('Hello')).not.toHaveProperty('attachments');
  });

  test('each turn sends its own files', async () => {
    const turns = ['One', 'Two', { input: 'Three', attachments: 'terms.pdf' }];
    const { run, findBody } = await setUp({ cases: [{ turns, attachments: 'receipt.png', must_contain: 'receipt' }] });
    expect((await run()).code).toBe(0);
    expect(['One', 'Two', 'Three'].map((input) => findBody(input).attachments)).toEqual([
      [RECEIPT],
      undefined,
      [TERMS],
    ]);
  });

  test('{{attachments}} places them in a body of one’s own', async () => {
    const body = { input: '{{input}}', upload: { files: '{{attachments}}' } };
    const { run, findBody } = await setUp({ agent: { body }, cases: [CASE, PLAIN] });
    expect((await run()).code).toBe(0);
    expect([CASE, PLAIN].map(({ input }) => findBody(input).upload.files)).toEqual([[RECEIPT, TERMS], []]);
  });

  test('multipart/form-data is read by a multipart parser', async () => {
    const forms = [];
    const url = await listen(async (request, response) => {
      forms.push(await new Response(await buffer(request), { headers: request.headers }).formData());
      response.end('{"answer": "A receipt."}');
    });
    const body = { question: '{{input}}', file: '{{attachments}}', options: { ocr: true } };
    const { run } = await setUp({
      agent: { url, headers: { 'Content-Type': 'multipart/form-data' }, body },
      cases: [{ ...CASE, attachments: ['receipt.png', 'شروط.pdf'] }],
      files: { 'agent-tests/شروط.pdf': PDF },
    });
    expect((await run()).code).toBe(0);
    const [form] = forms;
    expect([form.get('question'), form.get('options')]).toEqual([CASE.input, '{"ocr":true}']);
    const read = async (file) => [file.name, file.type, Buffer.from(await file.arrayBuffer())];
    expect(await Promise.all(form.getAll('file').map(read))).toEqual([
      ['receipt.png', 'image/png', PNG],
      ['شروط.pdf', 'application/pdf', PDF],
    ]);
  });

  test('the type is that of the bytes, whatever the name says', async () => {
    const { run, findBody } = await setUp({
      cases: [{ ...CASE, attachments: 'photo.jpg' }],
      files: { 'agent-tests/photo.jpg': PNG },
    });
    await run();
    expect(findBody(CASE.input).attachments).toEqual([{ ...RECEIPT, name: 'photo.jpg' }]);
  });
});

// Each repeats what it was given, and a file's own bytes are shown as its name in brackets.
test.each([
  ['agent.py:answer', 'agent.py', 'import json\ndef answer(request): return json.dumps(request["attachments"])'],
  ['agent.mjs:answer', 'agent.mjs', 'export const answer = ({ attachments }) => JSON.stringify(attachments);'],
  [
    'python3 agent.py',
    'agent.py',
    'import json\nprint(json.dumps({"answer": json.dumps(json.loads(input())["attachments"])}))',
  ],
])('%s is given the files', async (run, file, source) => {
  const project = createProject({
    settings: { agent: { run } },
    cases: [{ ...CASE, must_contain: ['receipt.png', 'image/png', '(receipt.png)', 'application/pdf', '(terms.pdf)'] }],
    files: { ...FILES, [file]: source },
  });
  expect(await project.run()).toMatchObject({ code: 0, cases: [{ status: 'passed' }] });
});

describe('naming files', () => {
  test('a sheet has a column for them, with paths from the sheet', async () => {
    const sheet = 'input,attachments,must_contain\nBoth,"../receipt.png\n../terms.pdf",receipt\nNone,,receipt\n';
    const { run, findBody } = await setUp({ cases: [PLAIN], files: { 'agent-tests/more/sheet.csv': sheet } });
    expect((await run()).code).toBe(0);
    expect(['Both', 'None'].map((input) => findBody(input).attachments)).toEqual([[RECEIPT, TERMS], undefined]);
  });

  test('add --attach takes a path from where it is run, and refuses one that is missing', async () => {
    const { cli, run, read, findBody } = await setUp({ cases: [PLAIN], files: { 'scans/receipt.png': PNG } });
    const add = (file) => cli('add', '--input', 'Look', '--attach', file, '--must-contain', 'receipt');
    expect(await add('scans/gone.png')).toMatchObject({ code: 2, output: expect.stringContaining('gone.png') });
    expect((await add('scans/receipt.png')).code).toBe(0);
    expect(read('agent-tests/cases.yml')).toContain('../scans/receipt.png');
    expect((await run()).code).toBe(0);
    expect(findBody('Look').attachments).toEqual([RECEIPT]);
  });
});

describe('the judge', () => {
  const cases = [{ ...CASE, rubric: 'Says what the picture shows.' }];
  const judgeAt = ({ url }, more) => ({ url, model: 'a-model', ...more });

  test.each([
    ['openai-chat', chatCompletion, ['image_url', 'file', 'text']],
    ['anthropic', message, ['image', 'document', 'text']],
  ])('on %s sees the files', async (protocol, say, types) => {
    const judge = await serve(() => say(verdict('met')));
    expect((await (await setUp({ cases, judge: judgeAt(judge, { protocol }) })).run()).code).toBe(0);
    const { content } = judge.requests[0].body.messages.at(-1);
    expect(content.map(({ type }) => type)).toEqual(types);
    for (const { data } of [RECEIPT, TERMS]) expect(JSON.stringify(content)).toContain(data);
  });

  test.each([
    [
      'refuses them',
      () => reply(400, { error: { message: 'This model does not support image input.' } }),
      /image input/,
    ],
    ['cannot see them', () => chatCompletion(verdict('met', 'FILES_NOT_VISIBLE')), /cannot see the attachments/],
  ])('that %s is an error, not a rating', async (_, rate, reason) => {
    const run = await (await setUp({ cases, judge: judgeAt(await startJudge(rate)) })).run();
    expect(run).toMatchObject({ code: 4, cases: [{ status: 'error', reason: expect.stringMatching(reason) }] });
  });

  test('whose protocol cannot carry a type is refused before anything is paid', async () => {
    const { cli } = await setUp({
      cases: [{ ...cases[0], attachments: 'call.ogg' }],
      files: { 'agent-tests/call.ogg': 'OggS....' },
      judge: judgeAt(await startJudge()),
    });
    expect(await cli('validate')).toMatchObject({ code: 2, output: expect.stringContaining('judge could not see it') });
  });
});

describe('in the history', () => {
  test('other bytes under the same name make another case', async () => {
    const { run, write } = await setUp({ cases: [CASE, PLAIN] });
    const list = async (version) => (await run('--agent-version', version)).cases.map(({ fingerprint }) => fingerprint);
    const before = await list('1');
    expect(await list('2')).toEqual(before);
    write({ 'agent-tests/terms.pdf': Buffer.concat([PDF, Buffer.from('% more')]) });
    expect((await list('3')).map((fingerprint, index) => fingerprint === before[index])).toEqual([false, true]);
  });

  test.each([
    ['a call that passes them on', (body) => ({ answer: 'A receipt.', tools: [{ name: 'scan', args: body }] })],
    ['an error that quotes them', (body) => reply(422, { detail: [{ msg: 'Field required', input: body }] })],
  ])('the bytes are not kept, even from %s', async (_, answer) => {
    const scan = Buffer.concat([PNG, randomBytes(3000)]);
    const { url } = await serve(({ body }) => answer(body));
    const { run, folder } = await setUp({
      agent: { url, reply: { tools: '$.tools' } },
      cases: [
        { ...CASE, expected_status: [200, 422] },
        { ...CASE, id: 'b' },
      ],
      files: { 'agent-tests/receipt.png': scan },
    });
    await run();
    const kept = readdirSync(join(folder, '.agent-gate'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
      .join();
    expect(kept).toContain('receipt.png');
    expect(kept).not.toContain(scan.toString('base64').slice(100, 140));
  });
});

describe('validate refuses', () => {
  async function expectRefusal({ cli, agent }, reason) {
    for (const command of ['validate', 'run'])
      expect(await cli(command)).toMatchObject({ code: 2, output: expect.stringMatching(reason) });
    expect(agent.requests).toEqual([]);
  }
  const attaching = (attachments, more) => setUp({ cases: [{ ...CASE, attachments }], ...more });

  test('a missing file', async () => {
    await expectRefusal(await attaching('gone.png'), /cases\.yml:1.*gone\.png cannot be sent/);
  });

  test('a file outside the repository, by its path, by a link to it or by a link to its folder', async () => {
    const outside = scratchFolder({ 'private.png': PNG });
    for (const name of [join(outside, 'private.png'), 'link.png', 'linked/private.png']) {
      const project = await attaching(name);
      symlinkSync(join(outside, 'private.png'), join(project.folder, 'agent-tests/link.png'));
      symlinkSync(outside, join(project.folder, 'agent-tests/linked'));
      await expectRefusal(project, /outside the repository/);
    }
  });

  test("git's own files, but not a link to a file of the repository", async () => {
    const project = await attaching('../.git/config');
    execFileSync('git', ['init', '--quiet'], { cwd: project.folder });
    await expectRefusal(project, /outside the repository/);
    symlinkSync('receipt.png', join(project.folder, 'agent-tests/link.png'));
    project.writeCases([{ ...CASE, attachments: 'link.png' }]);
    expect((await project.cli('validate')).code).toBe(0);
  });

  test.each([
    ['a file over the limit', Buffer.alloc(10 * 2 ** 20 + 1), {}, /limit of 10 MB/],
    ['a pointer of Git LFS', 'version https://git-lfs.github.com/spec/v1\n', {}, /lfs: true/],
    [
      'a type that the protocol cannot carry',
      'OggS....',
      { protocol: 'anthropic', model: 'm' },
      /cannot carry audio\/ogg/,
    ],
    ['a body with no place for files', PNG, { body: { input: '{{input}}' } }, /\{\{attachments\}\}/],
  ])('%s', async (_, content, agent, reason) => {
    await expectRefusal(await attaching('file', { agent, files: { 'agent-tests/file': content } }), reason);
  });
});

test('a file that goes missing during a run is an error, and its question is not sent', async () => {
  const agent = await startAgent(() => {
    rmSync(join(project.folder, 'agent-tests/terms.pdf'), { force: true });
    return 'A receipt.';
  });
  const turns = ['One', { input: 'Two', attachments: 'terms.pdf' }];
  const project = await setUp({ agent: { url: agent.url }, cases: [{ turns, must_contain: 'receipt' }] });
  expect((await project.run()).cases).toMatchObject([{ status: 'error', reason: expect.stringContaining('is gone') }]);
  expect(agent.requests.map(({ body }) => body.input)).not.toContain('Two');
});
