// A question's choices as buttons, and the count of a room's answers. All words are set as text.

import { rootOf } from "./charts.js";

const COUNT_PAUSE = 1000;

const made = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

export function showChoices(parent, { question, choices, chosen }, choose) {
  const buttons = choices.map((choice, at) =>
    made("button", { type: "button", textContent: choice, ariaPressed: at === chosen, onclick: () => choose(at) }),
  );
  const words = question instanceof Node ? question : made("b", { textContent: question });
  rootOf(parent, "se-choices", () => {}).replaceChildren(words, ...buttons);
}

// A random name, which stands for this browser and says nothing about its owner.
function voter() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    return (localStorage.shapleyVoter ??= fresh);
  } catch {
    return (window.shapleyVoter ??= fresh); // A browser that stores nothing counts once for each tab.
  }
}

const pollUrl = (fields) => new URL(`poll?${new URLSearchParams(fields)}`, import.meta.url);

async function showCount(root) {
  const { poll, choices } = root.source;
  const counts = await fetch(pollUrl({ poll })).then((response) => response.json(), () => null).catch(() => null);
  if (!counts || poll !== root.source.poll) return;
  const total = counts.reduce((sum, count) => sum + count, 0);
  const rows = choices.map((choice, at) => {
    const row = made("span", { textContent: `${choice}: ` });
    row.append(made("b", { textContent: counts[at] }));
    row.style.setProperty("--share", `${(100 * counts[at]) / (total || 1)}%`);
    return row;
  });
  root.replaceChildren(made("i", { textContent: `${total} answered` }), ...rows);
}

export function poll({ parentElement, data }) {
  const root = rootOf(parentElement, "se-poll", (created) => {
    const timer = setInterval(() => {
      if (!created.isConnected) clearInterval(timer);
      else if (created.source.presenting) showCount(created);
    }, COUNT_PAUSE);
  });
  // Only a choice made here counts, not one that came with a link, nor the lecturer's.
  const isVote = root.source?.poll === data.poll && root.source.chosen === null && data.chosen !== null;
  root.source = data;
  if (data.presenting) return void showCount(root);
  root.replaceChildren();
  if (isVote) fetch(pollUrl({ poll: data.poll, voter: voter(), choice: data.chosen }), { method: "POST", keepalive: true }).catch(() => {});
}
