import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FORMAT } from '../../gate/record.js';
import type { Printout } from '../command.js';
import { runCommand } from '../commands/run.js';
import { showCommand } from '../commands/show.js';
import type { Terminal } from '../terminal.js';
import { openShop, type ShopState } from './shop.js';
import { CASES, SETTINGS } from './suite.js';
import { HELP_CENTRE } from './support-agent.js';

interface Deploy extends ShopState {
  caption: string;
  showsAnswers?: boolean;
}

const V2 = { version: 'v2', helpCentre: HELP_CENTRE, normalisesArabic: false };
const V3 = { ...V2, version: 'v3', normalisesArabic: true };
const V4 = { ...V3, version: 'v4', helpCentre: HELP_CENTRE.replace('14 days', '30 days') };

const DEPLOYS: Deploy[] = [
  { caption: 'v2 is the first release. Its search stumbles on Arabic spelling.', build: V2, credits: 100 },
  {
    caption: 'v3 fixes the search. Here is all that it said, fetched and called.',
    build: V3,
    credits: 90,
    showsAnswers: true,
  },
  { caption: 'v4 ships a help-centre article with the wrong return window.', build: V4, credits: 80 },
  {
    caption: 'v5 mends the article, but the account has no credits left.',
    build: { ...V3, version: 'v5' },
    credits: 0,
  },
];

const EPILOGUE = `The demo has no key, so it used the free checks only. To have a model rate answers, give a case
a rubric and add a judge to agent-gate.yml:

  judge: { protocol: openai-chat, model: MODEL, api_key: "\${OPENAI_API_KEY}" }

To gate your own agent: agent-gate init --url URL`;

/** Runs the ordinary commands on each deploy, in a folder that is removed afterwards. */
export async function tellStory(terminal: Terminal, narrates: boolean): Promise<Printout> {
  const say = (text: string): unknown => narrates && terminal.stdout.write(text);
  const cwd = await mkdtemp(join(tmpdir(), 'agent-gate-demo-'));
  const state: ShopState = { build: V2, credits: 0 };
  const shop = await openShop(state);
  const runs: object[] = [];
  try {
    await writeFile(join(cwd, 'agent-gate.yml'), SETTINGS);
    await writeFile(join(cwd, 'cases.yml'), CASES);
    // Without the user's environment, so that no proxy comes between the gate and loopback.
    const { PATH, NO_COLOR, TERM } = terminal.env;
    const inside = {
      ...terminal,
      cwd,
      env: { PATH, NO_COLOR, TERM, DEPLOYMENT_URL: shop.url },
      stderr: { write: say },
    };
    for (const { caption, build, credits, showsAnswers } of DEPLOYS) {
      if (terminal.signal.aborted) break;
      Object.assign(state, { build, credits });
      say(
        `━━ ${caption}\n$ agent-gate run --agent-version ${build.version}${showsAnswers ? ' && agent-gate show' : ''}\n`,
      );
      const result = await runCommand.execute(inside, { agentVersion: build.version }, []);
      const shown = showsAnswers ? await showCommand.execute(inside, {}, []) : result;
      say(`${shown.text().trimEnd()}\n(exit code ${result.exitCode})\n\n`);
      runs.push(result.document);
    }
  } finally {
    shop.close();
    await rm(cwd, { recursive: true, force: true });
  }
  return { document: { format: FORMAT, runs }, text: () => EPILOGUE };
}
