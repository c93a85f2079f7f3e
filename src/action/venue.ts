import type { Venue } from '../report/report.js';
import type { Deployment } from './deployment.js';
import { DEFAULT_CONFIG } from './inputs.js';
import type { Job } from './job.js';

/** Links go to the commit that is checked out, because the line numbers are its. */
export function venueFor({ commit, url }: Deployment, head: string | undefined, job: Job): Venue {
  return {
    linkTo(file, line) {
      const path = file.split('/').map(encodeURIComponent).join('/');
      // GitHub draws these as a table, which has no lines to link to.
      const view = /\.[ct]sv$/i.test(file) ? '?plain=1' : '';
      return `${job.repositoryUrl}/blob/${head ?? commit}/${path}${view}#L${line}`;
    },
    config: job.config === DEFAULT_CONFIG ? undefined : job.config,
    // The `url` input may come from a secret.
    url: job.inputs.url === undefined ? url : undefined,
  };
}
