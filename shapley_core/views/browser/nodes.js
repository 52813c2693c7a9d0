// How each role in a view's tree is drawn. A user's words are only ever set as text.

import { Button, Choice, Choices, Download, Entry, Link, Upload } from "./controls.js";
import { isSame } from "./figures.js";
import { html, withMath } from "./html.js";
import { Menu } from "./menu.js";
import { Canvas, Chart, Formula } from "./pictures.js";
import { Component } from "./preact.js";
import { Question } from "./questions.js";
import { Code, Share } from "./share.js";
import { Slider } from "./slider.js";

export const everyNode = (nodes) => nodes.flatMap((node) => [node, ...everyNode(node.nodes ?? [])]);

// An element lasts as long as its role and name do, so a control keeps the focus and a chart is not made anew.
export function Nodes({ nodes, viewer }) {
  const counts = new Map();
  return nodes.map((node) => {
    const kind = `${node.role} ${node.name ?? node.label ?? ""}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return html`<${Part} key=${`${kind} ${counts.get(kind)}`} node=${node} viewer=${viewer} />`;
  });
}

const moves = (node) => ["slider", "canvas", "chart"].includes(node.role) || node.nodes?.some(moves);

class Part extends Component {
  // A drag draws the page in every frame, and leaves most of a long form as it is.
  shouldComponentUpdate({ node, viewer }) {
    return !viewer.gesture || moves(node) || !isSame(node, this.props.node);
  }

  render({ node, viewer }) {
    const inside = node.nodes && html`<${Nodes} nodes=${node.nodes} viewer=${viewer} />`;
    return html`<${ROLES[node.role]} node=${node} viewer=${viewer}>${inside}<//>`;
  }
}

const Box = ({ node, children }) =>
  html`<div class="se-${node.role}" data-name=${node.name} data-input=${node.input?.normalize("NFKC")} style=${{ "--width": node.width }}>${children}</div>`;

class Fold extends Component {
  state = { isOpen: this.props.node.isOpen };

  render({ node, children }, { isOpen }) {
    const onToggle = ({ target }) => this.setState({ isOpen: target.open });
    return html`<details class="se-fold" data-name=${node.name} open=${isOpen} onToggle=${onToggle}>
      <summary>${node.label}</summary>
      <div class="se-box">${children}</div>
    </details>`;
  }
}

class Tabs extends Component {
  state = { chosen: 0 };

  render({ node, viewer }, { chosen }) {
    return html`<div class="se-tabs">
      <div role="tablist">
        ${node.nodes.map(
          ({ label }, at) =>
            html`<button type="button" role="tab" aria-selected=${at === chosen} onClick=${() => this.setState({ chosen: at })}>${label}</button>`,
        )}
      </div>
      ${node.nodes.map(
        ({ label, nodes }, at) =>
          html`<div class="se-box" role="tabpanel" aria-label=${label} hidden=${at !== chosen}><${Nodes} nodes=${nodes} viewer=${viewer} /></div>`,
      )}
    </div>`;
  }
}

const paragraph =
  (role) =>
  ({ node }) =>
    html`<p class="se-${node.role}" role=${role} data-name=${node.name}>${node.text}</p>`;

const Sentence = ({ node }) =>
  html`<p class="se-sentence">${node.badge && html`<span class="se-badge se-${node.precision}">${node.badge}</span>${" "}`}${node.text}</p>`;

const Table = ({ node }) =>
  html`<div class="se-table" role="region" aria-label=${node.description} tabindex="0">
    <table>
      <thead><tr>${node.header.map((cell) => html`<th>${cell}</th>`)}</tr></thead>
      <tbody>${node.rows.map((row, at) => html`<tr data-input=${node.inputs?.[at]?.normalize("NFKC")}>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table>
  </div>`;

const Drawing = ({ node }) =>
  html`<figure class="se-drawing" data-name=${node.name}><img alt=${node.description} src=${node.source} /><figcaption>${node.text}</figcaption></figure>`;

const ROLES = {
  box: Box,
  row: Box,
  columns: Box,
  navigation: ({ children }) => html`<nav class="se-navigation">${children}</nav>`,
  menu: ({ node, children }) => html`<${Menu} label=${node.label}>${children}<//>`,
  fold: Fold,
  tabs: Tabs,
  title: ({ node }) => html`<h1>${node.text}</h1>`,
  markdown: ({ node }) => html`<div class="se-markdown" data-name=${node.name} dangerouslySetInnerHTML=${withMath(node.html)} />`,
  latex: Formula,
  canvas: Canvas,
  sentence: Sentence,
  remark: paragraph("note"),
  warning: paragraph("status"),
  error: paragraph("alert"),
  fixed: paragraph(),
  place: ({ node }) => html`<p class="se-place">${node.before}<mark>${node.text}</mark>${node.after}</p>`,
  chart: Chart,
  table: Table,
  code: ({ node }) => html`<${Code} text=${node.text} />`,
  drawing: Drawing,
  choice: Choice,
  choices: Choices,
  entry: Entry,
  slider: Slider,
  button: Button,
  link: Link,
  download: Download,
  upload: Upload,
  question: Question,
  share: Share,
};
