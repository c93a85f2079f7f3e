import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { shownPath } from '../../text/words.js';

/** For each language, how a job gets it, and the install command for each file that lists packages; the first one wins. */
const LANGUAGES = [
  {
    setup: ['- uses: actions/setup-python@v6', '  with:', "    python-version: '3.12'"],
    installs: {
      'uv.lock': 'pip install uv && uv sync && echo "$PWD/.venv/bin" >> "$GITHUB_PATH"',
      'requirements.txt': 'pip install -r requirements.txt',
      'pyproject.toml': 'pip install .',
    },
  },
  {
    setup: ['- uses: actions/setup-node@v5', '  with:', '    node-version: 24', '    package-manager-cache: false'],
    installs: {
      'pnpm-lock.yaml': 'corepack enable && pnpm install',
      'yarn.lock': 'corepack enable && yarn install',
      'package-lock.json': 'npm ci',
      'package.json': 'npm install',
    },
  },
];

/** The lines of the workflow steps that install an agent's packages, listed beside the settings or at the root. */
export function listInstallSteps(folder: string, root: string): string[] {
  const steps = LANGUAGES.flatMap(({ setup, installs }) => {
    const [found] = [folder, root].flatMap((place) =>
      Object.entries(installs)
        .filter(([file]) => existsSync(join(place, file)))
        .map(([, run]) => ({ run, 'working-directory': place === root ? undefined : shownPath(place, root) })),
    );
    return found ? [...setup, ...stringify([found], { lineWidth: 0 }).trimEnd().split('\n')] : [];
  });
  return steps.length > 0 ? steps : ['# Install what your agent needs here, as with: - run: npm ci'];
}
