// A picture as a control. Each handle only moves a slider of the page, by that slider's key.

import { peek, stopPeeking } from "./charts.js";

// Pixels: of a relative drag from one end of a track to the other, around a panel, and before a press is a drag.
const [SCRUB, MARGIN, SLACK] = [240, 14, 4];
const ARROWS = { ArrowLeft: ["across", -1], ArrowRight: ["across", 1], ArrowDown: ["up", -1], ArrowUp: ["up", 1] };

const within = (value, low, high) => Math.min(high, Math.max(low, value));

// `changesAt` gives the changes of address for a place of the pointer. Nothing changes before the pointer moves or
// lifts, as a finger may be about to scroll.
export function follow(viewer, press, changesAt, { resets, onStart } = {}) {
  const element = press.currentTarget;
  const listening = new AbortController();
  const on = (type, act) => element.addEventListener(type, (event) => event.pointerId === press.pointerId && act(event), { signal: listening.signal });
  let gesture = null;
  const move = (event) => {
    if (!gesture) {
      viewer.finishTyping();
      gesture = viewer.grab();
      onStart?.();
    }
    viewer.drag(gesture, changesAt(event), { resets });
  };
  const end = (finish) => {
    listening.abort();
    stopPeeking();
    finish();
  };
  // A drag also ends if its element leaves the page, which only the document hears of.
  document.addEventListener("lostpointercapture", (event) => event.target === document && end(() => viewer.release(gesture)), { signal: listening.signal });
  press.preventDefault();
  element.setPointerCapture(press.pointerId);
  on("pointermove", (event) => (gesture || Math.hypot(event.x - press.x, event.y - press.y) > SLACK) && move(event));
  on("pointerup", (event) => (move(event), end(() => viewer.release(gesture))));
  on("pointercancel", () => end(() => viewer.cancel(gesture)));
}

// The value moves as far as the pointer does, wherever that started.
export function scrub(viewer, press, slider, onStart) {
  const [start, { low, high, resets }] = [slider.value, slider.props.node];
  const changesAt = ({ x }) => (x === press.x ? {} : slider.changesNear(within(start + ((x - press.x) * (high - low)) / SCRUB, low, high)));
  follow(viewer, press, changesAt, { resets, onStart });
}

export function pressFormula(viewer, press) {
  const slider = viewer.sliders.get(press.target.closest("[data-handle]")?.dataset.handle);
  if (!slider || press.button) return;
  const formula = press.currentTarget;
  slider.track.current.focus({ preventScroll: true }); // So that the arrow keys carry on.
  scrub(viewer, press, slider, () => peek(formula));
}

// The sliders that a chart moves. A saved file has views for only one at a time.
export function slidersOf(viewer, chart) {
  const [across, up, scrubs] = ["across", "up", "scrubs"].map((role) => viewer.sliders.get(chart.source[role]));
  return { across, up: across?.props.node.stops ? undefined : up, scrubs };
}

function placeIn(chart, { x, y }) {
  const { left, top } = chart.getBoundingClientRect();
  return { x: x - left, y: y - top };
}

export function panelAt(chart, event, margin = MARGIN) {
  const place = placeIn(chart, event);
  const holds = (axis, at) => at > axis._offset - margin && at < axis._offset + axis._length + margin;
  return Object.values(chart._fullLayout?._plots ?? {}).find(({ xaxis, yaxis }) => holds(xaxis, place.x) && holds(yaxis, place.y));
}

export const valueAlong = (chart, axis, event) => axis.p2c(placeIn(chart, event)[axis._id[0]] - axis._offset);

export function pressChart(viewer, press) {
  const chart = press.currentTarget;
  const { across, up, scrubs } = slidersOf(viewer, chart);
  const panel = panelAt(chart, press);
  if (!(across || scrubs) || !panel || press.button || press.target.closest(".modebar, .legend")) return;
  chart.focus({ preventScroll: true, focusVisible: false });
  if (scrubs) return scrub(viewer, press, scrubs);
  const changesOf = (slider, axis, event, ends) => {
    const { low, high } = slider.props.node;
    const value = valueAlong(chart, (chart._fullLayout._plots[panel.id] ?? panel)[axis], event);
    return slider.changesNear(within(value, ...(ends ?? [low, high])));
  };
  const changesAt = (event) => ({
    ...changesOf(across, "xaxis", event, chart.source.figure.layout.meta?.ends),
    ...(up && changesOf(up, "yaxis", event)),
  });
  follow(viewer, press, changesAt, across.props.node);
}

export function keyOnChart(viewer, event) {
  const { across, up, scrubs } = slidersOf(viewer, event.currentTarget);
  const [role, steps] = ARROWS[event.key] ?? [];
  const slider = role && { across: across ?? scrubs, up }[role];
  if (!slider) return;
  event.preventDefault();
  slider.stepBy(steps * (event.shiftKey ? 10 : 1));
}
