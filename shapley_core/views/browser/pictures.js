// The nodes that can be touched: a chart, a formula and a canvas.

import { withChanges } from "./address.js";
import { TextBox } from "./controls.js";
import { follow, keyOnChart, pressChart, pressFormula, slidersOf } from "./handles.js";
import { html, typeset } from "./html.js";
import { hasInputAxis, inputInChart, lightNext } from "./lighting.js";
import { Component, createRef } from "./preact.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

// charts.js draws in it once the page has its final size.
export class Chart extends Component {
  chart = createRef();

  componentDidMount() {
    this.componentDidUpdate();
  }

  // Only now is it known which sliders the view has.
  componentDidUpdate() {
    const chart = this.chart.current;
    Object.assign(chart, { source: this.props.node, viewer: this.props.viewer });
    queueMicrotask(() => {
      const { across, up, scrubs } = slidersOf(this.props.viewer, chart);
      const slider = across ?? scrubs;
      const gesture = up ? "both" : across ? "across" : scrubs ? "scrubs" : chart.source.opens ? "opens" : hasInputAxis(chart) ? "lights" : "";
      if (gesture === (chart.dataset.gesture ?? "") && chart.slider === slider) return;
      const keys = { opens: "The arrow keys choose an input, and Enter shows where its share comes from.", lights: "The arrow keys light up each input." };
      Object.assign(chart, { slider, ariaDescription: slider ? `The arrow keys move ${slider.props.node.label}.` : (keys[gesture] ?? null) });
      chart.dataset.gesture = gesture;
      if (gesture) chart.tabIndex = 0;
      else chart.removeAttribute("tabindex");
    });
  }

  open(name) {
    const { node, viewer } = this.props;
    if (!node.opens || !Object.hasOwn(node.opens, name)) return;
    viewer.change(node.opens[name]);
    viewer.afterEdits(() => viewer.root.querySelector('.se-box[data-name="view"]')?.scrollIntoView({ block: "nearest", behavior: "smooth" }));
  }

  onKeyDown(event) {
    const chart = this.chart.current;
    if (!hasInputAxis(chart)) return keyOnChart(this.props.viewer, event);
    if (event.key === "Enter") this.open(lightNext(chart, 0));
    if (!STEPS[event.key]) return;
    event.preventDefault();
    chart.ariaLabel = `${this.props.node.description}: ${lightNext(chart, STEPS[event.key])}`;
  }

  onPointerDown(press) {
    const chart = this.chart.current;
    const name = this.props.node.opens && !press.button && inputInChart(chart, press);
    if (!name) return pressChart(this.props.viewer, press);
    press.preventDefault(); // Or Plotly would cover the page, and take the click.
    chart.onpointerup = ({ x, y }) => {
      chart.onpointerup = null;
      if (Math.hypot(x - press.x, y - press.y) < 10) this.open(name);
    };
  }

  render({ node }) {
    return html`<div class="se-chart-place">
      <div class="se-chart" role="figure" data-chart=${node.name} aria-label=${node.description} ref=${this.chart}
        onPointerDown=${(press) => this.onPointerDown(press)} onKeyDown=${(event) => this.onKeyDown(event)} />
    </div>`;
  }
}

export class Formula extends Component {
  state = { isTyping: false };
  root = createRef();

  type() {
    this.setState({ isTyping: true }, () => {
      const box = this.root.current.querySelector("textarea");
      box.focus();
      box.selectionStart = box.value.length;
    });
  }

  render({ node, viewer }, { isTyping }) {
    const onPointerDown = (press) => {
      // A finger has no other way to point at an input than to tap it.
      this.isPointing = Boolean(press.target.closest(press.pointerType === "touch" ? "[data-handle], [data-input]" : "[data-handle]"));
      pressFormula(viewer, press);
    };
    const onClick = () => node.edit && !this.isPointing && this.type();
    const shown = html`<div class="se-latex" onPointerDown=${onPointerDown} onClick=${onClick} dangerouslySetInnerHTML=${typeset(node.text)} />`;
    if (!node.edit) return shown;
    const [text] = node.edit;
    const stop = () => this.setState({ isTyping: false });
    const take = (formula) => formula !== text && viewer.afterEdits(() => viewer.follow({ to: withChanges(this.props.node.edit[1], { formula }) }));
    return html`<div class="se-formula" ref=${this.root} onfocusout=${({ target }) => target.matches("textarea") && stop()} onKeyDown=${({ key }) => key === "Escape" && stop()}>
      ${isTyping
        ? html`<div key="typing" class="se-field se-typing">
            <${TextBox} aria-label="Formula" viewer=${viewer} text=${text} take=${take} lines=${Math.min(8, 2 + (text.length >> 5))} endsOnEnter />
            <p class="se-remark">Enter carries on with your formula.</p>
          </div>`
        : html`${shown}<button type="button" aria-label="Edit the formula" title="Edit the formula" onClick=${() => this.type()} />`}
    </div>`;
  }
}

// A stroke that starts on a painted cell rubs out.
export class Canvas extends Component {
  state = { cursor: 0 };

  get cells() {
    return [...this.props.viewer.valueOf(this.props.node)];
  }

  changesTo(cells) {
    const { name, default: usual } = this.props.node;
    return { [name]: cells.join("") === usual ? null : cells.join("") };
  }

  paint(press) {
    const { node, viewer } = this.props;
    const grid = press.currentTarget;
    const cellAt = (x, y) => {
      const { left, top, width } = grid.getBoundingClientRect();
      const [row, column] = [y - top, x - left].map((offset) => Math.floor((node.side * offset) / width));
      return Math.min(row, column) >= 0 && Math.max(row, column) < node.side ? row * node.side + column : -1;
    };
    const { cells } = this;
    const ink = cells[cellAt(press.x, press.y)] === "1" ? "0" : "1";
    let last = press;
    follow(viewer, press, (now) => {
      // A quick stroke skips cells between two events.
      const pixels = Math.ceil(Math.hypot(now.x - last.x, now.y - last.y)) || 1;
      for (let at = 0; at <= pixels; at++) {
        const cell = cellAt(last.x + ((now.x - last.x) * at) / pixels, last.y + ((now.y - last.y) * at) / pixels);
        if (cell >= 0) cells[cell] = ink;
      }
      last = now;
      return this.changesTo(cells);
    });
  }

  toggle(cell) {
    const { cells } = this;
    cells[cell] = cells[cell] === "1" ? "0" : "1";
    this.props.viewer.change(this.changesTo(cells));
  }

  onKeyDown(event) {
    const { side } = this.props.node;
    const [grid, step] = [event.currentTarget, { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -side, ArrowDown: side }[event.key]];
    if (!step) return;
    event.preventDefault();
    const cursor = (this.state.cursor + step + side * side) % (side * side);
    this.setState({ cursor }, () => grid.children[cursor].focus());
  }

  render({ node }, { cursor }) {
    const { side, label, isFixed } = node;
    const shades = node.shades ?? this.cells.map(Number);
    const valueAt = (step) => +((2 * step) / (side - 1) - 1).toFixed(2);
    const cell = (shade, at) =>
      isFixed
        ? html`<i style=${{ "--shade": shade }} />`
        : html`<button type="button" style=${{ "--shade": shade }} aria-pressed=${shade > 0} tabindex=${at === cursor ? 0 : -1}
            aria-label="x1 = ${valueAt(at % side)}, x2 = ${-valueAt(Math.floor(at / side))}" onClick=${({ detail }) => detail || this.toggle(at)} />`;
    const gestures = isFixed ? { role: "img" } : { role: "group", onPointerDown: (press) => press.button || this.paint(press), onKeyDown: (event) => this.onKeyDown(event) };
    return html`<figure class="se-canvas">
      <figcaption>${label}</figcaption>
      <p><span>1</span><span data-input="x2">x₂</span><span>−1</span></p>
      <div aria-label=${label} style=${{ "--side": side }} ...${gestures}>${shades.map(cell)}</div>
      <p><span>−1</span><span data-input="x1">x₁</span><span>1</span></p>
    </figure>`;
  }
}
