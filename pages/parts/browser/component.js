// The app's one component. An instance is a chart, a live slider, that slider's frames, or an end of the
// line that carries the address.

import { connect, hear } from "./address.js";
import { saveButton } from "./saving.js";
import { canSketch, eraseSketch, sketch } from "./sketch.js";

const PLAY_SECONDS = 6;
const COMMIT_DELAY = 180; // A held arrow key commits once, when it comes to rest.
const SLOW_CHART_PAUSE = 120; // A chart that Plotly must redraw waits this long, so that the others stay fluid.
const NARROW = 560;

const charts = new Map();
const sliders = new Map();
const frames = new Map();
const plotly = new Promise((resolve) => {
  const script = Object.assign(document.createElement("script"), { src: new URL("plotly.js", import.meta.url) });
  script.onload = () => resolve(window.Plotly);
  document.head.append(script);
});

const idOf = (data, name = data.name) => `${data.page}/${name}`;

// Streamlit calls again with the same parent whenever the data changes, so an element is made only once.
function rootOf(parent, className, setUp) {
  let root = parent.querySelector(`.${className}`);
  if (!root) {
    root = Object.assign(document.createElement("div"), { className });
    parent.append(root);
    setUp(root);
  }
  return root;
}

// Charts

function themeOf(element) {
  const style = getComputedStyle(element);
  return ["--st-text-color", "--st-background-color", "--st-font"].map((name) => style.getPropertyValue(name).trim());
}

function styled(root, figure) {
  const { ink, paper, large } = root.source;
  const [text, background, font] = (root.theme = themeOf(root));
  const scale = large ? 1.3 : root.clientWidth < NARROW && innerWidth < NARROW ? 0.85 : 1;
  const spec = JSON.parse(JSON.stringify(figure), function (key, value) {
    const isColour = /color$|^shadow$/.test(key) && typeof value === "string";
    if (isColour) return value.replaceAll(ink, text).replaceAll(paper, background);
    const isStroke = key === "width" && !this.type && !this.array;
    return typeof value === "number" && ((key === "size" && !("start" in this)) || isStroke) ? value * scale : value;
  });
  Object.assign(spec.layout, { width: root.clientWidth, modebar: { bgcolor: background, color: text } });
  spec.layout.font = { ...spec.layout.font, family: font };
  fitBarLabels(spec, root.clientWidth);
  return spec;
}

function fitBarLabels(spec, width) {
  const labelled = spec.data.filter((t) => t.type === "bar" && t.textposition === "outside" && t.orientation !== "h");
  const room = (0.9 * (width - 70)) / labelled.reduce((count, trace) => count + trace.y.length, 0);
  const size = spec.layout.font.size;
  for (const trace of labelled) {
    const isCrowded = room < 27;
    trace.textangle = isCrowded ? -90 : 0;
    trace.textfont = { ...trace.textfont, size: Math.min(size, Math.max(9, isCrowded ? 0.9 * room : room / 2.45)) };
  }
}

async function draw(root, figure = root.source.figure) {
  const Plotly = await plotly;
  if (!root.isConnected || !root.clientWidth) return;
  root.config ??= { displaylogo: false, modeBarButtons: [["png", "svg"].map((f) => saveButton(Plotly, f))] };
  const spec = styled(root, figure);
  eraseSketch(root);
  root.shown = figure;
  await Plotly.react(root, spec.data, spec.layout, root.config);
}

function chart({ parentElement, data }) {
  const root = rootOf(parentElement, "se-chart", (created) => {
    created.setAttribute("role", "figure");
    created.resizes = new ResizeObserver(() => created.layout?.width !== created.clientWidth && drawInTurn(created));
    created.resizes.observe(created);
  });
  root.source = data;
  const signature = JSON.stringify({ ...data, caption: null });
  if (signature === root.signature && !root.isPreview) return;
  root.signature = signature;
  root.dataset.chart = data.name;
  root.style.height = `${data.figure.layout.height}px`;
  root.setAttribute("aria-label", data.description);
  if (charts.get(idOf(data)) !== root) release(idOf(data));
  charts.set(idOf(data), root);
  // While a slider is held, its frames rule: an answer to an earlier release must not pull the chart back.
  if (root.isPreview && [...sliders.values()].some((slider) => slider.isMoving)) return;
  root.isPreview = false;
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
    await new Promise((done) => setTimeout(done));
  });
}

function release(id) {
  const root = charts.get(id);
  root?.resizes.disconnect();
  if (root) window.Plotly?.purge(root);
  charts.delete(id);
}

// Frames

function between(a, b, t) {
  if (typeof a === "number" && typeof b === "number") return a + (b - a) * t;
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) return a.map((item, i) => between(item, b[i], t));
  return t < 0.5 ? a : b;
}

function preview(slider) {
  const held = frames.get(idOf(slider.source));
  if (held?.token !== slider.source.token || held.values.length < 2) return;
  const value = slider.input.valueAsNumber;
  const right = Math.max(1, held.values.findIndex((v, i) => v >= value || i === held.values.length - 1));
  const [low, high] = held.values.slice(right - 1);
  const t = Math.min(1, Math.max(0, (value - low) / (high - low)));
  for (const [name, changes] of Object.entries(held.charts)) {
    const root = charts.get(idOf(slider.source, name));
    if (!root) continue;
    const figure = structuredClone(root.source.figure);
    for (const [path, row] of changes) {
      const parent = path.slice(0, -1).reduce((node, step) => node?.[step], figure);
      if (parent) parent[path.at(-1)] = between(row[right - 1], row[right], t);
    }
    root.isPreview = true;
    const paths = changes.map(([path]) => path);
    if (root._fullLayout && canSketch(figure, paths)) sketch(root, (root.shown = figure), paths);
    else drawSoon(root, figure);
  }
}

function drawSoon(root, figure) {
  root.waiting = figure;
  root.pause ??= setTimeout(() => {
    root.pause = null;
    if (root.isPreview) draw(root, root.waiting);
  }, SLOW_CHART_PAUSE);
}

function receiveFrames({ data }) {
  if (frames.get(idOf(data))?.token !== data.token) frames.set(idOf(data), { token: data.token, ...JSON.parse(data.frames) });
  const slider = sliders.get(idOf(data));
  if (slider) markReady(slider);
  if (slider?.isMoving) preview(slider);
}

// Sliders

function markReady(slider) {
  slider.dataset.ready = frames.get(idOf(slider.source))?.token === slider.source.token;
}

function showValue(slider, value) {
  const { low, high, step } = slider.source;
  const digits = Math.max(0, Math.ceil(-Math.log10(step) - 1e-9));
  const rounded = value.toFixed(digits);
  const written = Math.abs(rounded - value) < 1e-9 ? rounded : String(+value.toPrecision(4));
  slider.querySelector("output").textContent = `= ${written.replace("-", "−")}`;
  slider.style.setProperty("--filled", `${(100 * (value - low)) / (high - low)}%`);
}

function move(slider) {
  slider.isMoving = true;
  clearTimeout(slider.timer);
  document.body.classList.add("se-moving");
  showValue(slider, slider.input.valueAsNumber);
  slider.frame ??= requestAnimationFrame(() => {
    slider.frame = null;
    preview(slider);
  });
}

function stopMoving(slider) {
  cancelAnimationFrame(slider.playing);
  setPlaying(slider, null);
  clearTimeout(slider.timer);
  cancelAnimationFrame(slider.frame);
  slider.frame = null;
  slider.isMoving = false;
}

function commit(slider) {
  if (!slider.isConnected || !slider.isMoving) return;
  if (slider.frame) preview(slider);
  stopMoving(slider);
  const value = (slider.sent = slider.input.valueAsNumber);
  if (value === slider.source.value) settle(slider);
  const held = frames.get(idOf(slider.source))?.token ?? null;
  slider.send("commit", { value, control: slider.source.control, frames: held, time: Date.now() });
}

// The page has gone on to something else, to which a move that began before does not belong.
function abandon(slider) {
  if (!slider.isMoving && slider.sent === null) return;
  stopMoving(slider);
  slider.valueBefore = slider.source.value;
  settle(slider);
}

addEventListener("se-visit", () => sliders.forEach(abandon));

// The page has answered: computed charts replace any that still show a value between frames.
function settle(slider) {
  slider.sent = null;
  slider.input.value = slider.source.value;
  showValue(slider, slider.source.value);
  document.body.classList.remove("se-moving");
  setTimeout(() => {
    for (const root of charts.values()) {
      if (!root.isPreview || slider.isMoving || slider.sent !== null) continue;
      root.isPreview = false;
      drawInTurn(root);
    }
  }, slider.source.value === slider.valueBefore ? 0 : 1500);
  slider.valueBefore = slider.source.value;
}

function setPlaying(slider, handle) {
  slider.playing = handle;
  slider.button.setAttribute("aria-pressed", handle !== null);
}

function play(slider) {
  const { low, high } = slider.source;
  const started = performance.now();
  const tick = () => {
    if (!slider.isConnected) return abandon(slider);
    const done = Math.min(1, (performance.now() - started) / (1000 * PLAY_SECONDS));
    slider.input.value = low + done * (high - low);
    move(slider);
    if (done < 1) setPlaying(slider, requestAnimationFrame(tick));
    else commit(slider);
  };
  tick();
}

function buildSlider(slider) {
  slider.innerHTML = `<label><span></span> <output></output><input type="range"></label><button type="button"></button>`;
  Object.assign(slider, { input: slider.querySelector("input"), button: slider.querySelector("button"), sent: null });
  setPlaying(slider, null);
  const { input, button } = slider;
  input.addEventListener("input", () => {
    cancelAnimationFrame(slider.playing);
    setPlaying(slider, null);
    move(slider);
  });
  input.addEventListener("keydown", () => (slider.byKey = true));
  input.addEventListener("pointerdown", () => (slider.byKey = false));
  // No change event comes if the thumb is let go where it started, so release is watched as well.
  for (const type of ["change", "pointerup", "touchend"]) {
    input.addEventListener(type, () => {
      if (slider.byKey) slider.timer = setTimeout(() => commit(slider), COMMIT_DELAY);
      else commit(slider);
    });
  }
  button.addEventListener("click", () => (slider.playing === null ? play(slider) : commit(slider)));
}

function liveSlider({ parentElement, data, setStateValue }) {
  const slider = rootOf(parentElement, "se-slider", buildSlider);
  if (slider.source?.control !== data.control) abandon(slider);
  const isNews = slider.source?.value !== data.value || slider.source?.token !== data.token;
  Object.assign(slider, { source: data, send: setStateValue });
  slider.valueBefore ??= data.value;
  if (sliders.has(idOf(data)) && sliders.get(idOf(data)) !== slider) abandon(sliders.get(idOf(data)));
  sliders.set(idOf(data), slider);
  slider.querySelector("span").textContent = data.label;
  slider.input.setAttribute("aria-label", data.label);
  slider.button.setAttribute("aria-label", `Play: sweep ${data.label} over its range`);
  Object.assign(slider.input, { min: data.low, max: data.high, step: data.step });
  markReady(slider);
  if (!slider.isMoving && (slider.sent === null || isNews)) settle(slider);
}

// Streamlit tells no one when the theme changes, or when a chart or a slider leaves the page.
setInterval(() => {
  for (const [id, slider] of sliders) {
    if (slider.isConnected) continue;
    abandon(slider);
    sliders.delete(id);
  }
  for (const [id, root] of charts) {
    if (!root.isConnected) release(id);
    else if (root.theme && String(root.theme) !== String(themeOf(root))) draw(root);
  }
}, 300);

export default function (component) {
  ({ chart, slider: liveSlider, frames: receiveFrames, visits: connect, page: hear })[component.data.role](component);
}
