// The browser's half of pages/releases.py: a slider's release, answered with no run of Streamlit.
// From then on Streamlit's copy of the page is out of date, and this file's stands in until the next run.

import { askForRun } from "./address.js";
import { charts, preview } from "./charts.js";
import { fetchLines } from "./frames.js";
import { keepTexts, loadKatex, restoreTexts, showTexts } from "./texts.js";

const PATIENCE = 10_000; // A request may stall on a weak Wi-Fi while Streamlit's line still works.

const instances = new Map(); // By role and name: Streamlit's data, and the function that shows it.
const outdated = new Set(); // Editions of the tab.
let latest = {}; // By role and name, what has changed since Streamlit's data.
let pending = null;

const current = (id) => {
  const { data } = instances.get(id);
  return outdated.has(data.edition) ? { ...data, ...latest[id], control: data.control } : data;
};
const isOutdated = () => outdated.has(instances.get("page/page")?.data.edition);
const isHeld = () => document.querySelector(".se-slider[data-held=true]");

// Streamlit may call again with what it had, as when the theme changes.
export function showInstance(data, show) {
  const id = `${data.role}/${data.name}`;
  instances.set(id, { data, show });
  if (data.edition && !outdated.has(data.edition)) {
    leaveToRun();
    keepTexts(null);
    // The sentences come just after the first chart, so that is the moment to uncover them.
    if (data.role === "chart" && !document.body.matches(".se-moving")) restoreTexts();
  }
  show(current(id));
}

// Anything else that happens must come after the release, which only Streamlit's own line can ensure.
function leaveToRun() {
  giveUp()?.sendToRun();
}

function giveUp() {
  const release = pending;
  pending = null;
  release?.stopper.abort();
  return release;
}

function take({ components, texts, page }) {
  if (!page) {
    if (isHeld()) return;
    for (const root of charts.values()) preview(root, components[`chart/${root.source.name}`]?.figure);
    return showTexts(texts);
  }
  pending = null;
  outdated.add(current("page/page").edition);
  latest = { ...components, "page/page": page };
  keepTexts(texts);
  for (const id of Object.keys(latest)) instances.get(id)?.show(current(id));
}

export async function release(slider, value, isAnswered, sendToRun) {
  const isAlone = !pending && isAnswered() && !document.querySelector("details[open], body[aria-busy]");
  leaveToRun();
  if (!slider.inPlace || !isAlone) return sendToRun();
  const own = (pending = { sendToRun, stopper: new AbortController() });
  const { edition, changes, visit } = current("page/page");
  const asked = { edition, changes, visit, key: slider.name, value, default: slider.default };
  // In a task of its own, so that a fault in it is not taken for the network's.
  const takeSoon = (line) => queueMicrotask(() => pending === own && isAnswered() && take(line));
  const options = { method: "POST", signal: own.stopper.signal };
  setTimeout(() => pending === own && leaveToRun(), PATIENCE);
  await Promise.resolve(loadKatex())
    .then(() => fetchLines("release", asked, options, takeSoon))
    .catch(() => {});
  if (pending === own) leaveToRun();
}

addEventListener("se-roll", leaveToRun);
addEventListener("se-visit", () => {
  giveUp();
  keepTexts(null);
  restoreTexts();
});
// What is folded away was not rehearsed.
addEventListener("toggle", () => (pending || isOutdated()) && askForRun(), true);
