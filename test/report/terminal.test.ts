import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { renderTerminal } from '../../src/report/terminal.js';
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
