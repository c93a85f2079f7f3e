// Bundles the command line and the Action into dist/, or into the folder given as the first argument.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import ncc from '@vercel/ncc';
import { transformSync } from 'esbuild';

const [target = 'dist', ...chosen] = process.argv.slice(2);

// ncc's own minifier leaves the lazily loaded chunks as they are.
const minified = (source) =>
  transformSync(source, { minify: true, format: 'esm', legalComments: 'none', lineLimit: 500 }).code;

const SOURCES = { cli: 'src/cli/index.ts', action: 'src/github/index.ts' };

for (const entry of chosen.length > 0 ? chosen : Object.keys(SOURCES)) {
  const { code, assets } = await ncc(resolve(SOURCES[entry]), {
    cache: false,
    license: 'licenses.txt',
    quiet: true,
    target: 'es2022',
    transpileOnly: true,
  });
  const folder = join(target, entry);
  rmSync(folder, { recursive: true, force: true });
  for (const [name, { source }] of Object.entries({ ...assets, 'index.js': { source: code } })) {
    const file = join(folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, name.endsWith('.js') ? minified(source) : source, {
      mode: entry === 'cli' && name === 'index.js' ? 0o755 : 0o644,
    });
  }
}
