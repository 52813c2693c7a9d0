// Shrinks what would be cut off: a formula that is wider than its column, and a presented page that would scroll.

const LEAST = 0.64;
const NOTCH = 0.03;

function fitFormulas() {
  for (const formula of document.querySelectorAll(".katex-display:not([data-covered], .se-stand-in *)")) {
    const state = () => `${formula.clientWidth} ${formula.scrollWidth} ${formula.textContent}`;
    if (formula.fitted === state()) continue;
    formula.style.fontSize = "";
    const share = Math.max(LEAST, formula.clientWidth / formula.scrollWidth);
    const size = parseFloat(getComputedStyle(formula).fontSize) / parseFloat(getComputedStyle(formula.parentElement).fontSize);
    if (share < 1) formula.style.fontSize = `${0.98 * share * size}em`;
    formula.fitted = state();
  }
}

let fitted;
function fitPage() {
  const page = document.querySelector(".stMainBlockContainer");
  const { style } = document.documentElement;
  const isPresented = getComputedStyle(document.documentElement).getPropertyValue("--se-presented") && innerWidth > 640;
  const state = () => `${isPresented} ${innerWidth} ${innerHeight} ${page.offsetHeight}`;
  if (!page || fitted === state() || document.querySelector("[data-stale=true], .stExpander [open]")) return;
  style.removeProperty("--se-fit");
  for (let fit = 1; isPresented && page.offsetHeight > innerHeight && fit > LEAST; ) {
    style.setProperty("--se-fit", (fit -= NOTCH));
  }
  fitted = state();
}

setInterval(() => {
  if (document.body.matches(".se-moving")) return;
  fitPage();
  fitFormulas();
}, 150);
