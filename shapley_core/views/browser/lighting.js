// Point at an input anywhere, and it lights up everywhere. Whatever belongs to one has its name as `data-input`.

import { panelAt, valueAlong } from "./handles.js";

const rules = document.head.appendChild(document.createElement("style"));
let lit;

// A lesson may write x₁ where a formula has x1.
const plain = (name) => name?.normalize("NFKC");

// One rule outlasts every redraw, where a class on each mark would not.
export function light(name) {
  if (plain(name) === lit) return;
  lit = plain(name);
  const own = `[data-input="${CSS.escape(lit)}"]`;
  const fading = `.se-chart [data-input]:not(${own}) { opacity: 0.22 !important; }`;
  rules.textContent = lit ? `${fading} .se-app :is(span, tr, .se-box)${own} { background: var(--tint); }` : "";
}

const namesOn = (chart, letter) => chart.source.figure.layout.meta?.inputs?.[letter];

// The axis whose positions are inputs, if there is just one.
function inputAxis(chart) {
  const letters = ["x", "y"].filter((letter) => Array.isArray(namesOn(chart, letter)));
  return letters.length === 1 ? letters[0] : undefined;
}

// After Plotly has drawn.
export function markInputs(chart) {
  const mark = (element, name) => (name && element ? (element.dataset.input = plain(name)) : element?.removeAttribute("data-input"));
  const letter = inputAxis(chart);
  for (const group of chart.querySelectorAll(".scatterlayer .trace, .barlayer .trace")) {
    const trace = chart.drawn.data[group.__data__[0].trace.index];
    mark(group, typeof trace.meta === "string" && trace.meta);
    const names = Array.isArray(trace.meta) ? trace.meta : letter && trace[letter].map((at) => namesOn(chart, letter)[Math.round(at)]);
    if (!names) continue;
    for (const point of group.querySelectorAll("g.point, .textpoint, .errorbar")) mark(point, names[point.__data__.i]);
  }
  for (const axis of ["x", "y"]) {
    const names = namesOn(chart, axis);
    mark(chart.querySelector(`.g-${axis}title`), typeof names === "string" && names);
    for (const tick of chart.querySelectorAll(`.${axis}tick`)) mark(tick, Array.isArray(names) && names[Math.round(tick.__data__.x)]);
  }
}

// A short bar is hard to hit, so its whole column or row counts.
export function inputInChart(chart, event) {
  const letter = inputAxis(chart);
  const panel = letter && !event.target.closest(".modebar, .legend") && panelAt(chart, event, event.target.closest("[data-input]") ? Infinity : 0);
  if (panel) return namesOn(chart, letter)[Math.round(valueAlong(chart, panel[`${letter}axis`], event))];
  const meta = chart._hoverdata?.[0]?.data.meta;
  return typeof meta === "string" ? meta : undefined;
}

export function lightAsPointed(viewer) {
  const point = (event) => {
    const chart = event.target.closest(".se-chart");
    const name = event.target.closest("[data-input]")?.dataset.input ?? (chart ? inputInChart(chart, event) : undefined);
    light(viewer.gesture ? undefined : name);
  };
  for (const type of ["pointermove", "pointerdown"]) viewer.root.addEventListener(type, point);
  // A finger leaves as it lifts, so what it has tapped stays lit until the next tap.
  viewer.root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || light());
  viewer.root.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && light(target.closest("[data-input]")?.dataset.input));
}

// The arrow keys go from one input to the next. Returns the input that is lit.
export function lightNext(chart, steps) {
  const names = namesOn(chart, inputAxis(chart));
  const at = names.findIndex((name) => plain(name) === lit);
  const name = at < 0 ? names[0] : names.at((at + steps) % names.length);
  light(name);
  return name;
}

export const hasInputAxis = (chart) => Boolean(inputAxis(chart));
