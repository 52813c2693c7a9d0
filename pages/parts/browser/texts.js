// Sentences and formulas in a drag. Streamlit owns the real ones, so each hides behind a stand-in.

const KINDS = { sentence: ".se-sentence", remark: ".se-remark", latex: ".katex-display" };
const FOLDED = ".stExpander, .stTabs, .stPopover, [data-testid=stPopoverBody], .se-stand-in";
const NUMBER = /((?:(?<![\w})])[−-])?\d+(?:\.\d+)?)/;

let katex;
export const loadKatex = () => (katex ??= import("./katex.js").then((module) => (katex = module.default)));

// This KaTeX prefixes its inner classes, and the one that Streamlit's style sheet is for does not.
export function typeset(latex, displayMode = true) {
  const html = katex.renderToString(latex, { displayMode, throwOnError: false, strict: false });
  return html.replace(/\bkatex-(?!display|html|mathml|error)/g, "");
}

// Each text, by the name that `shown_in` of pages/frames.py gives it.
function* named() {
  let [chart, counts] = ["", {}];
  for (const element of document.querySelectorAll(`.se-chart, ${Object.values(KINDS)}`)) {
    if (element.closest(FOLDED)) continue;
    const kind = Object.keys(KINDS).find((one) => element.matches(KINDS[one]));
    if (kind) yield [`${kind}|${chart}|${(counts[kind] = (counts[kind] ?? 0) + 1)}`, element];
    else [chart, counts] = [element.dataset.chart, {}];
  }
}

const sentences = (text) => text.split(/(?<=\. )/);
const wording = (sentence) => sentence?.split(NUMBER).filter((_, i) => i % 2 === 0).join("#");

// The nearer text stands. A sentence's numbers move if the other text has one in the same words.
export function blended(a, b, t) {
  if (t > 0.5) return blended(b, a, 1 - t);
  const others = sentences(b);
  const moved = (own, i) => withMovedNumbers(own, [others[i], ...others].find((one) => wording(one) === wording(own)) ?? own, t);
  return sentences(a).map(moved).join("");
}

function withMovedNumbers(a, b, t) {
  const [first, second] = [a.split(NUMBER), b.split(NUMBER)];
  const moved = (written, i) => {
    if (written === second[i]) return written;
    const [from, to] = [written, second[i]].map((one) => +one.replace("−", "-"));
    const decimals = Math.max(...[written, second[i]].map((one) => one.split(".")[1]?.length ?? 0));
    const value = +(from + (to - from) * t).toFixed(decimals);
    return (value < 0 ? (written + second[i]).match(/[−-]/)[0] : "") + Math.abs(value).toFixed(decimals);
  };
  return first.map(moved).join("");
}

const BADGE = /<span class="se-badge.*?<\/span>/;
const BETWEEN = '<span class="se-badge se-estimated">Interpolated</span>';

function markup(element, [a, b, t], isAtRest) {
  if (element.matches(KINDS.latex)) {
    const text = blended(a, b, t);
    if (text === element.standIn?.text) return null;
    return [text, typeset(text)];
  }
  const text = isAtRest && a === b ? a : blended(a.replace(BADGE, BETWEEN), b.replace(BADGE, BETWEEN), t);
  return text === element.standIn?.text ? null : [text, text]; // The server has escaped it.
}

export function followTexts(frames, value, isAtRest) {
  for (const [name, element] of [...named()]) {
    const pair = frames?.around(name, value);
    const isKnown = pair && (katex?.render || !element.matches(KINDS.latex));
    if (isKnown) standIn(element, markup(element, pair, isAtRest));
    (element.standIn?.isConnected ? element.standIn : element).classList.toggle("se-behind", !isKnown);
  }
}

function standIn(element, news) {
  if (!news) return;
  if (!element.standIn?.isConnected) {
    element.standIn = Object.assign(document.createElement("div"), { className: "se-stand-in" });
    // The page must not move under the finger.
    const { margin, height, fontSize } = getComputedStyle(element);
    element.standIn.look = { margin, minHeight: height, fontSize };
    element.after(element.standIn);
    element.dataset.covered = true;
  }
  [element.standIn.text, element.standIn.innerHTML] = news;
  Object.assign(element.standIn.firstChild.style, element.standIn.look);
}

// Texts by name, which are exact and need no blending.
export const showTexts = (texts) => followTexts({ around: (name) => name in texts && [texts[name], texts[name], 0] }, 0, true);

// `restoreTexts` goes back to these in place of Streamlit's own, until they are set to null.
let kept = null;
export const keepTexts = (texts) => (kept = texts);

export function restoreTexts() {
  for (const element of document.querySelectorAll(".se-stand-in")) element.remove();
  for (const [, element] of named()) {
    element.standIn = null;
    element.classList.remove("se-behind");
    delete element.dataset.covered;
  }
  if (kept) showTexts(kept);
}
