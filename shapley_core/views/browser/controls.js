// Controls other than the slider. Each only changes the address.

import { pathOf, valueIn } from "./address.js";
import { html, withMath } from "./html.js";
import { Menu } from "./menu.js";
import { Component, createRef } from "./preact.js";

const idOf = (node) => `se-${node.role}-${node.name}`;

// An address leaves defaults out.
function set({ node, viewer }, value) {
  const ofASite = node.leads ? { at: node.leads[value] } : {};
  if (value !== viewer.valueOf(node)) viewer.change({ [node.name]: value === node.default ? null : value, ...ofASite }, node);
}

function Field({ node, children }) {
  const help = node.help && html`<${Menu} label="?" name="Help"><div class="se-markdown" dangerouslySetInnerHTML=${withMath(node.help)} /><//>`;
  return html`<div class="se-field se-${node.role}" data-style=${node.style} data-name=${node.name}>
    <div class="se-label ${node.hidesLabel ? "se-unseen" : ""}"><label for=${idOf(node)}>${node.label}</label>${help}</div>
    ${children}
  </div>`;
}

export function Choice(props) {
  const { node } = props;
  const chosen = props.viewer.valueOf(node);
  if (node.style === "menu") {
    return html`<${Field} node=${node}>
      <select id=${idOf(node)} value=${chosen} onChange=${({ target }) => set(props, target.value)}>
        ${node.options.map(([id, label]) => html`<option key=${id} value=${id}>${label}</option>`)}
      </select>
    <//>`;
  }
  return html`<${Field} node=${node}>
    <div class="se-options" role="radiogroup" aria-label=${node.label}>
      ${node.options.map(
        ([id, label]) => html`<button key=${id} type="button" role="radio" aria-checked=${id === chosen} onClick=${() => set(props, id)}>${label}</button>`,
      )}
    </div>
  <//>`;
}

export function Choices(props) {
  const { node } = props;
  const labels = new Map(node.options);
  const chosen = props.viewer.valueOf(node).split(",").filter((id) => labels.has(id));
  const toggle = (id) => set(props, (chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]).join(","));
  if (node.style === "pills") {
    return html`<${Field} node=${node}>
      <div class="se-options" role="group" aria-label=${node.label}>
        ${node.options.map(([id, label]) => html`<button key=${id} type="button" aria-pressed=${chosen.includes(id)} onClick=${() => toggle(id)}>${label}</button>`)}
      </div>
    <//>`;
  }
  const rest = node.options.filter(([id]) => !chosen.includes(id));
  return html`<${Field} node=${node}>
    <div class="se-chosen">
      ${chosen.map((id) => html`<button key=${id} type="button" aria-label="Take out ${labels.get(id)}" onClick=${() => toggle(id)}>${labels.get(id)}</button>`)}
      <select key="add" id=${idOf(node)} value="" onChange=${({ target }) => toggle(target.value)}>
        <option value="" hidden>${chosen.length ? "" : node.placeholder}</option>
        ${rest.map(([id, label]) => html`<option key=${id} value=${id}>${label}</option>`)}
      </select>
    </div>
  <//>`;
}

// A box of text. No view overwrites it while it is being typed in. `take` gets the text on Enter or on leaving,
// unless `refusal` gives a reason why it cannot be used. Then it stays in the box.
export class TextBox extends Component {
  box = createRef();
  typedInVisit = null;

  get isEdited() {
    return this.typedInVisit === this.props.viewer.visits;
  }

  componentDidMount() {
    this.componentDidUpdate();
  }

  componentWillUnmount() {
    this.typedInVisit = null; // It is about to lose the focus, but not because its text is finished.
  }

  componentDidUpdate(before) {
    const box = this.box.current;
    // What was refused gives way to a value that is set by other means.
    if (!box.validity.valid && before?.text !== this.props.text) this.typedInVisit = null;
    if (this.isEdited || (box.value === this.props.text && box.validity.valid)) return;
    box.value = this.props.text;
    box.setCustomValidity("");
  }

  commit() {
    if (!this.isEdited) return;
    const { viewer, take } = this.props;
    const typed = this.box.current.value;
    const refusal = this.props.refusal?.(typed);
    if (refusal) {
      this.box.current.setCustomValidity(refusal);
      return viewer.say({ text: refusal, isFault: true });
    }
    this.typedInVisit = null;
    take(typed);
  }

  render({ viewer, text, take, refusal, lines = 1, endsOnEnter = lines === 1, ...attributes }) {
    const onInput = ({ target }) => {
      this.typedInVisit = viewer.visits;
      target.setCustomValidity("");
    };
    const onKeyDown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || (endsOnEnter && (lines === 1 || !event.shiftKey)))) return;
      event.preventDefault();
      this.commit();
    };
    const shared = { ...attributes, ref: this.box, onInput, onKeyDown, onBlur: () => this.commit(), spellcheck: false, autocapitalize: "off" };
    return lines === 1 ? html`<input type="text" size="1" autocomplete="off" ...${shared} />` : html`<textarea rows=${lines} ...${shared} />`;
  }
}

export function Entry({ node, viewer }) {
  const text = node.bounds ? viewer.valueOf(node) : (valueIn(viewer.isOnShownPage ? viewer.wanted : viewer.shown.address, node.name) ?? node.default);
  const take = (typed) => typed !== text && viewer.change({ [node.name]: typed === node.default ? null : typed }, node);
  const refusal = (typed) => {
    const [low, high] = node.bounds;
    return /^\s*\d+\s*$/.test(typed) && +typed >= low && +typed <= high ? "" : `Type a whole number from ${low} to ${high}.`;
  };
  return html`<${Field} node=${node}>
    <${TextBox} id=${idOf(node)} viewer=${viewer} text=${text} take=${take} refusal=${node.bounds && refusal} lines=${node.lines} placeholder=${node.placeholder} />
  <//>`;
}

const pictureOf = ({ picture }) => picture && html`<img alt="" src=${picture} />`;

export function Button({ node, viewer }) {
  const act = (current) => {
    if (current.forgets.length) viewer.source.forget(current.forgets);
    viewer.change(current.changes, current);
  };
  // A double click is one click.
  const onClick = ({ detail }) => detail < 2 && viewer.press(node, act);
  const isIcon = node.style === "remove";
  return html`<button type="button" class="se-button" data-style=${node.style} aria-label=${isIcon ? node.label : null} onClick=${onClick}>${pictureOf(node)}${isIcon ? "×" : node.label}</button>`;
}

export function Link({ node, viewer }) {
  const onClick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // The browser opens it in another tab.
    event.preventDefault();
    if (event.detail > 1) return;
    viewer.finishTyping();
    if (node.resumes) viewer.follow(node);
    else viewer.press(node, (current) => viewer.follow(current));
  };
  const isCurrent = node.isCurrent ?? (node.to === pathOf(viewer.shown.address) && !valueIn(viewer.shown.address, "lesson"));
  return html`<a class="se-link" href=${viewer.source.urlOf(node.to)} aria-current=${isCurrent ? "page" : null} onClick=${onClick}>${pictureOf(node)}${node.label}</a>`;
}

async function withNotice(viewer, text, work) {
  const notice = { text, isBusy: true };
  viewer.say(notice);
  try {
    await work();
    if (viewer.notice === notice) viewer.say(null);
  } catch (fault) {
    viewer.say({ text: fault.message, isFault: true });
  }
}

export function Download({ node, viewer }) {
  const onClick = (event) => {
    event.preventDefault();
    if (event.detail > 1) return;
    viewer.finishTyping();
    withNotice(viewer, "Making the file", () => viewer.source.download(viewer.wanted, node.label));
  };
  if (node.isLink) return html`<a href="#" onClick=${onClick}>${node.label}</a>`;
  return html`<button type="button" class="se-download" onClick=${onClick}>${node.label}</button>`;
}

export function Upload({ node, viewer }) {
  const onChange = ({ target }) => {
    const [files, { visits }] = [[...target.files], viewer];
    target.value = ""; // So that the same file can be chosen again.
    if (!files.length) return;
    target.dispatchEvent(new Event("se-done", { bubbles: true }));
    withNotice(viewer, "Uploading", async () => {
      const large = files.find((file) => file.size > node.megabytes * 2 ** 20);
      if (large) throw new Error(`${large.name} is larger than the limit here, ${node.megabytes} MB.`);
      const ids = await Promise.all(files.map((file) => viewer.source.upload(file, node.name)));
      const earlier = node.several ? valueIn(viewer.wanted, node.name) : "";
      if (visits === viewer.visits) viewer.change({ ...node.changes, [node.name]: [earlier, ...ids].filter(Boolean).join(",") }, node);
    });
  };
  return html`<${Field} node=${node}>
    <input id=${idOf(node)} type="file" multiple=${node.several} accept=${node.accept} onChange=${onChange} />
    <p class="se-remark">Choose a file or drop it above, up to ${node.megabytes} MB.</p>
  <//>`;
}
