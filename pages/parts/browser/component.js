// The app's one component. An instance is a chart, a slider, a menu's lookout, a question, or an end of the line that carries the address.

import { connect, hear, hearSteps } from "./address.js";
import { showChart } from "./charts.js";
import "./fitting.js";
import { fetchFrames } from "./frames.js";
import { watchMenu } from "./menu.js";
import { poll, showChoices } from "./questions.js";
import { release, showInstance } from "./releases.js";
import { showSlider } from "./slider.js";

// Streamlit's menu for a phone has boxes between a list and its items, which misleads a screen reader.
setInterval(() => {
  for (const list of document.querySelectorAll("[data-testid=stSidebarNav] :is(ul, li):not([role])")) list.role = "none";
}, 300);

const isAnswered = () => document.querySelector(".stApp").dataset.testScriptState === "notRunning";

function slider({ parentElement, data, setStateValue }) {
  const sendToRun = (value) => setStateValue("commit", { value, control: data.control, time: Date.now() });
  const send = (value) => release(data, value, isAnswered, () => sendToRun(value));
  showSlider(parentElement, data, { load: fetchFrames, send, isAnswered });
}

function question({ parentElement, data, setStateValue }) {
  showChoices(parentElement, data, (choice) => setStateValue("commit", { choice, question: data.question, time: Date.now() }));
}

const chart = ({ parentElement, data }) => showChart(parentElement, data);
const menu = ({ parentElement, data }) => watchMenu(parentElement, data, isAnswered);
const ROLES = { chart, slider, menu, question, poll, visits: connect, page: hear, steps: hearSteps };

export default function ({ data, ...component }) {
  const figure = data.figure && { figure: JSON.parse(data.figure) };
  showInstance({ ...data, ...figure }, (current) => ROLES[data.role]({ ...component, data: current }));
}
