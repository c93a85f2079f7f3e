import { readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

// Finds the team's own modules that a file imports, by reading and never by running. Installed packages are not followed.

const MOST_FILES = 2000;
const JS_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"\n]+)['"]/g;
const JS_ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '.json', '/index.js', '/index.ts'];
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|.+)/gm;

export const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
};

function listScriptImports(text: string, path: string): string[] {
  return [...text.matchAll(JS_IMPORT)].flatMap(([, name = '']) => {
    const stem = resolve(dirname(path), name);
    return [...JS_ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, 'ts')].find(isFile) ?? [];
  });
}

/** The files that a dotted name loads from the first of `roots` that has any: each package on the way, and the module. */
export function findPythonModule(name: string, roots: string[]): string[] {
  const parts = name.split('.').filter(Boolean);
  const findIn = (root: string): string[] =>
    parts.flatMap((_, index) => {
      const stem = join(root, ...parts.slice(0, index + 1));
      return [`${stem}.py`, join(stem, '__init__.py')].filter(isFile);
    });
  return roots.map(findIn).find((found) => found.length > 0) ?? [];
}

function listPythonImports(text: string, path: string, roots: string[]): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, dots = '', from = '', names = '']) => {
    const among = dots ? [resolve(path, ...[...dots].map(() => '..'))] : roots;
    const wanted = names.split(',').flatMap((name) => /[\w.*]+/.exec(name)?.[0] ?? []);
    return wanted.flatMap((name) => findPythonModule(`${from}.${name}`, among));
  });
}

/** The file and all that it imports, by absolute path. `folder` is that of the settings. */
export function listLoadedFiles(entry: string, folder: string): string[] {
  let root = dirname(entry);
  while (isFile(join(root, '__init__.py')) && root !== dirname(root)) root = dirname(root);
  const files = new Set(isFile(entry) ? [entry] : []);
  for (const path of files) {
    if (files.size > MOST_FILES || !/\.(py|[cm]?[jt]s)$/.test(path)) continue;
    const text = readFileSync(path, 'utf8');
    for (const found of path.endsWith('.py')
      ? listPythonImports(text, path, [root, folder])
      : listScriptImports(text, path))
      files.add(found);
  }
  return [...files];
}
