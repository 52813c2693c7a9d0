// The slider. Its thumb follows the finger. Its number, and a mark on its track, are those of the view on the screen.

import { peek, stopPeeking } from "./charts.js";
import { TextBox } from "./controls.js";
import { html } from "./html.js";
import { Component, createRef } from "./preact.js";

const PLAY_SECONDS = 6;
const SECONDS_A_STEP = 0.8;
const KEY_PAUSE = 180; // Milliseconds. A held arrow key is one drag, which ends when it comes to rest.

// As an address holds it.
const written = (value) => String(+value.toPrecision(10));
const typedNumber = (text) => (text.trim() ? +text.trim().replace("−", "-").replace(",", ".") : NaN);

export class Slider extends Component {
  track = createRef();
  gesture = null;
  playing = null;

  get value() {
    return +this.props.viewer.valueOf(this.props.node);
  }

  componentDidMount() {
    this.props.viewer.sliders.set(this.props.node.name, this);
    this.componentDidUpdate();
  }

  componentDidUpdate() {
    if (Number.isFinite(this.value)) this.track.current.value = this.value;
    if (this.gesture && this.gesture !== this.props.viewer.gesture) stopPeeking();
  }

  componentWillUnmount() {
    const { node, viewer } = this.props;
    if (viewer.sliders.get(node.name) === this) viewer.sliders.delete(node.name);
    queueMicrotask(() => this.release());
  }

  // A saved file has views only at its stops. A key or a button goes on to the next one.
  stopAt(value, isStep) {
    const { stops } = this.props.node;
    if (!stops) return value;
    const onward = stops.filter((stop) => (stop - this.value) * (value - this.value) > 0);
    const offered = isStep && onward.length ? onward : stops;
    return offered.reduce((best, stop) => (Math.abs(stop - value) < Math.abs(best - value) ? stop : best));
  }

  changesFor(value) {
    const { name, default: usual } = this.props.node;
    return { [name]: value === usual ? null : written(value) };
  }

  // For a handle, whose values lie between the steps.
  changesNear(value) {
    const { low, step, bounds } = this.props.node;
    const stepped = low + step * Math.round((value - low) / step);
    const tidy = Math.abs(stepped) < 1e-6 * step ? 0 : +written(stepped);
    return this.changesFor(this.stopAt(Math.min(bounds[1], Math.max(bounds[0], tidy))));
  }

  move(value, isStep = false) {
    const { node, viewer } = this.props;
    if (!this.gesture) {
      viewer.finishTyping();
      this.gesture = viewer.grab();
      peek(this.track.current);
    }
    clearTimeout(this.timer);
    viewer.drag(this.gesture, this.changesFor(this.stopAt(value, isStep)), node);
    this.componentDidUpdate();
  }

  release() {
    const { gesture } = this;
    clearTimeout(this.timer);
    cancelAnimationFrame(this.playing);
    this.gesture = this.playing = null;
    if (!gesture) return;
    stopPeeking();
    this.props.viewer.release(gesture);
    this.forceUpdate();
  }

  releaseSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), KEY_PAUSE);
  }

  // A new press takes over from Play, and from a drag that something else has ended.
  press(isByKey) {
    if (this.playing || this.gesture !== this.props.viewer.gesture) this.release();
    this.isByKey = isByKey;
  }

  stepBy(steps) {
    this.press(true);
    this.track.current.stepUp(steps);
    this.move(this.track.current.valueAsNumber, true);
    this.releaseSoon();
  }

  play() {
    this.release();
    const { low, high, step, isStepped } = this.props.node;
    const seconds = isStepped ? Math.min(20, (SECONDS_A_STEP * (high - low)) / step) : PLAY_SECONDS;
    const started = performance.now();
    const tick = () => {
      if (!this.track.current || (this.gesture && this.gesture !== this.props.viewer.gesture)) return this.release();
      const done = Math.min(1, (performance.now() - started) / (1000 * seconds));
      this.playing = requestAnimationFrame(tick);
      this.track.current.value = low + done * (high - low); // The track rounds it to a step.
      this.move(this.track.current.valueAsNumber);
      if (done === 1) this.release();
    };
    tick();
  }

  refusal(text) {
    const { bounds, low, high, stops, isStepped } = this.props.node;
    const [[least, most], value] = [stops ? [low, high] : bounds, typedNumber(text)];
    if (value >= least && value <= most && (!isStepped || Number.isInteger(value))) return "";
    return most > 1e299 ? "Type a number." : `Type a ${isStepped ? "whole " : ""}number from ${least} to ${most}.`;
  }

  render({ node, viewer }) {
    const { label, low, high } = node;
    const along = (value) => Math.min(1, Math.max(0, (value - low) / (high - low)));
    const isBehind = Number.isFinite(this.value) && this.value !== node.value;
    const take = (text) => viewer.change(this.changesFor(this.stopAt(+written(typedNumber(text)))), node);
    const letGo = () => (this.isByKey ? this.releaseSoon() : this.release());
    return html`<div class="se-slider ${node.isSmall ? "se-small" : ""}" data-slider=${node.name}>
      <label>
        <span>${label}</span>
        <${TextBox} aria-label="${label}, typed" viewer=${viewer} text=${written(node.value)} take=${take}
          refusal=${(text) => this.refusal(text)} onFocus=${({ target }) => target.select()} />
      </label>
      <div class="se-track" style=${{ "--filled": along(isBehind ? this.value : node.value), "--shown": along(node.value) }}>
        <input type="range" ref=${this.track} aria-label=${label} min=${low} max=${high} step=${node.step}
          onPointerDown=${() => this.press(false)} onKeyDown=${({ key }) => /^(Arrow|Page|Home|End)/.test(key) && this.press(true)}
          onInput=${({ target }) => this.move(target.valueAsNumber, this.isByKey)}
          onChange=${letGo} onPointerUp=${letGo} onTouchEnd=${letGo} onPointerCancel=${() => viewer.cancel(this.gesture)} />
        <i class="se-shown" hidden=${!isBehind} />
      </div>
      ${!node.isSmall &&
      html`<div class="se-slider-buttons">
        ${node.isStepped &&
        html`<button type="button" data-step="-1" aria-label="Step back" onClick=${() => this.stepBy(-1)} />
          <button type="button" data-step="1" aria-label="Step on" onClick=${() => this.stepBy(1)} />`}
        <button type="button" aria-label="Play: sweep ${label} over its range" aria-pressed=${Boolean(this.playing)}
          onClick=${() => (this.playing ? this.release() : this.play())} />
      </div>`}
    </div>`;
  }
}
