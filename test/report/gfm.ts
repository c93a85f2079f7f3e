import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';

/** Lets raw HTML and every protocol through, so that nothing but our own escaping keeps text inert. */
export const renderGfm = (markdown) =>
  micromark(markdown, {
    allowDangerousHtml: true,
    allowDangerousProtocol: true,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  });

export const aboveTheFold = (markdown) => markdown.split('<details>')[0].trim();
