// In a notebook: views come from the kernel, by way of widget.js outside this frame.

import { library } from "./libraries.js";
import { saveAs } from "./saving.js";
import { Viewer } from "./viewer.js";

const PATIENCE = 3000; // Milliseconds. A kernel answers nothing while a cell runs.

const waiting = new Map();
let asked = 0;

function ask(question) {
  const id = ++asked;
  parent.postMessage({ ...question, id }, "*");
  return new Promise((done, fail) => waiting.set(id, ({ text, fault }) => (fault === undefined ? done(text) : fail(new Error(fault)))));
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent) return;
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
  if (!data.theme) return;
  document.documentElement.style.setProperty("--st-text-color", data.theme.text);
  document.documentElement.style.setProperty("--st-background-color", data.theme.background);
});

async function watch(address, signal, take) {
  const notice = { text: "Waiting for the kernel, which is busy or has been restarted." };
  for (let kind = "view"; !signal.aborted; kind = "more") {
    const late = setTimeout(() => signal.aborted || viewer.say(notice), PATIENCE);
    const text = await ask({ kind, address }).finally(() => clearTimeout(late));
    if (viewer.notice === notice) viewer.say(null);
    if (!text) continue;
    const view = JSON.parse(text);
    if (view.fault) throw new Error(view.fault);
    take(view);
    heights.observe(root.querySelector("main"));
    if (!view.progress) return;
  }
}

const root = document.body.appendChild(Object.assign(document.createElement("div"), { className: "se-framed" }));
const heights = new ResizeObserver(([{ target }]) => parent.postMessage({ height: target.offsetHeight + 2 }, "*"));
const viewer = new Viewer(root, {
  watch: (...asking) => watch(...asking).catch(({ message }) => viewer.say({ text: message, isFault: true })),
  // A notebook may reload the frame as it scrolls or moves a cell. The frame's name outlasts that.
  record: (address) => (frameElement ?? window).name = address,
  async download(address, label) {
    const { name, content } = JSON.parse(await ask({ kind: "file", address, label }));
    saveAs(name, new Blob([content]));
  },
});

parent.postMessage({ kind: "theme" }, "*");
await library("plotly");
viewer.arrive((frameElement ?? window).name);
