// `npm run pictures` remakes the pictures in docs/images from real runs. With GALLERY=FOLDER it also
// shoots every scene there, folded and unfolded, light, dark and on a phone, to look over a change of design.
import { join } from 'node:path';
import { test } from 'vitest';
import { renderMarkdown, renderProblemsMarkdown } from '../src/report/markdown/comment.js';
import { openPage, PHONE } from '../test/browser/page.js';
import { renderGfm } from '../test/report/gfm.js';
import { HTML_SCENES } from '../test/report/html-scenes.js';
import { SCENES } from '../test/report/scenes.js';
import { CASES, ON_GITHUB, openShop } from '../test/report/shop.js';

const GALLERY = { ...SCENES, ...HTML_SCENES };

const COMMENT_STYLE = `
body { margin: 0; padding: 8px; background: #fff; color: #1f2328; font: 14px/1.5 system-ui, "Noto Sans", sans-serif; }
article { border: 1px solid #d1d9e0; border-radius: 6px; }
header { padding: 8px 16px; border-bottom: 1px solid #d1d9e0; border-radius: 6px 6px 0 0; background: #f6f8fa; color: #59636e; }
header b { color: #1f2328; }
section { padding: 16px; }
section > :last-child { margin-bottom: 0; }
h3, p, ul, table, pre, details { margin: 0 0 16px; }
details[open] summary { margin-bottom: 16px; }
h3 { font-size: 1.25em; }
h3, th, strong { font-weight: 600; }
a { color: #0969da; }
table { display: block; width: max-content; max-width: 100%; overflow: auto; border-collapse: collapse; }
th, td { padding: 6px 13px; border: 1px solid #d1d9e0; }
tbody tr:nth-child(even), pre { background: #f6f8fa; }
sub { font-size: 75%; line-height: 0; }
code { padding: .2em .4em; border-radius: 6px; background: #eff1f3; font: 85% "DejaVu Sans Mono", monospace; }
pre { padding: 16px; border-radius: 6px; overflow: auto; }
pre code { padding: 0; background: none; }`;

const commentPage = (markdown) => `<!doctype html><meta charset="utf-8"><style>${COMMENT_STYLE}</style>
<article><header><b>github-actions</b> commented</header>
<section>${renderGfm(markdown)}</section></article>`;

const COMMENT = { viewport: { width: 830, height: 100 }, deviceScaleFactor: 1.5 };
const COMMENT_ON_A_PHONE = { viewport: { ...PHONE, height: 100 } };

const renderComment = ({ report }) => commentPage(renderMarkdown(report, ON_GITHUB, 65_000));

async function shoot(html, path, options) {
  const { page } = await openPage(html, options);
  const height = await page.evaluate(() => Math.min(document.documentElement.scrollHeight, 2200));
  await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: page.viewportSize().width, height } });
}

test('the pictures in the README', async () => {
  const blocked = await SCENES.blocked();
  await shoot(renderComment(blocked), 'docs/images/comment-blocked.png', COMMENT);
  await shoot(blocked.html, 'docs/images/report.png');
});

test.runIf(process.env.GALLERY).each(Object.keys(GALLERY))('the gallery: %s', async (name) => {
  const scene = await GALLERY[name]();
  const path = (view) => join(process.env.GALLERY, `${name}-${view}.png`);
  const comment = renderComment(scene);
  await shoot(comment, path('comment'), COMMENT);
  await shoot(comment, path('comment-phone'), COMMENT_ON_A_PHONE);
  await shoot(comment.replaceAll('<details>', '<details open>'), path('unfolded'), { viewport: COMMENT.viewport });
  await shoot(scene.html, path('light'));
  await shoot(scene.html, path('dark'), { colorScheme: 'dark' });
  await shoot(scene.html, path('phone'), { viewport: PHONE });
});

// Invalid input makes no run, so it has a comment but no HTML report.
test.runIf(process.env.GALLERY)('the gallery: invalid', async () => {
  const shop = await openShop({ cases: [{ ...CASES[0], must_contian: 'free' }, CASES[1], CASES[1]] });
  const comment = commentPage(renderProblemsMarkdown((await shop.run()).problems, ON_GITHUB));
  await shoot(comment, join(process.env.GALLERY, 'invalid-comment.png'), COMMENT);
  await shoot(comment, join(process.env.GALLERY, 'invalid-comment-phone.png'), COMMENT_ON_A_PHONE);
});
