import { describe, expect, test } from 'vitest';
import { readCiJob } from '../../src/cli/ci.js';
import { parseXml } from '../report/xml.js';
import { scratchFolder } from '../rig/folder.js';
import { createProject } from '../rig/project.js';
import { scriptedProject } from '../rig/scripted.js';
import { serve } from '../rig/servers.js';

const COMMIT = 'a1'.repeat(20);
const GITLAB = {
  ...{ CI: 'true', GITLAB_CI: 'true', GITLAB_USER_LOGIN: 'developer' },
  ...{ CI_COMMIT_SHA: COMMIT, CI_DEFAULT_BRANCH: 'main' },
};
const MERGE_REQUEST = { ...GITLAB, CI_MERGE_REQUEST_ID: '90210', CI_MERGE_REQUEST_IID: '7' };

test.each([
  ['a merge request', MERGE_REQUEST, { preview: true, pullRequest: 7, commit: COMMIT, actor: 'developer' }],
  ['the default branch', { ...GITLAB, CI_COMMIT_BRANCH: 'main' }, { preview: false, pullRequest: undefined }],
  ['another branch', { ...GITLAB, CI_COMMIT_BRANCH: 'idea' }, { preview: true }],
  ['a protected branch', { ...GITLAB, CI_COMMIT_BRANCH: 'live', CI_COMMIT_REF_PROTECTED: 'true' }, { preview: false }],
  ['a tag', { ...GITLAB, CI_COMMIT_TAG: '1.0' }, { preview: false }],
  [
    "Bitbucket's pull request",
    { CI: 'true', BITBUCKET_BUILD_NUMBER: '3', BITBUCKET_COMMIT: COMMIT, BITBUCKET_PR_ID: '7' },
    { preview: true, pullRequest: 7, commit: COMMIT },
  ],
  [
    "CircleCI's pull request",
    {
      CI: 'true',
      CIRCLECI: 'true',
      CIRCLE_SHA1: COMMIT,
      CIRCLE_PULL_REQUEST: 'acme/shop/pull/7',
      CIRCLE_USERNAME: 'dev',
    },
    { preview: true, pullRequest: 7, commit: COMMIT, actor: 'dev' },
  ],
])('%s is read from the environment', async (_, env, expected) => {
  expect(await readCiJob(env, scratchFolder())).toMatchObject(expected);
});

test('a merge request is a preview unless a flag says otherwise', async () => {
  const { deploy } = await scriptedProject({ env: MERGE_REQUEST });
  expect(await deploy()).toMatchObject({ kind: 'preview', version: 'v1-pr7', commit: COMMIT, actor: 'developer' });
  expect(await deploy({}, '--release', '--commit', 'b2b2b2b')).toMatchObject({ kind: 'release', commit: 'b2b2b2b' });
});

test("the agent need not report the job's commit, which may not be the one that it deployed", async () => {
  const { url } = await serve(() => ({ version: 'c3'.repeat(20) }));
  const { deploy } = await scriptedProject({ env: GITLAB, settings: { agent: { version: { url, wait: '0s' } } } });
  expect(await deploy()).toMatchObject({ code: 0, warnings: [expect.stringContaining('unverified')] });
  expect(await deploy({}, '--commit', COMMIT)).toMatchObject({ code: 4 });
});

test('a job on a newer commit that deploys an old version is a rollback to it', async () => {
  const env = { ...GITLAB };
  const { deploy } = await scriptedProject({ env });
  await deploy({ a: 'f' }, '--agent-version', 'one');
  env.CI_COMMIT_SHA = 'b2'.repeat(20);
  await deploy({}, '--agent-version', 'two');
  const back = await deploy({ a: 'f' }, '--agent-version', 'one');
  expect(back).toMatchObject({ code: 0, commit: COMMIT, rollback: { from: 'two' } });
});

describe('a refused run', () => {
  test.each([
    [['--junit', 'out/junit.xml'], 'no such settings file'],
    [['--url', '', '--junit=out/junit.xml'], 'is a variable unset'],
  ])('%j writes a JUnit file that says why', async (flags, why) => {
    const project = createProject({ files: { 'out/junit.xml': 'an earlier pass' } });
    expect(await project.cli('run', ...flags)).toMatchObject({ code: 2 });
    expect(parseXml(project.read('out/junit.xml'))).toBeDefined();
    expect(project.read('out/junit.xml')).toMatch(new RegExp(`errors="1".*<error message="[^"]*${why}`, 's'));
  });
});
