import { resolve } from 'node:path';
import type { Environment } from '../../config/settings/settings.js';
import { InvalidInput } from '../../core/errors.js';
import { localGit } from '../../io/git/git.js';

export type GitSetting = [key: string, value: string];

/** How to reach the checkout's `origin` from another repository. */
export interface Origin {
  isLocal: boolean;
  objectFormat: string;
  settings: GitSetting[];
  /** Removes credentials from what git or the server said. */
  mask(text: string): string;
}

const ABOUT_CONNECTING =
  /^(http\.|credential\.|ssh\.|protocol\.(.+\.)?allow$|core\.(sshcommand|gitproxy)$|remote\.origin\.proxy|url\..+\.pushinsteadof$)/;

/** Git's own filter, switched on for the process that serves us alone, so that a plain bare repository stays quick. */
const FILTERING_UPLOAD_PACK = 'git -c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true upload-pack';

function parseSettings(listing: string): GitSetting[] {
  return listing.split('\0').map((entry) => {
    const [key = '', ...value] = entry.split('\n');
    return [key, value.length > 0 ? value.join('\n') : 'true'];
  });
}

const isCredential = ([key, value]: GitSetting): boolean =>
  key.startsWith('credential.') || (key.endsWith('.extraheader') && /^\s*authorization\s*:/i.test(value));

const withoutLogins = (text: string): string => text.replace(/(https?:\/\/)[^/\s]*@/gi, '$1');

function withToken(url: string, inherited: GitSetting[], token: string): Pick<Origin, 'settings' | 'mask'> {
  const login = Buffer.from(`x-access-token:${token}`).toString('base64');
  return {
    settings: [
      ...inherited.filter((setting) => !isCredential(setting)),
      ['remote.origin.url', url],
      [`http.${url}.extraheader`, `Authorization: Basic ${login}`],
      // Git would send the header on to wherever a redirect points.
      [`http.${url}.followredirects`, 'false'],
    ],
    mask: (text) => withoutLogins(text).replaceAll(login, '***').replaceAll(token, '***'),
  };
}

export async function findOrigin(cwd: string, env: Environment, token: string | undefined): Promise<Origin> {
  const git = localGit(cwd, env);
  const [repository, remote, config] = await Promise.all([
    git.run(['rev-parse', '--show-object-format', '--show-toplevel']),
    git.run(['remote', 'get-url', 'origin']),
    git.run(['config', '--list', '-z']),
  ]);
  const failed = [repository, remote, config].find(({ code }) => code !== 0);
  if (failed) {
    throw new InvalidInput(
      `A history in git needs a checkout with a remote named origin (${failed.stderr.trim().split('\n')[0]}). ` +
        'Check the repository out first (actions/checkout in a workflow), or keep the history in a folder.',
    );
  }
  const [objectFormat = '', top = ''] = repository.stdout.toString().split('\n');
  const url = remote.stdout.toString().trim();
  const inherited = parseSettings(config.stdout.toString()).filter(([key]) => ABOUT_CONNECTING.test(key));

  const isPath = !/^[^/\\]{2,}:/.test(url);
  const isLocal = isPath || url.startsWith('file://');
  if (token && /^https?:\/\//i.test(url)) {
    return { isLocal, objectFormat, ...withToken(withoutLogins(url), inherited, token) };
  }
  const settings: GitSetting[] = [
    ...inherited,
    ['remote.origin.url', isPath && !url.startsWith('~') ? resolve(top, url) : url],
  ];
  if (isLocal) settings.push(['remote.origin.uploadpack', FILTERING_UPLOAD_PACK]);
  return { isLocal, objectFormat, settings, mask: withoutLogins };
}
