// A static site: each view is a file that static_site.py wrote. The address follows the #, and "at" names its file.

import { valueIn } from "./address.js";
import { library } from "./libraries.js";
import { movedIn, viewOf } from "./slides.js";
import { Viewer } from "./viewer.js";

const REMEMBERED = 12;
const MENUS = "Menus offer only the views that this site holds.";

const notice = document.getElementById("loading");
const { folder, start } = notice.dataset;
const files = new Map();

function file(name) {
  if (files.size > REMEMBERED) files.clear();
  if (!files.has(name)) {
    const content = unpacked(`${folder}/${encodeURIComponent(name)}.bin`).then(JSON.parse);
    files.set(name, content.catch((fault) => (files.delete(name), Promise.reject(fault))));
  }
  return files.get(name);
}

const nameOf = (address) => valueIn(address, "at") + (valueIn(address, "present") ? "-presented" : "");

async function viewAt(address) {
  const [slide] = await Promise.all([file(nameOf(address)), library("plotly")]);
  const stops = movedIn(address, slide.stops) ? await file(`${nameOf(address)}-stops`) : slide.stops;
  return viewOf({ ...slide, stops, note: `${slide.note} ${MENUS}` }, address);
}

function failed() {
  if (viewer.shown) return viewer.say({ text: "This view could not be loaded. Check the connection, and reload the page.", isFault: true });
  if (viewer.wanted !== start) return viewer.follow({ to: start }); // The link is from an earlier site.
  viewer.say({ text: "The site could not be loaded. Reload the page.", isFault: true });
}

const linked = () => (valueIn(location.hash.slice(1), "at") ? location.hash.slice(1) : start);
const root = document.createElement("div");
const viewer = new Viewer(document.body.appendChild(root), {
  watch: (address, signal, take) => viewAt(address).then(take, () => signal.aborted || failed()),
  record: (address, isStep) => history[isStep ? "pushState" : "replaceState"](null, "", `#${address}`),
  urlOf: (address) => `#${address}`,
});

// The stops are most of a view's bytes, so they are fetched only as a pointer comes near.
root.addEventListener("pointerover", ({ target }) => {
  if (target.closest(".se-slider, .se-chart") && viewer.sliders.size) file(`${nameOf(viewer.shown.address)}-stops`).catch(() => {});
});
addEventListener("popstate", () => viewer.arrive(linked()));
viewer.arrive(linked());
library("plotly").then(() => notice.remove());
