// A saved file: views come from the slides that standalone.py packed into it. Slide 3's address is "3".

import { pathOf } from "./address.js";
import { html } from "./html.js";
import { library } from "./libraries.js";
import { render } from "./preact.js";
import { viewOf } from "./slides.js";
import { Viewer } from "./viewer.js";

const packed = [...document.querySelectorAll(".slide")];
const slides = [];
const slideAt = (number) => (slides[number] ??= unpacked(packed[number - 1]).then(JSON.parse));

async function viewAt(address) {
  const number = +pathOf(address);
  const steps = { back: number > 1 && { to: `${number - 1}` }, on: number < packed.length && { to: `${number + 1}` } };
  return { ...viewOf(await slideAt(number), address), steps };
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

await library("plotly");
addEventListener("hashchange", openLinked);
openLinked();
