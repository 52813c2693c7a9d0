// The one path from a gesture to the screen: change the address, ask the source for its view, and draw all of it.
//
// A source has `watch(address, signal, take)`, which calls `take` with each view of that address up to the finished
// one, and `record(address, isStep)`, which writes the address bar. It may have `recall(address)`, which adds
// what the browser has stored for that page. live.js, saved.js, site.js and framed.js each make one.

import { inModeOf, placeOf, valueIn, withChanges, withoutModes } from "./address.js";
import { drawCharts } from "./charts.js";
import { fit } from "./fitting.js";
import { html } from "./html.js";
import { light, lightAsPointed } from "./lighting.js";
import { Nodes, everyNode } from "./nodes.js";
import { render } from "./preact.js";
import { isOpen } from "./questions.js";

// Milliseconds for which the last view stays, rather than give way to controls with no answer yet.
const PATIENCE = 1500;
// A drag rests after a view that took longer than a frame to draw, so that the thumb still follows the finger.
const FRAME = 16;

// By this a button or a link is known again in a newer view.
const identity = (node) => [node.role, node.label, Object.keys(node.changes ?? {})[0]].join();

export class Viewer {
  wanted = null;
  shown = null; // The view on the screen, and its address.
  gesture = null; // The drag that is under way.
  sliders = new Map(); // Those on the screen, by key.
  visits = 0;
  notice = null;
  #request = null;
  #recorded = null;
  #waiting = [];
  #left = new Map(); // By place, the address at which each page was left.
  #resting = null;

  constructor(root, source) {
    Object.assign(this, { root, source });
    root.classList.add("se-app");
    Object.assign(root, { ariaBusy: true, tabIndex: -1 });
    new ResizeObserver(() => this.#fitAndDrawCharts()).observe(root);
    // The style sheet makes a change of theme a transition, as nothing else tells of one.
    root.addEventListener("transitionend", ({ target }) => target === root && this.#fitAndDrawCharts());
    document.fonts.addEventListener("loadingdone", () => this.#fitAndDrawCharts());
    lightAsPointed(this);
    // Caught on the way down, or a focused slider would take the clicker's key for itself.
    addEventListener("keydown", (event) => this.#onKey(event), true);
  }

  // Moves

  // The address bar has changed by itself: at the start, or by Back or Forward.
  arrive(address) {
    this.#waiting = [];
    this.#recorded = this.source.recall?.(address) ?? address;
    this.#visit(this.#recorded);
  }

  follow({ to, resumes }) {
    const address = (resumes && this.#left.get(placeOf(to))) || to;
    this.#visit(inModeOf(this.source.recall?.(address) ?? address, this.wanted));
  }

  change(changes, options) {
    if (!this.isOnShownPage) return;
    this.gesture = null;
    this.#want(withChanges(this.wanted, changes, options));
  }

  // A drag is one step for Back, and ends if anything else happens.
  grab() {
    light();
    return (this.gesture = {});
  }

  drag(gesture, changes, options) {
    if (gesture === this.gesture && this.isOnShownPage) this.#want(withChanges(this.wanted, changes, options));
  }

  release(gesture) {
    if (!gesture || gesture !== this.gesture) return;
    this.gesture = null;
    this.#want(this.wanted);
    this.#amend();
  }

  // The finger was only scrolling the page.
  cancel(gesture) {
    if (!gesture || gesture !== this.gesture) return;
    this.gesture = null;
    this.#want(this.#recorded);
  }

  // What a button or a link does was settled with its view, so it waits for the view that has every edit.
  press(node, act) {
    this.afterEdits(() => {
      const same = everyNode(this.shown.view.nodes).find((other) => identity(other) === identity(node));
      if (same) act(same);
    });
  }

  afterEdits(act) {
    this.finishTyping();
    this.#waiting.push(act);
    this.#actIfCurrent();
  }

  // A phone leaves the focus in a box when a button is tapped.
  finishTyping() {
    if (document.activeElement.matches("textarea, [type=text]")) document.activeElement.blur();
  }

  step(direction) {
    this.afterEdits(() => {
      const link = this.shown.view.steps[direction];
      if (direction === "on" && this.#openQuestions.length) this.change({ reveal: "1" });
      else if (link) this.follow(link);
    });
  }

  // A control shows a change at once, before its view has come.
  valueOf({ name, value, default: usual }) {
    const asked = valueIn(this.wanted, name);
    return this.isOnShownPage && asked !== valueIn(this.shown.address, name) ? (asked ?? usual) : value;
  }

  // In a corner, until it is replaced or the visitor moves on.
  say(notice) {
    this.notice = notice;
    this.#renderSoon();
  }

  get isOnShownPage() {
    return this.shown && placeOf(this.shown.address) === placeOf(this.wanted);
  }

  get #openQuestions() {
    return everyNode(this.shown.view.nodes).filter((node) => node.role === "question" && isOpen(node, this.shown.address));
  }

  #visit(address) {
    this.gesture = null;
    this.visits += 1;
    light();
    this.#want(address);
  }

  #want(address) {
    if (address !== this.wanted) this.notice = null;
    this.wanted = address;
    if (!this.gesture) this.#record(true);
    this.#ask();
    this.#renderSoon();
  }

  #record(isStep) {
    if (this.wanted !== this.#recorded) this.source.record(this.wanted, isStep);
    this.#recorded = this.wanted;
    this.#left.set(placeOf(this.wanted), withoutModes(this.wanted));
  }

  #onKey(event) {
    if (!this.shown || !(valueIn(this.wanted, "present") === "1" || this.source.isDeck)) return;
    const arrows = this.source.isDeck && !event.target.matches("input, .se-chart:focus-visible") ? { ArrowLeft: "back", ArrowRight: "on" } : {};
    const direction = { PageUp: "back", PageDown: "on", ...arrows }[event.key];
    const menus = `.se-menu-panel, .se-typing${CSS.supports("selector(:open)") ? ", select:open" : ""}`;
    if (event.key === "Escape" && !this.source.isDeck && !this.root.querySelector(menus)) {
      this.afterEdits(() => this.change({ present: null }));
    }
    if (!direction) return;
    event.preventDefault();
    event.stopPropagation();
    this.step(direction);
  }

  // Views

  // The latest address wins. In a drag the request under way is answered first, or a quick finger would see nothing.
  #ask() {
    if (this.#request?.address === this.wanted) return;
    if (this.gesture && (this.#resting || this.#request?.isAnswered === false)) return;
    this.#request?.stopper.abort();
    const request = { address: this.wanted, stopper: new AbortController(), started: performance.now(), isAnswered: false };
    this.#request = request;
    this.source.watch(request.address, request.stopper.signal, (view) => request === this.#request && this.#take(request, view));
  }

  #take(request, view) {
    request.progress = view.progress;
    const hasAnswer = !view.progress || everyNode(view.nodes).some((node) => node.role === "chart");
    const mayStay = this.gesture || (this.isOnShownPage && performance.now() < request.started + PATIENCE);
    if (!hasAnswer && mayStay) return this.#render();
    request.isAnswered = true;
    const started = performance.now();
    if (!this.shown || placeOf(this.shown.address) !== placeOf(request.address)) this.root.scrollTop = 0;
    this.shown = { address: request.address, view };
    this.#amend();
    this.#render();
    this.#fitAndDrawCharts();
    const spent = performance.now() - started;
    if (this.gesture && spent > FRAME) this.#rest(spent);
    this.#ask();
    this.#actIfCurrent();
  }

  // A page may correct its address. Every view of a drag starts from the same one, so that waits for its end.
  #amend() {
    const { address, view } = this.shown;
    if (this.gesture || address !== this.wanted || !Object.keys(view.amended).length) return;
    this.wanted = this.shown.address = this.#request.address = withChanges(address, view.amended);
    this.#record(false);
  }

  #rest(milliseconds) {
    this.#resting ??= setTimeout(() => {
      this.#resting = null;
      this.#ask();
    }, 2 * milliseconds);
  }

  #actIfCurrent() {
    while (this.#waiting.length && this.shown?.address === this.wanted) this.#waiting.shift()();
  }

  // Not at once: an event may come in the middle of a render, as when an element that has the focus is moved.
  #renderSoon() {
    this.root.ariaBusy = true;
    queueMicrotask(() => this.#render());
  }

  #render() {
    const { address = "", view } = this.shown ?? {};
    const progress = this.#request?.progress;
    this.root.ariaBusy = !view || address !== this.wanted || Boolean(progress || view.progress || this.notice?.isBusy);
    this.root.classList.toggle("se-presenting", Boolean(view?.isPresenting));
    // A vote has no right answer on file. It hides the results, which are its answer.
    this.root.classList.toggle("se-unanswered", Boolean(view) && this.#openQuestions.some((node) => !node.right));
    const status = this.notice ?? (progress && { text: progress.label, done: progress.done });
    render(
      html`
        <main key=${placeOf(address)}>${view && html`<${Nodes} nodes=${view.nodes} viewer=${this} />`}</main>
        <svg class="se-unseen" aria-hidden="true"><marker id="se-knob" markerUnits="userSpaceOnUse" overflow="visible"><circle r="7.5" /></marker></svg>
        ${status &&
        html`<div class="se-status ${status.isFault ? "se-fault" : ""}" role=${status.isFault ? "alert" : "status"}>
          ${status.text}${status.done !== undefined && html`<progress value=${status.done} aria-label=${status.text} />`}
        </div>`}
      `,
      this.root,
    );
    // Keys scroll only what has the focus. Inside another page, taking it would be rude.
    if (document.activeElement === document.body && window === top) this.root.focus({ preventScroll: true });
  }

  #fitAndDrawCharts() {
    if (!this.shown) return;
    if (!this.gesture) fit(this.root, this.shown.view.isPresenting);
    drawCharts(this.root, this.shown.view, Boolean(this.gesture));
  }
}
