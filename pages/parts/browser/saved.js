// Runs a file that pages/saved wrote: its views one at a time, with the app's own charts and sliders.

import { showChart } from "./charts.js";
import "./fitting.js";
import { Frames } from "./frames.js";
import { showChoices } from "./questions.js";
import { showSlider } from "./slider.js";
import { loadKatex, typeset } from "./texts.js";

const views = [...document.querySelectorAll("template")];
const stage = document.querySelector(".stMainBlockContainer");
let [place, answers] = [-1, []];

function hostOf({ frames: lines, ...source }) {
  const frames = new Frames(source);
  for (const line of lines) frames.add(line);
  frames.isDone = true;
  // A warning belongs to one value, so the saved ones give way to those of the nearer frame.
  const rest = (value) => {
    const [below, above, t] = frames.around("doubts", value) ?? ["", "", 0];
    document.body.classList.toggle("se-moved", value !== source.value);
    stage.querySelector(".se-doubts").innerHTML = value === source.value ? "" : t < 0.5 ? below : above;
  };
  return { load: () => frames, rest };
}

// Returns the function that answers it, which with no choice only reveals.
function ask(holder, { right, ...question }) {
  question.question ??= holder.querySelector(".se-question"); // A lesson's own words may hold mathematics.
  const answer = (chosen) => {
    showChoices(holder.firstChild, { ...question, chosen }, answer);
    holder.dataset.verdict = chosen === null ? "told" : chosen === right ? "right" : "wrong";
    answers = answers.filter((one) => one !== answer);
  };
  showChoices(holder.firstChild, question, answer);
  return answer;
}

async function open(wanted) {
  if (!(wanted in views) || wanted === place) return;
  const view = views[(place = wanted)];
  const parts = JSON.parse(await window.unpack(view.dataset.parts));
  if (view !== views[place]) return;
  dispatchEvent(new Event("se-visit"));
  document.body.className = "";
  document.querySelector("#presenter").disabled = view.dataset.presented !== "True";
  stage.replaceChildren(view.content.cloneNode(true));
  for (const math of stage.querySelectorAll(".math")) math.innerHTML = typeset(math.textContent, !math.matches(".inline"));
  answers = [];
  for (const holder of stage.querySelectorAll("[data-part]")) {
    const part = parts[holder.dataset.part];
    if (part.role === "chart") showChart(holder, { ...part, page: "" });
    else if (part.role === "slider") showSlider(holder, { ...part, eager: false }, hostOf(part));
    else answers.push(ask(holder, part));
  }
  document.querySelector("nav output").textContent = `${place + 1} / ${views.length}`;
  if (views.length > 1) location.replace(`#${place + 1}`);
}

const step = (direction) => (direction > 0 && answers.length ? answers[0](null) : open(place + direction));

addEventListener(
  "keydown",
  (event) => {
    const arrows = event.target.matches("input") ? {} : { ArrowLeft: -1, ArrowRight: 1 };
    const direction = { PageUp: -1, PageDown: 1, ...arrows }[event.key];
    if (!direction || views.length < 2) return;
    event.preventDefault();
    step(direction);
  },
  true,
);
for (const button of document.querySelectorAll("nav button")) button.onclick = () => step(+button.value);
addEventListener("hashchange", () => open(location.hash.slice(1) - 1));

await loadKatex();
const linked = location.hash.slice(1) - 1;
open(linked in views ? linked : 0);
