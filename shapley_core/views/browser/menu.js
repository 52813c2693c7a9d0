// A button that opens a panel over the page. Escape, a click elsewhere, or a choice inside closes it.

import { html } from "./html.js";
import { Component, createRef } from "./preact.js";

const MARGIN = 8;

export class Menu extends Component {
  state = { isOpen: false };
  root = createRef();
  #listening = new AbortController();

  componentDidMount() {
    const { signal } = this.#listening;
    const closeIfOutside = ({ target }) => this.root.current.contains(target) || this.close();
    document.addEventListener("pointerdown", closeIfOutside, { signal });
    // A click on the panel's blank gives the focus to the page around it, which is not leaving.
    document.addEventListener("focusin", (event) => event.target.contains(this.root.current) || closeIfOutside(event), { signal });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.close(true), { signal });
    this.root.current.addEventListener("se-done", () => this.close(), { signal });
  }

  componentWillUnmount() {
    this.#listening.abort();
  }

  close(takesFocus = false) {
    if (!this.state.isOpen) return;
    // A box inside gives up its text as it loses the focus.
    if (takesFocus) this.root.current.firstChild.focus();
    else if (this.root.current.contains(document.activeElement)) document.activeElement.blur();
    this.setState({ isOpen: false });
  }

  // Under its button, or as near to that as the window allows. Once open it stays put, and scrolls if it grows.
  componentDidUpdate() {
    const [button, panel] = this.root.current.children;
    if (!panel || panel.style.top) return;
    const { left, bottom } = button.getBoundingClientRect();
    panel.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - panel.offsetWidth - MARGIN))}px`;
    panel.style.top = `${Math.max(MARGIN, Math.min(bottom + 4, innerHeight - panel.offsetHeight - MARGIN))}px`;
    panel.style.maxHeight = `calc(100dvh - ${panel.style.top} - ${MARGIN}px)`;
  }

  render({ label, name, children }, { isOpen }) {
    const onClick = ({ target }) => target.closest(".se-button, .se-link") && this.close(true);
    return html`<div class="se-menu" ref=${this.root}>
      <button type="button" aria-label=${name} aria-expanded=${isOpen} onClick=${() => this.setState({ isOpen: !isOpen })}>${label}</button>
      ${isOpen && html`<div class="se-menu-panel se-box" onClick=${onClick}>${children}</div>`}
    </div>`;
  }
}
