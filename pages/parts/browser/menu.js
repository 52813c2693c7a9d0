// Streamlit takes a fifth of a second to redraw a page. So the page is fetched for a menu's option while that is
// highlighted, and shown the moment it is chosen.

import { charts, preview } from "./charts.js";
import { isAnyBusy, leaveFrames } from "./slider.js";
import { loadKatex, showTexts } from "./texts.js";

const PATIENCE = 1000; // For the page to hear of a choice.

let menu, isAnswered, highlighted, chosen, timer, isFetching;
let fetched = new Map(); // By option, the charts and texts that `shown_in` of frames.py gives.

// One at a time, so that a pointer which crosses the list does not ask for all of it.
async function fetchHighlighted() {
  const [option, into] = [highlighted, fetched];
  if (isFetching || option === undefined || option === menu.value || into.has(option)) return;
  const asked = new URLSearchParams({ page: menu.page, key: menu.name, query: menu.query, option });
  isFetching = true;
  loadKatex();
  const response = fetch(new URL(`option?${asked}`, import.meta.url));
  into.set(option, await response.then((one) => one.json()).catch(() => ({})));
  isFetching = false;
  showChosen();
  fetchHighlighted();
}

function showChosen() {
  const shown = fetched.get(chosen);
  if (!shown) return;
  chosen = undefined;
  // A result in doubt waits for the page, which has its warning. One that could not be fetched has no `doubts`.
  if (isAnyBusy() || shown.doubts !== "") return;
  document.body.classList.add("se-moving");
  for (const root of charts.values()) preview(root, shown[root.source.name]);
  showTexts(shown);
  timer = setTimeout(leaveFrames, PATIENCE, isAnswered);
}

function onChange(box) {
  highlighted = menu.ids[document.getElementById(box.getAttribute("aria-activedescendant"))?.textContent];
  if (box.ariaExpanded === "true") return fetchHighlighted();
  // The box of a closed menu holds the choice, if one was made.
  chosen = menu.ids[box.value] === menu.value ? undefined : menu.ids[box.value];
  showChosen();
}

new MutationObserver((records) => {
  const box = records.find(({ target }) => target.role === "combobox" && target.ariaLabel === menu?.label)?.target;
  if (box && menu.element.isConnected) requestAnimationFrame(() => onChange(box));
}).observe(document.body, { subtree: true, attributeFilter: ["aria-activedescendant", "aria-expanded"] });

export function watchMenu(element, data, isPageAnswered) {
  if (data.query !== menu?.query) fetched = new Map();
  [menu, isAnswered, chosen] = [{ ...data, element }, isPageAnswered, undefined];
  clearTimeout(timer);
  leaveFrames(isAnswered);
}
