import { createHash } from 'node:crypto';
import { STYLE } from './style.js';
import { type Content, Html, html } from './tag.js';

const hashSource = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One file that works offline, in pieces. Its policy lets its own style and script run, and nothing load. */
export function writeShell(title: string, main: Content, viewer?: { data: Html[]; script: string }): string[] {
  const own = `style-src ${hashSource(STYLE)}${viewer ? `; script-src ${hashSource(viewer.script)}` : ''}`;
  const policy = new Html(`default-src 'none'; ${own}; img-src data:; base-uri 'none'; form-action 'none'`);
  const start = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="agent-gate">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Html(STYLE)}</style></head>
<body><main>${main}</main>
`;
  const end = html`${viewer && html`<script type="module">${new Html(viewer.script)}</script>`}</body></html>\n`;
  return [start, ...(viewer?.data ?? []), end].map(({ markup }) => markup);
}
