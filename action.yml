name: agent-gate
description: Asks a newly deployed AI agent your test cases, scores it against the last good version and blocks a regression.
branding:
  icon: shield
  color: green

inputs:
  config:
    description: The settings file, relative to the workspace.
    default: agent-gate.yml
  agent-version:
    description: The version's name. By default what the agent reports, else the name that this commit had before, else the next vN.
  url:
    description: The value of DEPLOYMENT_URL in the settings. By default the address in the deployment event.
  github-token:
    description: The token for the comment, the commit status, the check run and the history.
    default: ${{ github.token }}
  preview:
    description: true, false, or auto to tell from the event. A preview never becomes the baseline.
    default: auto
  monitor:
    description: true to ask whatever is live and change no score, false, or auto to do so on a schedule.
    default: auto
  environments:
    description: The environments to test, as globs separated by commas or lines. A deployment to any other is skipped.
    default: "*"
  release-environments:
    description: The environments whose deployments are releases, as globs separated by commas or lines. auto stands for the usual names of production.
    default: auto
  projects:
    description: The projects, sites or services to test, as globs separated by commas or lines. A deployment of any other is skipped.
    default: "*"
  accept:
    description: A reason to let this release through and make it the baseline. Counts only on workflow_dispatch.
  budget:
    description: The most that this run may spend, in place of credits.budget in the settings.
  history:
    description: Where the history is kept, as git, git:REF or a folder.
    default: git
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  check:
    description: Whether to publish a status and a check run on the deployed commit.
    default: "true"
  upload:
    description: Whether to upload the HTML report as an artifact and link to it.
    default: "true"
  allow-forks:
    description: Whether to run a fork's commit on an event that has secrets. A fork's settings can send them anywhere.
    default: "false"
  estimate-only:
    description: Whether to report what a run would cost, and ask nothing.
    default: "false"

outputs:
  verdict:
    description: passed, blocked, invalid, no_credits, incomplete or skipped.
  headline:
    description: The verdict and its reason, in one line.
  version:
    description: The version that was tested.
  passed:
    description: How many cases passed.
  total:
    description: How many cases can be scored.
  score-line:
    description: 'The score of this version and of earlier releases, such as "v3: 5/5 · v2: 4/5".'
  regressions:
    description: How many cases regressed.
  baseline:
    description: The version that it was compared with.
  rollback-to:
    description: For a blocked release, the best version to go back to.
  rollback-commit:
    description: The commit of that version.
  estimate:
    description: The expected cost, in the unit of the settings. Empty when unknown.
  spent:
    description: What the run cost, in the unit of the settings. Empty when unknown.
  report-url:
    description: The address of the uploaded HTML report.
  json-report:
    description: The path of the run as JSON.
  html-report:
    description: The path of the HTML report.
  junit-report:
    description: The path of the JUnit XML report.

runs:
  using: node24
  main: dist/action/index.js
  post: dist/action/post.js
