// The app: views come from the server, and the address lives in the address bar.

import { counts, download, endpoint, forget, upload, vote, watch } from "./server.js";
import { Viewer } from "./viewer.js";

// The scripts' folder stands beside the pages, under any sub-path.
const BASE = new URL("..", import.meta.url).href;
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
const root = Object.assign(document.createElement("div"), { className: "se-live" });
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

addEventListener(
  "popstate",
  (event) => {
    event.stopImmediatePropagation(); // Streamlit has nothing to redraw.
    viewer.arrive((recorded = addressBar()));
  },
  true,
);
viewer.arrive(recorded);

// Called at each run of Streamlit. A second run, as after its key R, puts back the address at which the tab began.
export default function (parent) {
  if (root.parentNode !== parent) parent.append(root);
  if (location.href !== new URL(urlOf(recorded)).href) history.replaceState(null, "", urlOf(recorded));
}
