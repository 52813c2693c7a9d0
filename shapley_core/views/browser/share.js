// The link to this very view with its QR code, and text that can be copied.

import { withChanges } from "./address.js";
import { html } from "./html.js";
import { Menu } from "./menu.js";
import { Component } from "./preact.js";

// A denser code cannot be read from the back of a room.
const LONGEST_QR_TEXT = 1200;
// A link to such a host leads each visitor to their own machine.
const LOCAL_ONLY = /^((.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

export class Code extends Component {
  copy({ target }) {
    // Over plain HTTP, as in every workshop, browsers withhold the newer clipboard.
    getSelection().selectAllChildren(target.previousSibling);
    if (document.execCommand("copy")) this.setState({ copied: this.props.text });
  }

  render({ text }, { copied }) {
    return html`<div class="se-code">
      <pre><code>${text}</code></pre>
      <button type="button" aria-label="Copy to clipboard" onClick=${(event) => this.copy(event)}>${copied === text ? "Copied" : "Copy"}</button>
    </div>`;
  }
}

export class Share extends Component {
  state = { room: 0 };

  render({ node, viewer, children }, { room }) {
    const address = withChanges(viewer.wanted, {}, { resets: node.omits });
    // In a workshop, the room's address stands in for one that works only on the lecturer's machine.
    const rooms = LOCAL_ONLY.test(location.hostname) ? node.rooms : [];
    const url = rooms.length ? rooms[room] + address : viewer.source.urlOf(address);
    // No name tells for sure which adapter the room is on, so the lecturer can try each.
    const others = html`<label class="se-field">
      If phones cannot open it, try another address
      <select value=${room} onChange=${({ target }) => this.setState({ room: +target.value })}>
        ${rooms.map((one, at) => html`<option value=${at}>${one}</option>`)}
      </select>
    </label>`;
    return html`<${Menu} label="Share">
      <div class="se-share">
        <div class="se-box">${children}</div>
        <div class="se-box">
          ${rooms.length > 1 && others}
          ${LOCAL_ONLY.test(location.hostname) && !rooms.length &&
          html`<p class="se-warning" role="status">Only this machine can open this address. To let a room in, start the app with: shapley-explorer --workshop</p>`}
          ${url.length <= LONGEST_QR_TEXT
            ? html`<img class="se-qr" alt="QR code of the link below" src=${viewer.source.qrCodeOf(url)} />`
            : html`<p class="se-remark">This link is too long for a QR code. Copy it instead.</p>`}
          <${Code} text=${url} />
        </div>
      </div>
    <//>`;
  }
}
