// The app: views come from the server, and the address lives in the address bar.

import { pathOf } from "./address.js";
import { EDITOR, keep, recall } from "./draft.js";
import { library } from "./libraries.js";
import { counts, download, endpoint, forget, upload, vote, watch } from "./server.js";
import { Viewer } from "./viewer.js";

// The scripts' folder stands beside the pages, under any sub-path.
const BASE = new URL("..", import.meta.url).href;
const THEME = ["--st-text-color", "--st-background-color", "--st-font", "color-scheme"];
const urlOf = (address) => BASE + address;
const addressBar = () => (location.origin + location.pathname).slice(BASE.length).replace(/\/$/, "") + location.search;

function loadStyle(name) {
  const link = { rel: "stylesheet", href: new URL(name, import.meta.url) };
  return new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("link"), link, { onload, onerror })));
}

const loaded = Promise.all([library("plotly"), loadStyle("katex.css"), loadStyle("style.css")]);

let recorded = addressBar();
const root = document.body.appendChild(Object.assign(document.createElement("div"), { className: "se-live" }));
const viewer = new Viewer(root, {
  watch(address, signal, take) {
    let fault;
    const onView = async (view) => {
      await loaded;
      if (viewer.notice === fault) viewer.notice = null;
      take(view);
    };
    watch(address, signal, onView, (text) => viewer.say((fault = { text, isFault: true })));
  },
  record(address, isStep) {
    const shown = keep(address);
    if (shown !== recorded) history[isStep ? "pushState" : "replaceState"](null, "", urlOf((recorded = shown)));
  },
  recall,
  qrCodeOf: (text) => endpoint("qr", { text }),
  urlOf,
  download,
  upload,
  forget,
  vote,
  counts,
});

// Streamlit answers Back or Forward by writing that page's path. If the visitor has moved on meanwhile, that is stopped.
const isStray = (url) => url !== new URL(urlOf(recorded)).href;
const pageAt = (url) => new URL(url).pathname.replace(/\/$/, "");
const unanswered = new Set();
window.navigation?.addEventListener("navigate", (event) => {
  const { url, sameDocument } = event.destination;
  const isLate = unanswered.has(pageAt(url)) && pageAt(url) !== pageAt(location.href);
  if (event.navigationType === "push" && sameDocument && isLate && isStray(url)) event.preventDefault();
});

// A box gives up its text as it loses the focus, which it does not when the whole page goes.
const isWriting = () => pathOf(viewer.wanted) === EDITOR;
const keepTyping = () => isWriting() && document.activeElement.dispatchEvent(new Event("blur"));
addEventListener("pagehide", keepTyping);
// Another tab has changed the draft.
addEventListener("storage", () => isWriting() && recall(EDITOR) !== viewer.wanted && viewer.arrive(EDITOR));

addEventListener("popstate", () => {
  unanswered.add(pageAt(location.href));
  const address = addressBar();
  keepTyping();
  viewer.arrive((recorded = address));
});
viewer.arrive(recorded);

// It stands in Streamlit's page and takes its colours. A transition tells when they change, as nothing else does.
const swatch = Object.assign(document.createElement("div"), { style: "color: var(--st-text-color); transition: color 1ms" });
swatch.addEventListener("transitionend", copyTheme);

function copyTheme() {
  const theme = getComputedStyle(swatch);
  for (const name of THEME) root.style.setProperty(name, theme.getPropertyValue(name));
}

// Called at each run of Streamlit.
export default function (parent) {
  parent.append(swatch);
  copyTheme();
  unanswered.clear();
  // Not every browser can stop a stray address, so one that got through is put right.
  if (isStray(location.href)) history.replaceState(null, "", urlOf(recorded));
}
