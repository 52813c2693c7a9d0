// Shrinks what would be cut off: a formula that is wider than its column, and a presented page that would scroll.

import { setHeights } from "./charts.js";

const SMALLEST_FORMULA = 0.64;
// A page that needs smaller type than this could not be read from the back, so it scrolls at full size.
const SMALLEST_PAGE = 0.76;
const NOTCH = 0.03;
const PHONE = 640;

function fitFormulas(root) {
  const formulas = [...root.querySelectorAll(".se-latex")];
  for (const formula of formulas) formula.style.removeProperty("--se-shrink");
  const shares = formulas.map((formula) => formula.clientWidth / formula.scrollWidth);
  formulas.forEach((formula, at) => shares[at] < 1 && formula.style.setProperty("--se-shrink", Math.max(SMALLEST_FORMULA, 0.98 * shares[at])));
}

function fitPage(root, isPresenting) {
  const overflows = () => root.scrollHeight > root.clientHeight;
  root.style.removeProperty("--se-fit");
  if (!isPresenting || innerWidth <= PHONE) return;
  setHeights(root);
  for (let share = 1 - NOTCH; overflows() && share > SMALLEST_PAGE - NOTCH / 2; share -= NOTCH) root.style.setProperty("--se-fit", share);
  if (overflows()) root.style.removeProperty("--se-fit");
}

export function fit(root, isPresenting) {
  fitPage(root, isPresenting);
  fitFormulas(root);
}
