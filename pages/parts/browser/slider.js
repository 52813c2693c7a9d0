// The slider. While it moves the page shows its frames, and on release the page is asked for the value itself.
// Its host loads the frames and takes the value: the server, or a saved file that has nobody to ask.

import { charts, preview, restore, rootOf } from "./charts.js";
import { between } from "./figures.js";
import { followTexts, loadKatex, restoreTexts } from "./texts.js";

const PLAY_SECONDS = 6;
const SECONDS_A_STEP = 0.8;
const COMMIT_DELAY = 180; // A held arrow key commits once, when it comes to rest.
const TEXT_PAUSE = 90; // Nobody reads faster.
const EAGER_DELAY = 400;

const sliders = new Set();
const isBusy = (slider) => slider.isMoving || slider.sent !== null;
export const isAnyBusy = () => [...sliders].some(isBusy);

// Frames

function loadFrames(slider) {
  if (!slider.isConnected || (slider.frames && !slider.frames.hasFailed)) return;
  loadKatex();
  slider.frames = slider.host.load(slider.source, () => {
    slider.dataset.ready = Boolean(slider.frames?.isDone);
    if (slider.isMoving) followSoon(slider);
  });
  slider.dataset.ready = slider.frames.isDone;
}

function dropFrames(slider) {
  if (slider.frames) Object.assign(slider.frames, { isDropped: true }).stop?.();
  slider.frames = null;
  slider.dataset.ready = false;
}

function follow(slider) {
  cancelAnimationFrame(slider.frame);
  slider.frame = null;
  // Until the page has heard of another slider's move, these frames are of the page before it.
  const frames = [...sliders].some((other) => other !== slider && other.sent !== null) ? null : slider.frames;
  const value = slider.current;
  for (const root of charts.values()) {
    const pair = frames?.around(root.source.name, value);
    preview(root, pair && between(...pair), frames);
  }
  const texts = () => {
    slider.textTimer = null;
    slider.textsAt = performance.now();
    followTexts(slider.frames && frames && slider.frames, slider.current, !slider.isMoving);
  };
  slider.textTimer ??= setTimeout(texts, TEXT_PAUSE - (performance.now() - (slider.textsAt ?? 0)));
}

function followSoon(slider) {
  slider.frame ??= requestAnimationFrame(() => follow(slider));
}

// On a phone the chart may be a screen away, so it comes to the finger for the length of a drag.
function peek(slider) {
  const all = [...document.querySelectorAll(".se-chart")];
  const isAfter = (root) => slider.compareDocumentPosition(root) & Node.DOCUMENT_POSITION_FOLLOWING;
  const root = all.find(isAfter) ?? all.at(-1);
  if (!root || innerWidth > 640) return;
  const [chart, own] = [root.getBoundingClientRect(), slider.getBoundingClientRect()];
  if (chart.top > 30 && chart.bottom < innerHeight + 10) return;
  root.parentElement.style.minHeight = `${chart.height}px`;
  root.style.width = `${chart.width}px`;
  root.dataset.peek = own.top > innerHeight - own.bottom ? "top" : "bottom";
}

function stopPeeking() {
  for (const root of document.querySelectorAll("[data-peek]")) {
    root.parentElement.style.minHeight = root.style.width = "";
    delete root.dataset.peek;
  }
}

// Moves

function showValue(slider, value) {
  const { low, high } = slider.source;
  slider.current = value;
  slider.input.value = value;
  slider.box.value = +value.toPrecision(10);
  slider.box.setCustomValidity("");
  slider.style.setProperty("--filled", `${(100 * (value - low)) / (high - low)}%`);
}

function move(slider, value) {
  if (!slider.isMoving) peek(slider);
  // A saved file has each slider's frames only with the others where they were.
  if (slider.host.rest) for (const other of sliders) showValue(other, other.source.value);
  slider.dataset.held = slider.isMoving = true;
  clearTimeout(slider.timer);
  document.body.classList.add("se-moving");
  loadFrames(slider);
  showValue(slider, value);
  followSoon(slider);
}

function stopMoving(slider) {
  setPlaying(slider, null);
  clearTimeout(slider.timer);
  cancelAnimationFrame(slider.frame);
  slider.frame = null;
  slider.dataset.held = slider.isMoving = false;
  stopPeeking();
}

function commit(slider) {
  if (!slider.isConnected || !slider.isMoving) return;
  stopMoving(slider);
  follow(slider);
  if (slider.host.rest) {
    slider.host.rest(slider.current);
    return document.body.classList.remove("se-moving");
  }
  const isNews = slider.current !== slider.source.value || slider.sent !== null;
  slider.sent = slider.current;
  if (isNews) slider.host.send(slider.sent);
  if (slider.sent === slider.source.value) settle(slider);
}

function commitSoon(slider) {
  clearTimeout(slider.timer);
  slider.timer = setTimeout(() => commit(slider), COMMIT_DELAY);
}

// The page has gone on to something else, to which a move that began before does not belong.
function abandon(slider) {
  if (!isBusy(slider)) return;
  stopMoving(slider);
  settle(slider);
}

addEventListener("se-visit", () => sliders.forEach(abandon));

// The page has heard. Once it has answered in full, what it computed replaces whatever still shows a frame.
export function leaveFrames(isAnswered) {
  const finish = () => {
    if (isAnyBusy()) return;
    if (isAnswered?.() === false) return void setTimeout(finish, 30);
    for (const one of sliders) one.textTimer = void clearTimeout(one.textTimer);
    for (const root of charts.values()) if (root.isPreview) restore(root);
    restoreTexts();
    document.body.classList.remove("se-moving");
  };
  if (document.body.matches(".se-moving")) setTimeout(finish, 30);
}

function settle(slider) {
  slider.sent = null;
  slider.textTimer = void clearTimeout(slider.textTimer);
  showValue(slider, slider.source.value);
  leaveFrames(slider.host.isAnswered);
}

function setPlaying(slider, handle) {
  if (handle === null) cancelAnimationFrame(slider.playing);
  slider.playing = handle;
  slider.querySelector(".se-play").setAttribute("aria-pressed", handle !== null);
}

function play(slider) {
  const { low, high, step, stepped } = slider.source;
  const seconds = stepped ? Math.min(20, (SECONDS_A_STEP * (high - low)) / step) : PLAY_SECONDS;
  const started = performance.now();
  const tick = () => {
    if (!slider.isConnected) return abandon(slider);
    const done = Math.min(1, (performance.now() - started) / (1000 * seconds));
    slider.input.value = low + done * (high - low); // The track rounds it to a step.
    move(slider, slider.input.valueAsNumber);
    if (done < 1) setPlaying(slider, requestAnimationFrame(tick));
    else commit(slider);
  };
  tick();
}

function takeTyped(slider) {
  const [least, most] = slider.host.rest ? [slider.source.low, slider.source.high] : slider.source.bounds;
  const typed = slider.box.value.trim().replace("−", "-").replace(",", ".");
  const value = typed ? +(+typed).toPrecision(10) : NaN; // As the address holds it.
  const isWhole = !slider.source.stepped || Number.isInteger(value);
  if (!(value >= least && value <= most && isWhole)) {
    slider.box.setCustomValidity(`Type a ${slider.source.stepped ? "whole " : ""}number from ${least} to ${most}.`);
    return slider.box.reportValidity();
  }
  move(slider, value);
  commit(slider);
}

function build(slider) {
  slider.innerHTML = `<label><span></span><input type="text" size="1" autocomplete="off"></label><input type="range">
    <div><button type="button" data-step="-1"></button><button type="button" data-step="1"></button><button type="button" class="se-play"></button></div>`;
  const [box, input] = slider.querySelectorAll("input");
  Object.assign(slider, { box, input, sent: null, isMoving: false });
  setPlaying(slider, null);
  for (const type of ["pointerenter", "focusin"]) slider.addEventListener(type, () => loadFrames(slider));
  input.addEventListener("input", () => {
    setPlaying(slider, null);
    move(slider, input.valueAsNumber);
  });
  input.addEventListener("keydown", () => (slider.byKey = true));
  input.addEventListener("pointerdown", () => (slider.byKey = false));
  // No change event comes if the thumb is let go where it started, so release is watched as well.
  for (const type of ["change", "pointerup", "touchend"]) {
    input.addEventListener(type, () => (slider.byKey ? commitSoon : commit)(slider));
  }
  box.addEventListener("focus", () => box.select());
  box.addEventListener("input", () => box.setCustomValidity(""));
  box.addEventListener("change", () => takeTyped(slider));
  for (const button of slider.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => {
      setPlaying(slider, null);
      input.stepUp(+button.dataset.step);
      move(slider, input.valueAsNumber);
      commitSoon(slider);
    });
  }
  slider.querySelector(".se-play").addEventListener("click", () => (slider.playing === null ? play : commit)(slider));
}

export function showSlider(parent, data, host) {
  const slider = rootOf(parent, "se-slider", build);
  const before = slider.source;
  if (before?.control !== data.control) abandon(slider);
  Object.assign(slider, { source: data, host });
  sliders.add(slider);
  if (["page", "query", "low", "high"].some((key) => before?.[key] !== data[key])) dropFrames(slider);
  Object.assign(slider.dataset, { slider: data.name, small: data.small, stepped: data.stepped });
  slider.querySelector("span").textContent = data.label;
  const names = [`${data.label}, typed`, data.label, "Step back", "Step on", `Play: sweep ${data.label} over its range`];
  slider.querySelectorAll("input, button").forEach((one, i) => one.setAttribute("aria-label", names[i]));
  Object.assign(slider.input, { min: data.low, max: data.high, step: data.step });
  const isTyping = document.activeElement === slider.box && slider.sent === null && before?.value === data.value;
  if (slider.isMoving) loadFrames(slider);
  else if (!isTyping && (slider.sent === null || slider.sent === data.value)) settle(slider);
}

// Streamlit tells no one when a slider leaves the page. The first that stays is the likeliest to be dragged.
setInterval(() => {
  for (const slider of sliders) {
    if (slider.isConnected) continue;
    sliders.delete(slider);
    abandon(slider);
    dropFrames(slider);
  }
  const first = document.querySelector(".se-slider[data-small=false]") ?? document.querySelector(".se-slider");
  if (!first?.source.eager) return;
  const isIdle = first.host.isAnswered() && !document.body.matches(".se-moving");
  if (isIdle && first.wasIdle && !first.frames) loadFrames(first);
  first.wasIdle = isIdle;
}, EAGER_DELAY / 2);
