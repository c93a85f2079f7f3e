import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { renderTerminal } from '../../src/report/terminal.js';
import { createProject } from '../rig/project.js';
import { reply, startAgent, startJudge } from '../rig/servers.js';
import { SCENES } from './scenes.js';
import { FAULTS, openShop } from './shop.js';

test('a run gives each failure with its place and reason, then the verdict', async () => {
  const { report } = await SCENES.blocked();
  const [plain, coloured] = [false, true].map((colour) => renderTerminal(report, {}, { colour, everyCase: false }));
  await expect(`${plain}\n`).toMatchFileSnapshot('../../fixtures/report/blocked.txt');
  expect(coloured).not.toBe(plain);
  expect(stripVTControlCharacters(coloured)).toBe(plain);
});

test('show gives every case with its transcript, tools, chunks, checks, latency and cost', async () => {
  const shop = await openShop();
  await shop.deploy(FAULTS.tool);
  const { stdout } = await shop.cli('show');
  await expect(stdout.replace(/\d+(\.\d)? m?s\b/g, '1 ms')).toMatchFileSnapshot('../../fixtures/report/show.txt');
});

test('with hide_answers no report quotes a reply, not even the baseline’s from before it was set', async () => {
  const shop = await openShop();
  await shop.deploy();
  shop.configure({ hide_answers: true });
  const { markdown, html, junit } = await shop.deploy(FAULTS.returns);
  for (const written of [markdown, html, junit, (await shop.cli('show')).stdout]) {
    expect(written).toContain('(hidden)');
    expect(written).not.toMatch(/free of charge|30 days|return label/);
  }
});

test('a judge’s error is said once a case by show, and once a run whatever each reply quoted', async () => {
  const agent = await startAgent(() => 'Hello.');
  let replies = 0;
  const judge = await startJudge(() => reply(200, { trace: ++replies }));
  const project = createProject({
    settings: { agent: { url: agent.url }, judge: { protocol: 'openai-chat', url: judge.url, model: 'scripted' } },
    cases: ['one', 'two'].map((input) => ({ input, rubric: 'Greets.' })),
  });
  const { stdout } = await project.cli('run', '--markdown', 'report.md');
  expect(stdout).toContain('and 1 more case with this error');
  for (const written of [stdout, project.read('report.md').split('<details')[0]]) {
    expect(written.match(/What came back/g)).toHaveLength(1);
  }
  expect((await project.cli('show')).stdout.match(/What came back/g)).toHaveLength(2);
});
