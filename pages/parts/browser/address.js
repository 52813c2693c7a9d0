// The browser's half of address.py: it reports where the visitor goes, and writes the address bar.

const PAGE_LINKS = "a[data-testid^=stTopNav], a[data-testid=stSidebarNavLink], a[data-testid=stPageLink-NavLink]";
// What these do was settled when the page last ran, so they must wait for it to hear of any later edit.
const AFTER_EDITS = `${PAGE_LINKS}, .stDownloadButton button, .st-key-pin button`;
const POLL = 20;
const QUIET = 5; // Polls with no run under way.
const PATIENCE = 25; // Polls after the end of a run. The last elements are drawn a little later.

// Streamlit writes a page's path and its parameters one after the other, and late. That leaves entries in
// the history with one page's parameters on another's path, so only this file may write there.
const [push, replace] = ["pushState", "replaceState"].map((method) => {
  const write = history[method].bind(history, null, "");
  history[method] = () => {};
  return (path, query) => write(path + searchOf(query));
});

// Streamlit reads its own parameters, for a page in an iframe, from the address bar, so they stay there.
function searchOf(query) {
  const embedding = location.search.slice(1).split("&").filter((part) => /^embed(_options)?=/i.test(part));
  return [query, ...embedding].filter(Boolean).join("&").replace(/^./, "?$&");
}

const state = { visit: null, roll: 0 };
let send; // Tells the server the state. Streamlit repeats it with every request, so it cannot get lost.
let answer; // What the latest run said of itself.
let steps; // Where on the page the clicker goes. It comes at the end of a run.
let changesWritten = null;
let waiting = [];
let replayed = null;

const pageAt = (path) => answer.pages.find((page) => page && path.replace(/\/$/, "").endsWith(`/${page}`)) ?? "";

function pathOf(page) {
  const path = location.pathname.replace(/\/$/, "");
  return `${path.slice(0, path.length - pageAt(path).length).replace(/\/$/, "")}/${page}`;
}

function visit(query, keepsMode) {
  state.visit = { number: (state.visit?.number ?? 0) + 1, page: pageAt(location.pathname), query, keepsMode };
  changesWritten = null;
  send("state", state);
  dispatchEvent(new Event("se-visit"));
}

// Streamlit asks for whatever page the address bar names when it hears of a step through the history.
// Such a request leaves out the page's controls and may replace one that had them, so a full one follows.
function askForPage() {
  dispatchEvent(new PopStateEvent("popstate"));
  send("state", state);
}

addEventListener("popstate", (event) => {
  if (!event.isTrusted || !answer) return;
  stopWaiting();
  visit(location.search.slice(1), false);
});

export function connect({ setStateValue }) {
  // A restarted server knows no control until it has run the page, so it would drop the first change.
  const app = document.querySelector(".stApp");
  if (!send) {
    new MutationObserver(() => {
      if (app.dataset.testConnectionState !== "CONNECTED") return;
      stopWaiting();
      visit(location.search.slice(1), false);
      askForPage();
    }).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }
  send = setStateValue;
}

export function hear({ data }) {
  answer = data;
  if (data.visit !== (state.visit?.number ?? 0)) return; // The visitor has moved on since.
  if (data.page !== pageAt(location.pathname)) return askForPage(); // Two requests crossed.
  const isStep = changesWritten !== null && data.changes !== changesWritten;
  if (searchOf(data.query) !== location.search) (isStep ? push : replace)(location.pathname, data.query);
  changesWritten = data.changes;
}

// A run, for its own sake.
export const askForRun = () => afterEdits(() => true);

export function hearSteps({ data }) {
  steps = data;
}

// Waiting for the page

// Streamlit sends a box's text when it loses the focus. Firefox does not always say that it has.
const BOXES = ".se-slider [type=text], .stTextArea textarea, .stTextInput input, .stNumberInput input";
let edited = null;
addEventListener("input", ({ target }) => {
  reportLostFocus();
  if (target.matches(BOXES)) edited = target;
});
addEventListener("focusout", ({ target }) => {
  if (target === edited) edited = null;
});
function reportLostFocus() {
  if (edited !== document.activeElement) edited?.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
  if (!edited?.isConnected) edited = null;
}
setInterval(reportLostFocus, 100);

function stopWaiting() {
  waiting = [];
  document.body.removeAttribute("aria-busy");
}

// Calls the roll: once the page answers, it has heard everything that was sent before.
// `act` is then tried until it returns true, or the run is over.
function afterEdits(act) {
  if (document.activeElement.matches(BOXES)) document.activeElement.blur();
  reportLostFocus();
  dispatchEvent(new Event("se-roll"));
  document.body.setAttribute("aria-busy", true);
  waiting.push(act);
  state.roll += 1;
  send("state", state);
  if (waiting.length === 1) setTimeout(proceed, POLL, waiting);
}

function proceed(queue, idlePolls = 0) {
  if (queue !== waiting) return;
  const hasAnswered = answer.roll === state.roll;
  const isIdle = hasAnswered && document.querySelector(".stApp").dataset.testScriptState === "notRunning";
  while (hasAnswered && queue.length && (queue[0](idlePolls) || idlePolls > PATIENCE)) queue.shift();
  if (queue.length) setTimeout(proceed, POLL, queue, isIdle ? idlePolls + 1 : 0);
  else stopWaiting();
}

function clickAgain(clicked, idlePolls) {
  const twins = [...document.querySelectorAll(AFTER_EDITS)].filter((one) => one.textContent === clicked.textContent);
  const target = clicked.isConnected ? clicked : twins[0];
  const needsDrawing = !clicked.matches("a") || clicked.search;
  if (needsDrawing && (!target || target.closest("[data-stale=true]"))) return false;
  // The report is made on request, and the server forgets how as soon as another run ends.
  if (target?.closest(".st-key-report") && idlePolls < QUIET) return false;
  const link = target ?? clicked;
  // Streamlit writes a link to the home page as a bare query, which a browser reads as the present page.
  const pathname = link.getAttribute("href")?.match(/^(\?|$)/) ? pathOf("") : link.pathname;
  const { search } = link;
  (replayed = target)?.click();
  replayed = null;
  if (!clicked.matches("a")) return true;
  // On a phone the menu would stay in front of the page.
  document.querySelector("[data-testid=stSidebarCollapseButton] [aria-expanded=true]")?.click();
  if (pageAt(pathname) === pageAt(location.pathname)) askForPage();
  else go(pageAt(pathname), search.slice(1));
  return true;
}

function go(page, query) {
  push(pathOf(page), query || (answer.presenting ? "present=1" : ""));
  visit(query || null, true);
  askForPage();
}

function stepOn(direction) {
  if (steps?.roll !== state.roll || steps.visit !== (state.visit?.number ?? 0)) return false;
  const page = pageAt(location.pathname);
  const place = answer.tour.indexOf(page);
  if (direction in steps) go(page, steps[direction]);
  else if (place >= 0 && place + direction in answer.tour) go(answer.tour[place + direction], "");
  return true;
}

function leavePresenterView() {
  const query = new URLSearchParams(answer.query);
  query.delete("present");
  push(location.pathname, String(query));
  visit(String(query), false);
  askForPage();
  return true;
}

addEventListener(
  "click",
  (event) => {
    const clicked = event.target.closest?.(AFTER_EDITS);
    if (!clicked || clicked === replayed || !answer) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.detail < 2) afterEdits((idlePolls) => clickAgain(clicked, idlePolls)); // A double click is one click.
  },
  true,
);

addEventListener(
  "keydown",
  (event) => {
    const direction = { PageUp: -1, PageDown: 1 }[event.key];
    if (!answer?.presenting) return;
    // Escape closes an open menu first.
    if (event.key === "Escape" && !document.querySelector("[role=listbox], [data-testid=stPopoverBody]")) afterEdits(leavePresenterView);
    if (!direction) return;
    // Caught on the way down, or a focused slider would take the clicker's key for itself.
    event.preventDefault();
    event.stopPropagation();
    afterEdits(() => stepOn(direction));
  },
  true,
);
