// Markup as templates, and mathematics as markup.

import htm from "./htm.js";
import katex from "./katex.js";
import { h } from "./preact.js";

const REMEMBERED = 500;

export const html = htm.bind(h);

function remembering(make) {
  const made = new Map();
  return (text) => {
    if (made.size > REMEMBERED) made.clear();
    if (!made.has(text)) made.set(text, { __html: make(text) });
    return made.get(text);
  };
}

const options = { throwOnError: false, strict: false, maxSize: 20 };
// The one command that is trusted only marks an input or a handle.
const trust = ({ command }) => command === "\\htmlData";
export const typeset = remembering((latex) => katex.renderToString(latex, { ...options, trust, displayMode: true }));

// For prose, which the server has turned from Markdown into HTML.
export const withMath = remembering((markup) => {
  const holder = Object.assign(document.createElement("template"), { innerHTML: markup });
  for (const math of holder.content.querySelectorAll(".math")) math.innerHTML = katex.renderToString(math.textContent, options);
  return holder.innerHTML;
});
