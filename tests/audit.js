// What is cut off or printed over something else. `mustFit` also asks that the page need no scrolling.
(mustFit) => {
  const found = [];
  const SLACK = 2;
  const said = (element) => `"${element.textContent.trim().slice(0, 30)}"`;
  const main = document.querySelector(".se-app");
  if (main.scrollWidth > main.clientWidth + SLACK) found.push("the page scrolls sideways");
  if (mustFit && main.scrollHeight > main.clientHeight + SLACK) found.push(`${main.scrollHeight - main.clientHeight} px are below the fold`);

  for (const element of main.querySelectorAll(".se-latex, p, .se-slider label, .se-slider [type=text], h1")) {
    if (element.clientWidth > SLACK && element.scrollWidth > element.clientWidth + SLACK) found.push(`${said(element)} is cut off`);
  }

  for (const chart of main.querySelectorAll(".se-chart")) {
    const frame = chart.getBoundingClientRect();
    const texts = [...chart.querySelectorAll(".main-svg text")].filter(
      (text) => text.textContent.trim() && !text.closest(".modebar, .hoverlayer") && text.checkVisibility({ opacityProperty: true }),
    );
    // A box is taller than its letters, and a slanted label's box is mostly empty.
    const boxes = texts.flatMap((text) => {
      const { left, right, top, bottom, width, height } = text.getBoundingClientRect();
      const { a, b } = text.getScreenCTM();
      const blank = 0.2 * parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
      const [dx, dy] = Math.abs(a) < 0.01 ? [blank, 0] : [0, blank];
      const isSlanted = Math.abs(a * b) > 0.01;
      return width && height ? [{ text, isSlanted, left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy }] : [];
    });
    const where = `in ${chart.dataset.chart}`;
    boxes.forEach((one, at) => {
      const beyond = Math.max(frame.left - one.left, one.right - frame.right, frame.top - one.top, one.bottom - frame.bottom);
      if (beyond > SLACK) found.push(`${said(one.text)} is cut off ${where}`);
      for (const other of boxes.slice(0, at)) {
        const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
        const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
        if (Math.min(across, down) > SLACK && !one.isSlanted && !other.isSlanted) found.push(`${said(one.text)} overlaps ${said(other.text)} ${where}`);
      }
    });
    if ([...chart.querySelectorAll(".legend .scrollbar")].some((bar) => +bar.getAttribute("height"))) found.push(`the legend scrolls ${where}`);
  }
  return found.slice(0, 6);
}
