import { readSettings } from '../config/settings/read.js';
import type { SettingsFile } from '../config/settings/settings.js';
import { type Project, warnOfUrl } from '../engine/project.js';
import type { GitHubDeployment } from './deployment.js';
import type { Trigger } from './event.js';
import type { Job } from './job.js';
import { isDashboard } from './platforms.js';

const SET_THE_ADDRESS = "Set DEPLOYMENT_URL under the step's env to the address of the service";

/** The settings, with the deployment's address as `DEPLOYMENT_URL`. `lacksAddress` means that they need one that is not there. */
export function readJobSettings(
  { url, isAnnounced }: Pick<Trigger, 'url' | 'isAnnounced'>,
  { config, root, env, inputs, token, toolkit }: Job,
): SettingsFile & { lacksAddress: boolean } {
  const addresses = [inputs.url, url, env.DEPLOYMENT_URL].flatMap((address) => address || []);
  const usable = addresses.find((address) => !isDashboard(address));
  const read = (DEPLOYMENT_URL?: string): SettingsFile =>
    readSettings({ file: config, cwd: root, env: { ...env, DEPLOYMENT_URL } });
  const settingsFile = read(usable);
  // A default such as ${DEPLOYMENT_URL:-http://localhost:3000} is not the deployment either.
  const isExpected = addresses.length > 0 || (isAnnounced === true && !settingsFile.settings?.agent.start);
  const lacksAddress = !usable && isExpected && read('http://unset.invalid').variables.has('DEPLOYMENT_URL');
  if (lacksAddress) {
    const message =
      addresses.length > 0
        ? `The deployment's address is the platform's dashboard and not the agent, so nothing was sent to it. ${SET_THE_ADDRESS}.`
        : `The deployment has no address. ${SET_THE_ADDRESS}, or leave this deployment out with the input environments.`;
    settingsFile.problems.push(settingsFile.problemAt(['agent', 'url'], message));
    settingsFile.settings = undefined;
  }
  if (token) settingsFile.secrets.push(token);
  for (const secret of settingsFile.secrets) toolkit.setSecret(secret);
  return Object.assign(settingsFile, { lacksAddress });
}

/** For a commit that is not run. Only the agent's name is taken, and with no variable that a fork could spell out. */
export const readUntrustedSettings = ({ config, root }: Job): SettingsFile =>
  readSettings({ file: config, cwd: root, env: {} });

/** The settings may send the cases to another agent than the one that was deployed. */
export function warnAboutAddress(project: Project, { url, preview }: GitHubDeployment, { inputs, log }: Job): void {
  if (inputs.url !== undefined) {
    const warnings = warnOfUrl(inputs.url, 'The input "url"', project);
    project.warnings.push(...warnings);
    warnings.forEach(log.warn);
  } else if (
    preview &&
    url &&
    URL.canParse(url) &&
    !isDashboard(url) &&
    !project.settings.agent.url.startsWith(new URL(url).origin)
  ) {
    // Only in the log: an agent may rightly be served apart from the site that the event names.
    warnOfUrl(url, "The preview's address", project).forEach(log.warn);
  }
}
