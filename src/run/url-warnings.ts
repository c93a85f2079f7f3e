import type { Project } from './project.js';

/** Says so when the address that will be asked is not the one that `url` meant. `source` names where it was given. */
export function urlWarnings(url: string, source: string, { settingsFile, settings }: Project): string[] {
  if (!settingsFile.variables.has('DEPLOYMENT_URL')) {
    return [
      `${source} changes nothing, because ${settingsFile.file} does not use \${DEPLOYMENT_URL}. Start agent.url with it.`,
    ];
  }
  const path = new URL(url).pathname.replace(/\/$/, '');
  const isDoubled = path !== '' && new URL(settings.agent.url).pathname.endsWith(path + path);
  return isDoubled
    ? [`${source} ends in the path that agent.url adds to it, so the path is there twice. Give it without the path.`]
    : [];
}
