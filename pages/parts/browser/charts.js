// Draws the page's charts, and moves them through a slider's frames.

import { differences, merged } from "./figures.js";
import { saveButton } from "./saving.js";
import { canSketch, eraseSketch, sketch } from "./sketch.js";

const REDRAW_PAUSE = 120; // A chart that Plotly must redraw waits this long, so that the others stay fluid.
const NARROW = 480;

export const charts = new Map();
const plotly =
  window.Plotly ??
  new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: new URL("plotly.js", import.meta.url) });
    script.onload = () => resolve(window.Plotly);
    document.head.append(script);
  });

// Streamlit calls again with the same parent whenever the data changes, so an element is made only once.
export function rootOf(parent, className, setUp) {
  let root = parent.querySelector(`.${className}`);
  if (!root) {
    root = Object.assign(document.createElement("div"), { className });
    parent.append(root);
    setUp(root);
  }
  return root;
}

function themeOf(element) {
  const style = getComputedStyle(element);
  return ["--st-text-color", "--st-background-color", "--st-font"].map((name) => style.getPropertyValue(name).trim());
}

function layoutOf(root, { layout }) {
  return root.clientWidth < NARROW && layout.meta?.narrow ? merged(layout, layout.meta.narrow) : layout;
}

function setHeight(root, figure) {
  root.style.height = `calc(${layoutOf(root, figure).height}px * var(--se-fit, 1))`;
}

function styled(root, figure) {
  const { ink, paper, large } = root.source;
  const [text, background, font] = (root.theme = themeOf(root));
  const layout = layoutOf(root, figure);
  const scale = innerWidth < 560 ? 0.85 : large ? (1.3 * root.clientHeight) / layout.height : 1;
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

// An axis that a slider has widened stays so until something else changes, or each release would rescale it.
function withHeldAxes(root, figure) {
  if (!root.heldBy || root.heldBy.isDropped) return figure;
  const layout = { ...figure.layout };
  for (const axis of layout.meta?.holds ?? []) {
    const rows = [root.source.figure, ...root.heldBy.every(root.source.name)];
    const ends = rows.flatMap((one) => one.layout[axis]?.range ?? []);
    layout[axis] = { ...layout[axis], range: [Math.min(...ends), Math.max(...ends)] };
  }
  return { ...figure, layout };
}

async function draw(root, figure = root.source.figure) {
  const Plotly = await plotly;
  if (!root.isConnected || !root.clientWidth) return;
  root.config ??= { displaylogo: false, modeBarButtons: [["png", "svg"].map((f) => saveButton(Plotly, f))] };
  setHeight(root, figure);
  root.shown = root.drawn = withHeldAxes(root, figure);
  const spec = styled(root, root.drawn);
  eraseSketch(root);
  await Plotly.react(root, spec.data, spec.layout, root.config);
}

function redrawIfResized(root) {
  if (root.layout?.width === root.clientWidth && root.layout.height === root.clientHeight) return;
  if (root.isPreview) drawSoon(root, root.shown ?? root.source.figure);
  else drawInTurn(root);
}

export function showChart(parent, data) {
  const root = rootOf(parent, "se-chart", (created) => {
    created.setAttribute("role", "figure");
    created.resizes = new ResizeObserver(() => redrawIfResized(created));
    created.resizes.observe(created);
  });
  root.source = data;
  const signature = JSON.stringify({ ...data, caption: null });
  if (signature === root.signature && !root.isPreview) return;
  root.signature = signature;
  root.dataset.chart = data.name;
  root.setAttribute("aria-label", data.description);
  setHeight(root, data.figure);
  const id = `${data.page}/${data.name}`;
  if (charts.get(id) !== root) release(id);
  charts.set(id, root);
  // While a slider is held, its frames rule: an answer to an earlier release must not pull the chart back.
  if (!document.querySelector(".se-slider[data-held=true]")) restore(root);
}

export function restore(root) {
  root.isPreview = false;
  root.classList.remove("se-behind");
  drawInTurn(root);
}

// One chart a frame, so that the first on the page is seen before the others are drawn.
let lastDrawn = Promise.resolve();
function drawInTurn(root) {
  if (root.isQueued) return;
  root.isQueued = true;
  lastDrawn = lastDrawn.then(async () => {
    await plotly;
    root.isQueued = false;
    if (!root.isPreview) await draw(root).catch(reportError);
    await new Promise((done) => (document.hidden ? done() : requestAnimationFrame(() => setTimeout(done))));
  });
}

// With no figure, the chart fades: its numbers belong to another value.
export function preview(root, figure, frames) {
  root.isPreview = true;
  root.classList.toggle("se-behind", !figure);
  if (!figure) return;
  root.heldBy = frames;
  const held = withHeldAxes(root, figure);
  if (root._fullLayout && !root.pause && canSketch(held, differences(root.drawn, held))) {
    sketch(root, held, differences(root.shown, held));
    root.shown = held;
  } else drawSoon(root, figure);
}

function drawSoon(root, figure) {
  root.waiting = figure;
  const rested = performance.now() - (root.redrawnAt ?? 0);
  root.pause ??= setTimeout(async () => {
    root.pause = null;
    if (root.isPreview) await draw(root, root.waiting);
    root.redrawnAt = performance.now();
  }, REDRAW_PAUSE - rested);
}

function release(id) {
  const root = charts.get(id);
  root?.resizes.disconnect();
  if (root) window.Plotly?.purge(root);
  charts.delete(id);
}

// Streamlit tells no one when the theme changes, or when a chart leaves the page.
setInterval(() => {
  for (const [id, root] of charts) {
    if (!root.isConnected) release(id);
    else if (root.theme && String(root.theme) !== String(themeOf(root))) draw(root, root.isPreview ? root.shown : undefined);
  }
}, 300);
