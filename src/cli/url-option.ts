import { InvalidInput } from '../input/problem.js';
import type { Project } from '../run/project.js';

/** Not an option parser, whose message would repeat an address that may hold a credential. */
export function wholeUrl(written: string): URL {
  if (/^\s*https?:\/\//i.test(written) && URL.canParse(written)) return new URL(written);
  throw new InvalidInput(
    '--url needs a whole address that starts with http:// or https://, such as http://localhost:3000.',
  );
}

/** Says so when the address that will be asked is not the one that `--url` meant. */
export function urlWarnings(url: string, { settingsFile, settings }: Project): string[] {
  if (!settingsFile.variables.has('DEPLOYMENT_URL')) {
    return [
      `--url changes nothing, because ${settingsFile.file} does not use \${DEPLOYMENT_URL}. Start agent.url with it.`,
    ];
  }
  const path = wholeUrl(url).pathname.replace(/\/$/, '');
  const isDoubled = path !== '' && new URL(settings.agent.url).pathname.endsWith(path + path);
  return isDoubled
    ? ['--url ends in the path that agent.url adds to it, so the path is there twice. Give --url without it.']
    : [];
}
