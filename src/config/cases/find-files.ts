import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Problem } from '../../core/errors.js';
import { quoteInput, shownPath } from '../../text/words.js';
import { whyUnreadable } from '../files/text-file.js';
import { explainUnsupportedFile, findFormat, isOtherSheet, isWorkbook } from './formats.js';

const HIDDEN = /^(\.|~\$|node_modules$|__MACOSX$|agent-gate-accepted$)/;
/** Files that plainly hold no cases. Any other kind is named, since its cases would be left out in silence. */
const BYSTANDER =
  /^(readme|license|codeowners|thumbs\.db$|desktop\.ini$)|(\.(md|mdx|rst|pdf|png|jpe?g|gif|svg|webp|wav|mp[34]|m4a|ogg|webm|docx|zip|log|bak|orig|py|sh|[cm]?[jt]s)|~)$/i;

export interface CaseSearch {
  patterns: string[];
  folder: string;
  cwd: string;
}

/** Absolute paths, pattern by pattern and then by name, each file once. */
export async function findCaseFiles({
  patterns,
  folder,
  cwd,
}: CaseSearch): Promise<{ paths: string[]; problems: Problem[]; warnings: Problem[] }> {
  const byRealPath = new Map<string, string>();
  const problems: Problem[] = [];
  for (const pattern of patterns) {
    try {
      const paths = await findFiles(pattern.replaceAll('\\', '/'), folder);
      for (const path of paths.sort()) {
        const realPath = realpathSync(path);
        if (!byRealPath.has(realPath)) byRealPath.set(realPath, path);
      }
      if (paths.length > 0) continue;
      const message = `No cases: ${quoteInput(pattern)} matches no case file. Add one, or correct cases in the settings; it is relative to that file.`;
      problems.push({ message });
    } catch (error) {
      const path = (error as NodeJS.ErrnoException).path ?? resolve(folder, pattern);
      problems.push({ file: shownPath(path, cwd), message: whyUnreadable(error) });
    }
  }
  const found = [...byRealPath.values()];
  // A workbook beside its own export is the source of that export.
  const exported = new Set(found.filter((path) => /\.[ct]sv$/i.test(path)).map(withoutExtension));
  const wanted = found.filter((path) => findFormat(path) || !exported.has(withoutExtension(path)));
  const paths = wanted.filter((path) => findFormat(path) || isWorkbook(path));
  const unread = wanted.filter((path) => !findFormat(path) && !isWorkbook(path));
  const isMeant = (path: string): boolean =>
    isNamed(path, { patterns, folder, cwd }) || isOtherSheet(path) || findFormat(withoutExtension(path)) !== undefined;
  const describe = (path: string): Problem => explainUnsupportedFile(shownPath(path, cwd));
  return {
    paths,
    problems: [...problems, ...unread.filter(isMeant).map(describe)],
    warnings: unread.filter((path) => !isMeant(path)).map(describe),
  };
}

/** The settings name the file itself, and not a folder or a glob that happens to hold it. */
export const isNamed = (path: string, { patterns, folder }: CaseSearch): boolean =>
  patterns.some((pattern) => resolve(folder, pattern) === path);

async function findFiles(pattern: string, folder: string): Promise<string[]> {
  const path = resolve(folder, pattern);
  if (existsSync(path))
    return statSync(path).isDirectory() ? listFilesUnder(path, new Set()).filter(mayHoldCases) : [path];
  if (!/[*?[{(]/.test(pattern)) return [];
  const { glob } = await import('tinyglobby');
  const matches = await glob(pattern, { cwd: folder, absolute: true, ignore: '**/node_modules/**' });
  return matches.map((match) => resolve(match)).filter(mayHoldCases);
}

function listFilesUnder(folder: string, visited: Set<string>): string[] {
  const realPath = realpathSync(folder);
  if (visited.has(realPath)) return [];
  visited.add(realPath);
  const paths = readdirSync(folder).flatMap((name) => (HIDDEN.test(name) ? [] : join(folder, name)));
  return paths.sort().flatMap((path) => (statSync(path).isDirectory() ? listFilesUnder(path, visited) : path));
}

function mayHoldCases(path: string): boolean {
  const name = basename(path);
  if (HIDDEN.test(name) || /^agent-gate\.ya?ml$/.test(name)) return false;
  return findFormat(name) !== undefined || !BYSTANDER.test(name);
}

function withoutExtension(path: string): string {
  return path.replace(/\.\w+$/, '');
}
