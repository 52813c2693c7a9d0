// A slider's frames, as pages/frames.py makes them: the page's charts and texts at a row of its values.

import { changed } from "./figures.js";

const WIDEST_GAP = 0.27; // As in frames.py.

export class Frames {
  #first = {};
  #rows = [];
  isDone = false;
  isDropped = false;

  constructor({ low, high, step }) {
    this.widest = Math.max(WIDEST_GAP * (high - low), 1.01 * step);
  }

  add({ value, changes, partial }) {
    const shown = {};
    for (const [name, list] of Object.entries(changes)) {
      shown[name] = list.reduce((tree, [path, now]) => changed(tree, path, now), this.#first[name]);
      this.#first[name] ??= shown[name];
    }
    this.#rows = [...this.#rows.filter((row) => row.value !== value), { value, shown, partial }];
    this.#rows.sort((a, b) => a.value - b.value);
  }

  every(name) {
    return this.#rows.map((row) => row.shown[name]).filter(Boolean);
  }

  // The two frames around a value, and how far it is from one to the other. Null if that cannot be told.
  around(name, value) {
    const rows = this.#rows.filter((row) => name in row.shown || !row.partial);
    const [below, above] = [rows.findLast((row) => row.value <= value + 1e-12), rows.find((row) => row.value >= value - 1e-12)];
    if (!below || !above) return null;
    const [a, b] = [below.shown[name], above.shown[name]];
    const t = below === above ? 0 : (value - below.value) / (above.value - below.value);
    return a === undefined || b === undefined || above.value - below.value > this.widest ? null : [a, b, t];
  }
}

// Calls `take` with the values of a reply, one to a line, as they come.
export async function fetchLines(route, asked, options, take) {
  const response = await fetch(new URL(`${route}?${new URLSearchParams(asked)}`, import.meta.url), options);
  if (!response.ok) throw new Error(response.statusText);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines) take(JSON.parse(line));
  }
}

export function fetchFrames(source, onNews) {
  const { page, name: key, query, low, high, step } = source;
  const frames = new Frames(source);
  const stopper = new AbortController();
  frames.stop = () => stopper.abort();
  (async () => {
    await fetchLines("frames", { page, key, query, low, high, step }, { signal: stopper.signal }, (frame) => {
      frames.add(frame);
      onNews();
    });
    frames.isDone = true;
    onNews();
  })().catch(() => (frames.hasFailed = true)); // The charts then fade in a drag, and the next touch asks again.
  return frames;
}
