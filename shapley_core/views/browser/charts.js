// Draws all of a view's charts at once, so that none is ever seen with another view's numbers.

import { differences, merged } from "./figures.js";
import { markInputs } from "./lighting.js";
import { saveButtons } from "./saving.js";
import { canSketch, eraseSketch, sketch, withThinClouds } from "./sketch.js";

const NARROW = 480;
const PHONE = 640;
// Milliseconds with no new view, after which Plotly draws what was only sketched.
const [PAUSE, PAUSE_IN_A_DRAG] = [60, 300];

const charts = new Set();
let finishing;

function themeOf(element) {
  const style = getComputedStyle(element);
  return ["--st-text-color", "--st-background-color", "--st-font"].map((name) => style.getPropertyValue(name).trim());
}

function layoutOf(root, { layout }) {
  return root.clientWidth < NARROW && layout.meta?.narrow ? merged(layout, layout.meta.narrow) : layout;
}

export function setHeights(page) {
  const heights = [...page.querySelectorAll(".se-chart")].map((root) => [root, layoutOf(root, root.source.figure).height]);
  for (const [root, height] of heights) root.style.height = `calc(${height}px * var(--se-fit, 1))`;
}

function styled(root, figure) {
  const { ink, paper, isLarge, theme } = root.look;
  const [text, background, font] = theme;
  const layout = layoutOf(root, figure);
  const scale = innerWidth < 560 ? 0.85 : isLarge ? (1.3 * root.clientHeight) / layout.height : 1;
  const spec = JSON.parse(JSON.stringify({ data: figure.data, layout }), function (key, value) {
    const isColour = /color$|^shadow$/.test(key) && typeof value === "string";
    if (isColour) return value.replaceAll(ink, text).replaceAll(paper, background);
    const isStroke = key === "width" && !this.type && !this.array;
    return typeof value === "number" && ((key === "size" && !("start" in this)) || isStroke) ? value * scale : value;
  });
  const size = { width: root.clientWidth, height: root.clientHeight };
  Object.assign(spec.layout, size, { modebar: { bgcolor: background, color: text } });
  spec.layout.font = { ...spec.layout.font, family: font };
  fitBarLabels(spec, root.clientWidth);
  return spec;
}

function fitBarLabels(spec, width) {
  const labelled = spec.data.filter((t) => t.type === "bar" && t.textposition === "outside" && t.orientation !== "h");
  const room = (0.9 * (width - 70)) / labelled.reduce((count, trace) => count + trace.y.length, 0);
  for (const trace of labelled) {
    const isCrowded = room < 24;
    const wanted = trace.textfont?.size ?? spec.layout.font.size;
    trace.textangle = isCrowded ? -90 : 0;
    trace.textfont = { ...trace.textfont, size: Math.min(wanted, Math.max(9, isCrowded ? 0.9 * room : room / 2.3)) };
  }
}

function plot(root, figure = root.source.figure) {
  root.config ??= { displaylogo: false, modeBarButtons: [saveButtons()] };
  root.shown = root.drawn = figure;
  const spec = styled(root, root.drawn);
  eraseSketch(root);
  root.classList.remove("se-sketched");
  Plotly.react(root, spec.data, spec.layout, root.config);
  markInputs(root);
  markKnobs(root, spec.layout.shapes);
}

// The style sheet gives a knob to each upright line of a chart that can be dragged.
function markKnobs(root, shapes) {
  for (const path of root.querySelectorAll(".shapelayer path")) {
    const { type, x0, x1 } = shapes[path.dataset.index];
    path.classList.toggle("se-marker", type === "line" && x0 === x1);
  }
}

function update(root, look) {
  const { figure } = root.source;
  const hasNewLook = JSON.stringify(look) !== JSON.stringify(root.look);
  root.look = look;
  if (hasNewLook) return plot(root);
  if (canMove(root, figure)) return move(root, figure);
  plot(root, withThinClouds(figure));
  if (canMove(root, figure)) move(root, figure);
  else plot(root);
}

const canMove = (root, figure) => canSketch(root, figure, [root.drawn, root.shown].flatMap((before) => differences(before, figure)));

function move(root, figure) {
  const moves = differences(root.shown, figure);
  if (!moves.length) return;
  sketch(root, figure, moves);
  root.shown = figure;
  root.data = figure.data;
  root.layout.shapes = figure.layout.shapes;
  root.classList.add("se-sketched");
}

// One chart at a time, so that the page never stalls for long.
function finishSketches() {
  const root = [...charts].find((one) => one.matches(".se-sketched"));
  if (!root) return;
  plot(root);
  finishing = setTimeout(finishSketches);
}

export function drawCharts(page, view, isInDrag) {
  for (const root of charts) {
    if (root.isConnected) continue;
    // Plotly ends a drawing after it returns, and the next view can come before that.
    setTimeout(() => Plotly.purge(root));
    charts.delete(root);
  }
  setHeights(page);
  const shared = { ...view.colours, isLarge: view.isPresenting, theme: themeOf(page) };
  const sized = [...page.querySelectorAll(".se-chart")].map((root) => [root, [root.clientWidth, root.clientHeight]]);
  for (const [root, size] of sized.filter(([, [width]]) => width)) {
    charts.add(root);
    update(root, { ...shared, size });
  }
  clearTimeout(finishing);
  finishing = setTimeout(finishSketches, isInDrag ? PAUSE_IN_A_DRAG : PAUSE);
}

// On a phone the chart may be a screen away, so it comes to the finger for the length of a drag.
export function peek(slider) {
  const all = [...document.querySelectorAll(".se-chart:not([data-chart=pinned])")];
  const isAfter = (root) => slider.compareDocumentPosition(root) & Node.DOCUMENT_POSITION_FOLLOWING;
  const root = all.find(isAfter) ?? all.at(-1);
  if (!root || innerWidth > PHONE) return;
  const [chart, own] = [root.getBoundingClientRect(), slider.getBoundingClientRect()];
  if (chart.top > 30 && chart.bottom < innerHeight + 10) return;
  root.parentElement.style.minHeight = `${root.parentElement.offsetHeight}px`;
  root.style.width = `${chart.width}px`;
  root.dataset.peek = own.top > innerHeight - own.bottom ? "top" : "bottom";
}

export function stopPeeking() {
  for (const root of document.querySelectorAll("[data-peek]")) {
    root.parentElement.style.minHeight = root.style.width = "";
    delete root.dataset.peek;
  }
}
