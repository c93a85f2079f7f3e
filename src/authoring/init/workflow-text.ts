import { stringify } from 'yaml';

const fromSecrets = (name: string): string => `${name}: \${{ secrets.${name} }}`;

/** `config` is relative to the repository's root; `secrets` are the variables that the settings read. */
export function workflowText(config: string, secrets: string[]): string {
  const inputs =
    config === 'agent-gate.yml' ? [] : ['with:', `  config: ${stringify(config, { lineWidth: 0 }).trimEnd()}`];
  const env =
    secrets.length > 0
      ? ['env:', ...secrets.map((name) => `  ${fromSecrets(name)}`)]
      : ['# Pass each secret that the settings read:', '# env:', `#   ${fromSecrets('OPENAI_API_KEY')}`];
  return `name: agent-gate

on: deployment_status

permissions:
  contents: write # the history, kept on the ref refs/agent-gate/history
  checks: write # the check run
  pull-requests: write # the comment

jobs:
  gate:
    if: github.event.deployment_status.state == 'success'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: \${{ github.event.deployment.sha }} # the cases as they were deployed
          fetch-depth: 0 # lets the audit log name who changed a case
      # Replace OWNER with the account that holds your copy of agent-gate.
      - uses: OWNER/agent-gate@main
${[...inputs, ...env].map((line) => `        ${line}\n`).join('')}`;
}
