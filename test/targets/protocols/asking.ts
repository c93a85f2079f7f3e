import { expect } from 'vitest';
import { createProject } from '../../rig/project.js';

/** Runs one case through the command line, and returns its result with the run's exit code as `code`. */
export async function ask(agent, testCase, settings = {}) {
  const project = createProject({ settings: { agent, ...settings }, cases: [testCase] });
  const run = await project.run('--preview');
  expect(run.cases, JSON.stringify(run)).toHaveLength(1);
  return { code: run.code, run, ...run.cases[0] };
}

/** Any answer at all would pass this case, so only an error keeps it from green. It is not asked again. */
export const lenient = (input = 'Hello') => ({ input, must_not_contain: 'zebra', ask_once: true });

export function expectError(result, cause) {
  expect(result).toMatchObject({ code: 4, status: 'error', reason: expect.stringMatching(cause) });
}

/** Events as they are, for streams that no SDK would write. */
export const eventStream = (events) =>
  new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), {
    headers: { 'content-type': 'text/event-stream' },
  });
