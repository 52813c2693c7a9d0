// The app: views come from the server, and the address lives in the address bar.

import { counts, download, endpoint, forget, upload, vote, watch } from "./server.js";
import { Viewer } from "./viewer.js";

// The scripts' folder stands beside the pages, under any sub-path.
const BASE = new URL("..", import.meta.url).href;
const THEME = ["--st-text-color", "--st-background-color", "--st-font", "color-scheme"];
const urlOf = (address) => BASE + address;
const addressBar = () => (location.origin + location.pathname).slice(BASE.length).replace(/\/$/, "") + location.search;

function load(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })));
}

const loaded = Promise.all([
  load("script", { src: new URL("plotly.js", import.meta.url) }),
  ...["katex.css", "style.css"].map((name) => load("link", { rel: "stylesheet", href: new URL(name, import.meta.url) })),
]);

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
  record: (address, isStep) => history[isStep ? "pushState" : "replaceState"](null, "", urlOf((recorded = address))),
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

addEventListener("popstate", () => {
  unanswered.add(pageAt(location.href));
  viewer.arrive((recorded = addressBar()));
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
