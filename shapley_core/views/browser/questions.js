// A question with its choices, its answer once revealed, and the count of a room's answers.

import { valueIn } from "./address.js";
import { html, withMath } from "./html.js";
import { Component } from "./preact.js";

const COUNT_PAUSE = 1000;

const chosenIn = (node, address) => node.options.findIndex(([id]) => id === valueIn(address, node.name));
export const isOpen = (node, address) => chosenIn(node, address) < 0 && !valueIn(address, "reveal");

class Count extends Component {
  state = { counts: null };

  componentDidMount() {
    const count = async () => {
      const counts = await this.props.source.counts(this.props.node.poll);
      if (counts) this.setState({ counts });
    };
    this.timer = setInterval(count, COUNT_PAUSE);
    count();
  }

  componentWillUnmount() {
    clearInterval(this.timer);
  }

  render({ node }, { counts }) {
    const total = counts?.reduce((sum, count) => sum + count, 0) ?? 0;
    const share = (at) => ({ "--share": `${(100 * (counts?.[at] ?? 0)) / (total || 1)}%` });
    return html`<div class="se-poll">
      <i>${counts ? `${total} answered` : "Counting"}</i>
      ${node.options.map(([, label], at) => html`<span style=${share(at)}>${label}: <b>${counts?.[at]}</b></span>`)}
    </div>`;
  }
}

function Verdict({ node, chosen }) {
  const right = node.options.findIndex(([id]) => id === node.right);
  const answer = html`The answer is <b>${node.options[right][1]}</b>.`;
  const mark = chosen === right ? html`<b class="se-right">Right.</b>` : html`${chosen >= 0 && html`<b class="se-wrong">Not quite. </b>`}${answer}`;
  return html`<div class="se-verdict">${mark} <span class="se-markdown" dangerouslySetInnerHTML=${withMath(node.reason)} /></div>`;
}

export function Question({ node, viewer }) {
  const { address, view } = viewer.shown;
  const chosen = chosenIn(node, address);
  const choose = (at) => {
    // Only a first choice made here counts: not one that came with a link, nor the lecturer's.
    if (node.poll && chosen < 0 && !view.isPresenting) viewer.source.vote(node.poll, at);
    viewer.change({ [node.name]: node.options[at][0] });
  };
  return html`<div class="se-question ${node.right ? "se-prediction" : ""}">
    <div class="se-options">
      ${node.html ? html`<span class="se-markdown" dangerouslySetInnerHTML=${withMath(node.html)} />` : html`<b>${node.text}</b>`}
      ${node.options.map(([, label], at) => html`<button type="button" aria-pressed=${at === chosen} onClick=${() => choose(at)}>${label}</button>`)}
    </div>
    ${!node.right && isOpen(node, address) && html`<p class="se-remark">The results are hidden until this is answered.</p>`}
    ${node.poll && view.isPresenting && html`<${Count} key=${node.poll} node=${node} source=${viewer.source} />`}
    ${node.right && !isOpen(node, address) && html`<${Verdict} node=${node} chosen=${chosen} />`}
  </div>`;
}
