// Moves the marks that Plotly has drawn to where a new figure has them, and writes its numbers on them. A full redraw
// takes some 40 ms a chart on a slow laptop, and this about one. It relies on the class names in Plotly's SVG.

const MOVABLE = {
  scatter: ["x", "y", "customdata", "text", "texttemplate"],
  bar: ["x", "y", "base", "customdata", "texttemplate", "error_x", "error_y"],
};
const [CLOUD_POINTS, THIN_CLOUD, CLOUD_PATHS] = [100, 10, 11];
const NUMBER_FIELD = /%\{(\w+)(?:\[(\d)\])?:\.(\d)([f%])\}/g;

const at = (values, i) => (Array.isArray(values) ? values[i] : values);
const axisOf = (root, id) => root._fullLayout[`${id[0]}axis${id.slice(1)}`];

const templatesOf = (trace) => trace.texttemplate ?? trace.text;
const isCloud = ({ mode, x, marker }) =>
  mode === "markers" && x.length > CLOUD_POINTS && (marker.symbol ?? "x") === "x" && !marker.line && ![marker.color, marker.size].some(Array.isArray);

// A cloud's points take most of the time of a redraw, and a sketch can fill them in.
export function withThinClouds(figure) {
  const thin = (trace) => ({ ...trace, x: trace.x.slice(0, THIN_CLOUD), y: trace.y.slice(0, THIN_CLOUD) });
  return { ...figure, data: figure.data.map((trace) => (isCloud(trace) ? thin(trace) : trace)) };
}

const groupsOf = (root) =>
  new Map([...root.querySelectorAll(".scatterlayer .trace, .barlayer .trace")].map((group) => [group.__data__[0].trace.index, group]));

// `paths` lead to what differs from the figure that Plotly drew.
export function canSketch(root, figure, paths) {
  const groups = groupsOf(root);
  return paths.every((path) => {
    const [part, first, second, third] = path;
    const isResized = path.at(-1) === "shape";
    if (part === "layout") return !isResized && first === "shapes" && /^x[01]$/.test(third) && figure.layout.shapes[second].type === "line";
    const [trace, group] = [figure.data[first], groups.get(+first)];
    if (!group || !MOVABLE[trace.type]?.includes(second)) return false;
    // A line or a cloud is drawn afresh, whatever its points. Any other mark must be there already, and must stay.
    if (isCloud(trace)) return Boolean(group.querySelector(".point"));
    if (trace.mode === "lines") return Boolean(group.querySelector(".js-line, .js-fill"));
    const hasGaps = [root.drawn.data[first], trace].some(({ x, y }) => [x, y].flat().includes(null));
    const isStacked = trace.type === "bar" && figure.layout.barmode === "stack";
    const isMovable = !isResized && !hasGaps && !isStacked && (!second.startsWith("error") || third === "array");
    return isMovable && hasItsLabels(group, trace) && canRewrite(root.drawn.data[first], trace);
  });
}

// Plotly writes no label inside a bar of no length.
function hasItsLabels(group, trace) {
  if (trace.type !== "bar" || !templatesOf(trace)) return true;
  const lengths = trace.orientation === "h" ? trace.x : trace.y;
  return [...group.querySelectorAll("g.point")].every((bar) => bar.querySelector("text") || !lengths[bar.__data__.i]);
}

// A label's words and numbers can change, but not its markup.
function canRewrite(before, trace) {
  const [old, now] = [before, trace].map((one) => [templatesOf(one) ?? ""].flat().map((template) => template.replace(NUMBER_FIELD, "0")));
  const markup = (template) => template.replace(/[^<>]+(?=<|$)/g, "#");
  return now.every((template, i) => !/%\{|&/.test(template) && markup(template) === markup(old[i] ?? ""));
}

// `paths` lead to what differs from the marks as they now stand.
export function sketch(root, figure, paths) {
  const moved = new Set(paths.filter(([part]) => part === "data").map(([, index]) => +index));
  for (const [index, group] of groupsOf(root)) {
    const { type, xaxis, yaxis } = group.__data__[0].trace;
    if (!moved.has(index)) continue;
    (type === "bar" ? moveBars : moveScatter)(group, figure.data[index], axisOf(root, xaxis), axisOf(root, yaxis));
  }
  for (const line of root.querySelectorAll(".shapelayer path")) {
    const shape = figure.layout.shapes?.[line.dataset.index];
    if (!paths.some(([part, , index]) => part === "layout" && index === line.dataset.index)) continue;
    const axis = axisOf(root, shape.xref);
    const ends = [shape.x0, shape.x1].map((x) => axis._offset + axis.c2p(x));
    line.setAttribute("d", line.getAttribute("d").replace(/([ML])[^,]+/g, (_, command) => command + ends.shift()));
  }
}

export function eraseSketch(root) {
  for (const dots of root.querySelectorAll(".se-dots")) dots.remove();
  for (const element of root.querySelectorAll("[style*=translate]")) element.style.translate = "";
  // Plotly leaves a label alone if it believes that it has written it already.
  for (const text of root.querySelectorAll(".bartext, .textpoint text")) text.removeAttribute("data-unformatted");
}

function shift(element, dx, dy) {
  if (element) element.style.translate = `${dx}px ${dy}px`;
}

function rewrite(text, trace, i) {
  const template = at(templatesOf(trace), i);
  if (!text || template === undefined) return;
  const written = template.replace(NUMBER_FIELD, (_, key, column, digits, kind) => {
    const value = at(at(trace[key], i), column) * (kind === "%" ? 100 : 1);
    return value.toFixed(digits) + (kind === "%" ? "%" : "");
  });
  // Plotly has made a text node of each stretch between two tags.
  const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT, ({ data }) => (/[^\u200b]/.test(data) ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP));
  for (const piece of written.split(/<[^>]*>/).filter(Boolean)) if (nodes.nextNode()) nodes.currentNode.data = piece;
}

function moveScatter(group, trace, xa, ya) {
  const place = (i) => (trace.x[i] === null || trace.y[i] === null ? null : `${xa.c2p(trace.x[i])},${ya.c2p(trace.y[i])}`);
  if (isCloud(trace)) return moveCloud(group, trace.marker, trace.x.map((_, i) => place(i)).filter(Boolean));
  for (const point of group.querySelectorAll("path.point")) {
    const placed = place(point.__data__.i);
    if (placed) point.setAttribute("transform", `translate(${placed})`);
  }
  for (const label of group.querySelectorAll(".textpoint")) {
    const { i, x, y } = label.__data__;
    shift(label.firstChild, xa.c2p(trace.x[i]) - xa.c2p(x), ya.c2p(trace.y[i]) - ya.c2p(y));
    rewrite(label.firstChild, trace, i);
  }
  const lines = group.querySelectorAll(".js-line, .js-fill");
  const path = lines.length && trace.x.map((_, i) => (place(i) ? (i && place(i - 1) ? "L" : "M") + place(i) : "")).join("");
  const floor = trace.fill === "tozeroy" && path ? `V${ya.c2p(0)}H${xa.c2p(trace.x[0])}Z` : "";
  // Plotly has an element for each stretch between gaps. The first takes them all.
  for (const line of lines) line.setAttribute("d", line.matches(".js-line + .js-line") ? "" : path + (line.matches(".js-fill") ? floor : ""));
}

// A few paths of dots stand in for hundreds of elements. Dots darken each other only if in different paths.
function moveCloud(group, { symbol }, places) {
  // A dot is a line of no length with round ends. Plotly draws a cross in relative steps, so it can start anywhere.
  const mark = symbol ? `m${group.querySelector(".point").getAttribute("d").slice(1)}` : "h0";
  if (!group.querySelector(".se-dots")) {
    const { color, size } = group.__data__[0].trace.marker;
    const path = symbol ? `<path fill="${color}"/>` : `<path stroke="${color}" stroke-width="${size}" stroke-linecap="round"/>`;
    group.insertAdjacentHTML("afterbegin", `<g class="se-dots">${path.repeat(CLOUD_PATHS)}</g>`);
  }
  group.querySelectorAll(".se-dots path").forEach((path, part) => {
    path.setAttribute("d", places.flatMap((place, i) => (i % CLOUD_PATHS === part ? `M${place}${mark}` : [])).join(""));
  });
}

function moveBars(group, trace, xa, ya) {
  const isFlat = trace.orientation === "h";
  const [axis, lengths] = isFlat ? [xa, trace.x] : [ya, trace.y];
  const intervals = group.querySelectorAll(".errorbar");
  for (const bar of group.querySelectorAll("g.point")) {
    const { i, p0, p1, s0, s1 } = bar.__data__;
    const base = at(trace.base, i) ?? 0;
    const [start, end] = [axis.c2p(base), axis.c2p(base + lengths[i])];
    const [x0, x1, y0, y1] = isFlat ? [start, end, ya.c2p(p0), ya.c2p(p1)] : [xa.c2p(p0), xa.c2p(p1), start, end];
    bar.querySelector("path")?.setAttribute("d", `M${x0},${y0}V${y1}H${x1}V${y0}Z`);
    const [atStart, atEnd] = [start - axis.c2p(s0), end - axis.c2p(s1)];
    const along = trace.textposition === "outside" ? atEnd : (atStart + atEnd) / 2;
    shift(bar.querySelector("text"), isFlat ? along : 0, isFlat ? 0 : along);
    rewrite(bar.querySelector("text"), trace, i);
    const margin = (trace.error_x ?? trace.error_y)?.array[i] ?? 0;
    const [from, to] = [-margin, margin].map((offset) => axis.c2p(base + lengths[i] + offset));
    const interval = isFlat ? `M${from},${(y0 + y1) / 2}H${to}` : `M${(x0 + x1) / 2},${from}V${to}`;
    intervals[i]?.firstChild?.setAttribute("d", interval);
  }
}
