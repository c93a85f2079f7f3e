import fc from 'fast-check';
import { expect, test } from 'vitest';
import { annotateCases } from '../../src/github/annotations.js';
import { decodeRun } from '../../src/history/record.js';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';
import { parseXml } from './xml.js';

const IDS = ['apple', 'berry', 'cherry', 'damson', 'elder'];
const FILES = ['--markdown', 'report.md', '--junit', 'report.xml', '--html', 'report.html'];

/** The cases that each medium gives as blocking. */
function listBlocking(project, run) {
  const aboveTheFold = project.read('report.md').split('<details>')[0];
  const rows = aboveTheFold.split('\n').filter((line) => line.startsWith('|') && !line.includes('**Error:**'));
  const isBlocking = (id) => run.cases.find((one) => one.id === id).blocking;
  const xml = parseXml(project.read('report.xml'));
  const isMarked = (index) => xml[index + 2]?.attributes.name === 'blocking' && xml[index + 3]?.name === 'failure';
  return {
    verdict: run.cases.filter(({ blocking }) => blocking).map(({ id }) => id),
    comment: IDS.filter(
      (id) =>
        run.verdict === 'blocked' &&
        rows.some((row) => row.includes(id) || (row.includes('more case') && isBlocking(id))),
    ),
    annotations: annotateCases(decodeRun(run))
      .filter(({ annotation_level }) => annotation_level === 'failure')
      .map(({ title }) => title.split(' ')[0]),
    junit: xml.filter(({ name }, index) => name === 'testcase' && isMarked(index)).map((one) => one.attributes.name),
  };
}

const everywhere = (ids) => ({ verdict: ids, comment: ids, annotations: ids, junit: ids });

test('under fail_on: any, an inherited failure blocks nowhere', async () => {
  const project = await scriptedProject({ ids: IDS, settings: { gate: { fail_on: 'any' } } });
  await project.deploy();
  await project.deploy({ apple: 'f' });
  const run = await project.deploy({ apple: 'f', berry: 'f' }, '--preview', ...FILES);
  expect(listBlocking(project, run)).toEqual(everywhere(['berry']));
  expect(parseXml(project.read('report.xml'))[0].attributes.failures).toBe('1');
});

test('a rollback in which a newer case errors passes in JUnit too', async () => {
  const project = await scriptedProject({ ids: ['a'] });
  await project.deploy({}, '--agent-version', 'v1');
  project.writeCases(casesNamed(['a', 'b']));
  await project.deploy({}, '--agent-version', 'v2');
  expect((await project.deploy({ b: 'e' }, '--agent-version', 'v1', ...FILES)).verdict).toBe('passed');
  expect(parseXml(project.read('report.xml'))[0].attributes).toMatchObject({
    errors: '0',
    failures: '0',
    skipped: '1',
  });
});

test('a conversation that regresses on its first turn shows that turn before and now', async () => {
  let first = { answer: 'Found it.', tools: [{ name: 'find_order', args: { order: 7 } }] };
  const agent = await startAgent((input) => (input === 'Order 7.' ? first : { answer: 'Bye.', tools: [] }));
  const project = createProject({
    settings: { agent: { url: agent.url, reply: { tools: '$.tools' } } },
    cases: [{ turns: [{ input: 'Order 7.', must_contain: 'Found' }, 'Thanks.'] }],
  });
  await project.run();
  first = { answer: 'No idea.', tools: [] };
  await project.run(...FILES);
  for (const text of [project.read('report.md'), (await project.cli('show')).stdout]) {
    expect(text).toMatch(
      /Tool was +│ find_order\({"order":7}\)\n.*Tool now +│ \(none\)\n.*Before +│ Found it\.\n.*Now +│ No idea\./,
    );
  }
  expect(project.read('report.html')).toMatch(
    /Before, on <bdi>v1<\/bdi><\/small><code>find_order.*<del>Found it<\/del>/s,
  );
});

test('the verdict, the comment, annotations and JUnit name the same blocking cases', async () => {
  const byCase = (value) => fc.record(Object.fromEntries(IDS.map((id) => [id, value])));
  const script = byCase(fc.constantFrom('p', 'p', 'p', 'f', 'f', 'fp', 'e'));
  const story = fc.record({
    cases: byCase(fc.constantFrom({}, {}, {}, { critical: true }, { known_failure: 'Later' })),
    gate: fc.constantFrom({}, { fail_on: 'any' }, { min_score: '80%' }),
    deploys: fc.array(fc.tuple(script, fc.constantFrom([], ['--preview'], ['--agent-version', 'v1'])), {
      minLength: 2,
      maxLength: 3,
    }),
  });
  let blocked = 0;
  const property = fc.asyncProperty(story, async ({ cases, gate, deploys }) => {
    const project = await scriptedProject({ ids: IDS, cases, settings: { gate } });
    await project.deploy();
    for (const [answers, flags] of deploys) {
      const run = await project.deploy(answers, ...flags, ...FILES);
      const named = listBlocking(project, run);
      expect(named).toEqual(everywhere(named.verdict));
      if (run.verdict !== 'blocked') expect(named.verdict).toEqual([]);
      blocked += Number(named.verdict.length > 0);
    }
  });
  await fc.assert(property, { seed: 10, numRuns: 20 });
  expect(blocked).toBeGreaterThan(10);
});
