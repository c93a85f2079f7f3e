import { expect, test } from 'vitest';
import { scriptedProject } from '../rig/scripted.js';

test('a count of zero is written on the page, not left blank', async () => {
  const { deploy, read } = await scriptedProject();
  await deploy({}, '--html', 'report.html');
  expect(read('report.html')).toContain('Failing <small>0</small>');
});
