import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../core/errors.js';
import type { Job } from './job.js';

/** The library would try for minutes, while the verdict waits for its link. */
const LONGEST_UPLOAD_S = 30;

/** Stores the report unzipped, so that it opens in the browser. Returns its address, or undefined if there is none. */
export async function uploadReport(
  file: string,
  { env, inputs, signal, log, runUrl }: Job,
): Promise<string | undefined> {
  if (!inputs.upload || !env.ACTIONS_RESULTS_URL || signal.aborted) return undefined;
  const giveUp = async (): Promise<never> => {
    await sleep(LONGEST_UPLOAD_S * 1000, undefined, { ref: false, signal });
    throw new Error(`It took more than ${LONGEST_UPLOAD_S} s.`);
  };
  try {
    const { default: artifacts } = await import('@actions/artifact');
    const uploading = artifacts.uploadArtifact(basename(file), [file], dirname(file), { skipArchive: true });
    const { id } = await Promise.race([uploading, giveUp()]);
    return `${runUrl}/artifacts/${id}`;
  } catch (error) {
    log.warn(`Could not upload the HTML report, which "upload: false" turns off: ${describeError(error)}`);
    return undefined;
  }
}
