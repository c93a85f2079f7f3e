import { ACCEPTANCE_FOLDER } from '../core/acceptance.js';
import { hasCause, type Run } from '../core/run.js';
import { createAcceptance } from '../gate/acceptance.js';
import { hashText } from '../text/hash.js';

/** Why a blocked run cannot be accepted with a file, if that is so. */
export function findObstacleToAccepting(run: Run): string | undefined {
  if (run.kind === 'monitor')
    return 'it is a monitoring run. To live with the change, gate the live version again with --accept';
  if (!run.whole_suite) return 'it asked only some of the cases. Run the whole suite first';
  return hasCause(run, 'none_passed') ? 'no case passed in it' : undefined;
}

/** The file that accepts a blocked run, with its path from the folder of the settings. JSON values are YAML too. */
export function writeAcceptance(run: Run, reason: string, by?: string): { path: string; text: string } {
  const { cases, declined, causes, trade, kept } = createAcceptance(run);
  const id = `run-${run.run}-${hashText(`${run.agent} ${run.started_at}`, 8)}`;
  const write = (keys: object): string[] =>
    Object.entries(keys).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${JSON.stringify(value)}`));
  const rows = Object.entries(cases).map(([name, checks]) => `  - { ${write({ id: name, checks }).join(', ')} }`);
  const lines = [
    '# Give a reason, and commit this file. The release that brings it in uses it up, and it can then be deleted.',
    ...write({ reason, by, agent: run.agent, id, causes, trade, kept, declined }),
    ...(rows.length > 0 ? ['cases:', ...rows] : []),
  ];
  return { path: `${ACCEPTANCE_FOLDER}/${id}.yml`, text: `${lines.join('\n')}\n` };
}
