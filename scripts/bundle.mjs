// Bundles the command line and the Action into dist/, or into the folder given as the first argument.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import ncc from '@vercel/ncc';
import { transformSync } from 'esbuild';
import ts from 'typescript';

const [target = 'dist'] = process.argv.slice(2);

// ncc's own minifier leaves the lazily loaded chunks as they are.
const minify = (source) =>
  transformSync(source, { minify: true, format: 'esm', legalComments: 'none', lineLimit: 500 }).code;

/** Two changes that keep the meaning, and make V8 quicker. */
function tuneForV8(source) {
  const file = ts.createSourceFile('chunk.js', source, ts.ScriptTarget.Latest, true);
  const edits = [];
  function visit(node) {
    // On Node 20, `{ ...a, b }` makes a new hidden class on every call, and `{ ...null, ...a, b }` does not.
    const [first, second] = ts.isObjectLiteralExpression(node) ? node.properties : [];
    if (second && ts.isSpreadAssignment(first)) edits.push([first.pos, first.pos, '...null,']);
    // A module that is wrapped in `(function` is parsed once, and one in an arrow function twice.
    if (ts.isArrowFunction(node) && isModule(node))
      edits.push([node.pos, node.body.pos, `function(${node.parameters.map((one) => one.getText())})`]);
    ts.forEachChild(node, visit);
  }
  visit(file);
  const pieces = edits.map(([start, , text], index) => source.slice(edits[index - 1]?.[1] ?? 0, start) + text);
  return pieces.join('') + source.slice(edits.at(-1)?.[1] ?? 0);
}

/** The bundler lists modules by number, in an object at the top of each chunk. */
const isModule = ({ parent, body }) =>
  ts.isBlock(body) &&
  ts.isParenthesizedExpression(parent) &&
  ts.isPropertyAssignment(parent.parent) &&
  ts.isNumericLiteral(parent.parent.name) &&
  !ts.findAncestor(parent, ts.isFunctionLike);

function write(name, text, mode = 0o644) {
  const file = join(target, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode });
}

const { code, assets } = await ncc(resolve('src/index.ts'), {
  cache: false,
  // @actions/artifact imports these to zip and unzip, and they weigh 0.6 MB. The report is uploaded as it is, so
  // neither is ever called, and any built-in module can stand in. Likewise undici loads HTTP/2, which is never allowed.
  externals: { archiver: 'node:zlib', 'unzip-stream': 'node:zlib', 'node:http2': 'node:zlib' },
  license: 'licenses.txt',
  quiet: true,
  target: 'es2022',
  transpileOnly: true,
});

for (const folder of ['lib', 'cli', 'action']) rmSync(join(target, folder), { recursive: true, force: true });
const { 'package.json': manifest, ...chunks } = assets;
for (const [name, { source }] of Object.entries({ ...chunks, 'index.js': { source: code } })) {
  write(`lib/${name}`, name.endsWith('.js') ? tuneForV8(minify(source)) : source);
}
write('package.json', manifest.source);

const LIB = "(await import('../lib/index.js'))";
write('cli/index.js', `#!/usr/bin/env node\n${LIB}.startCli();\n`, 0o755);
write('action/index.js', `${LIB}.startAction('main');\n`);
write('action/post.js', `${LIB}.startAction('post');\n`);
