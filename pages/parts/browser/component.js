// The app's one component. An instance is a chart, a slider, a menu's lookout, a question, or an end of the line that carries the address.

import { connect, hear, hearSteps } from "./address.js";
import { showChart } from "./charts.js";
import "./fitting.js";
import { fetchFrames } from "./frames.js";
import { watchMenu } from "./menu.js";
import { poll, showChoices } from "./questions.js";
import { showSlider } from "./slider.js";

// Streamlit's menu for a phone has boxes between a list and its items, which misleads a screen reader.
setInterval(() => {
  for (const list of document.querySelectorAll("[data-testid=stSidebarNav] :is(ul, li):not([role])")) list.role = "none";
}, 300);

const isAnswered = () => document.querySelector(".stApp").dataset.testScriptState === "notRunning";

function slider({ parentElement, data, setStateValue }) {
  const send = (value) => setStateValue("commit", { value, control: data.control, time: Date.now() });
  showSlider(parentElement, data, { load: fetchFrames, send, isAnswered });
}

function question({ parentElement, data, setStateValue }) {
  showChoices(parentElement, data, (choice) => setStateValue("commit", { choice, question: data.question, time: Date.now() }));
}

const chart = ({ parentElement, data }) => showChart(parentElement, { ...data, figure: JSON.parse(data.figure) });
const menu = ({ parentElement, data }) => watchMenu(parentElement, data, isAnswered);

export default function (component) {
  ({ chart, slider, menu, question, poll, visits: connect, page: hear, steps: hearSteps })[component.data.role](component);
}
