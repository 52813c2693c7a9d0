// A saved file: views come from the slides that saving.py packed into it. Slide 3's address is "3".

import { pathOf, stemOf, valueIn } from "./address.js";
import { changed } from "./figures.js";
import { html } from "./html.js";
import { loadPlotly, unpacked } from "./packed.js";
import { render } from "./preact.js";
import { Viewer } from "./viewer.js";

const packed = [...document.querySelectorAll(".slide")];
const slides = [];
const slideAt = (number) => (slides[number] ??= unpacked(packed[number - 1]).then(JSON.parse));

// A slider stops only where the file has a view, and each of those has the other sliders as they were saved.
function withStops(node, stops) {
  if (node.nodes) return { ...node, nodes: node.nodes.map((inner) => withStops(inner, stops)) };
  if (node.role !== "slider") return node;
  if (!stops[node.name]) return { role: "fixed", name: node.name, text: `${node.label}: ${node.value}` };
  return { ...node, stops: stops[node.name].map(([value]) => value), default: undefined, resets: Object.keys(stops).map(stemOf) };
}

async function viewAt(address) {
  const number = +pathOf(address);
  const { view: saved, stops, note } = await slideAt(number);
  const moved = Object.keys(stops).find((key) => valueIn(address, key));
  const [, differences] = stops[moved]?.find(([value]) => +value.toPrecision(10) === +valueIn(address, moved)) ?? [null, []];
  const view = withStops(differences.reduce((tree, [path, now]) => changed(tree, path, now), saved), stops);
  const steps = { back: number > 1 && { to: `${number - 1}` }, on: number < packed.length && { to: `${number + 1}` } };
  return { ...view, nodes: [...view.nodes, { role: "remark", name: "saved", text: note }], steps };
}

const linked = () => (packed[location.hash.slice(1) - 1] ? String(+location.hash.slice(1)) : "1");
const [root, turner] = ["div", "nav"].map((tag) => document.body.appendChild(document.createElement(tag)));

function showNumber(number) {
  if (packed.length < 2) return;
  const button = (direction, label, sign) => html`<button aria-label=${label} onClick=${() => viewer.step(direction)}>${sign}</button>`;
  render(html`${button("back", "Back", "‹")} <output>${number} / ${packed.length}</output> ${button("on", "On", "›")}`, turner);
  if (number !== linked()) location.replace(`#${number}`);
}

const viewer = new Viewer(root, {
  isDeck: true,
  watch: (address, signal, take) => viewAt(address).then(take),
  record: (address) => showNumber(pathOf(address)),
});

function openLinked() {
  if (linked() !== pathOf(viewer.wanted ?? "")) viewer.arrive(linked());
  showNumber(linked());
}

await loadPlotly();
addEventListener("hashchange", openLinked);
openLinked();
