// Moves the marks that Plotly has drawn, for the frames of a drag. A full redraw takes some 40 ms a chart on a
// slow laptop, and this about one. Whatever it cannot move is left to Plotly, which also draws the final state.

const MOVABLE = {
  scatter: ["x", "y", "customdata", "texttemplate"],
  bar: ["x", "y", "base", "customdata", "texttemplate", "error_x", "error_y"],
};
const [CLOUD_POINTS, CLOUD_PATHS] = [100, 11];
const NUMBER_FIELD = /%\{(\w+):\.(\d)([f%])\}/g;

const at = (values, i) => (Array.isArray(values) ? values[i] : values);
const axisOf = (root, id) => root._fullLayout[`${id[0]}axis${id.slice(1)}`];

// `paths` lead to what differs from the figure that Plotly drew.
export function canSketch(figure, paths) {
  return paths.every((path) => {
    const [part, first, second, third] = path;
    if (path.at(-1) === "shape") return false;
    if (part === "layout") return first === "shapes" && /^x[01]$/.test(third) && figure.layout.shapes[second].type === "line";
    const trace = figure.data[first];
    const templates = [trace.texttemplate ?? ""].flat().join("").replace(NUMBER_FIELD, "");
    const isStacked = trace.type === "bar" && figure.layout.barmode !== "overlay";
    return MOVABLE[trace.type]?.includes(second) && !isStacked && !/%\{|</.test(templates) && third !== "visible";
  });
}

// `paths` lead to what differs from the marks as they now stand.
export function sketch(root, figure, paths) {
  const moved = new Set(paths.filter(([part]) => part === "data").map(([, index]) => +index));
  for (const group of root.querySelectorAll(".scatterlayer .trace, .barlayer .trace")) {
    const { index, type, xaxis, yaxis } = group.__data__[0].trace;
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
  const template = at(trace.texttemplate, i);
  if (!text || template === undefined || text.childElementCount) return;
  text.textContent = template.replace(NUMBER_FIELD, (_, key, digits, kind) => {
    const value = at(trace[key], i) * (kind === "%" ? 100 : 1);
    return value.toFixed(digits).replace("-", "−") + (kind === "%" ? "%" : "");
  });
}

function moveScatter(group, trace, xa, ya) {
  const place = (i) => (trace.x[i] === null || trace.y[i] === null ? null : `${xa.c2p(trace.x[i])},${ya.c2p(trace.y[i])}`);
  const { marker, mode, x } = trace;
  const isCloud = mode === "markers" && x.length > CLOUD_POINTS && !marker.symbol && !marker.line && ![marker.color, marker.size].some(Array.isArray);
  if (isCloud) return moveCloud(group, x.map((_, i) => place(i)).filter(Boolean));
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
  for (const line of lines) line.setAttribute("d", path + (line.matches(".js-fill") ? floor : ""));
}

// A few paths of dots stand in for hundreds of elements. Dots darken each other only if in different paths.
function moveCloud(group, places) {
  if (!group.querySelector(".se-dots")) {
    const { color, size } = group.__data__[0].trace.marker;
    const path = `<path stroke="${color}" stroke-width="${size}" stroke-linecap="round"/>`;
    group.insertAdjacentHTML("afterbegin", `<g class="se-dots">${path.repeat(CLOUD_PATHS)}</g>`);
  }
  group.querySelectorAll(".se-dots path").forEach((path, part) => {
    path.setAttribute("d", places.flatMap((place, i) => (i % CLOUD_PATHS === part ? `M${place}h0` : [])).join(""));
  });
}

function moveBars(group, trace, xa, ya) {
  const isFlat = trace.orientation === "h";
  const [axis, lengths] = isFlat ? [xa, trace.x] : [ya, trace.y];
  for (const bar of group.querySelectorAll("g.point")) {
    const { i, p0, p1, s0, s1 } = bar.__data__;
    const base = at(trace.base, i) ?? 0;
    const [start, end] = [axis.c2p(base), axis.c2p(base + lengths[i])];
    const [x0, x1, y0, y1] = isFlat ? [start, end, ya.c2p(p0), ya.c2p(p1)] : [xa.c2p(p0), xa.c2p(p1), start, end];
    if (Number.isNaN(x0 + x1 + y0 + y1) || lengths[i] === null) continue;
    bar.querySelector("path")?.setAttribute("d", `M${x0},${y0}V${y1}H${x1}V${y0}Z`);
    const [atStart, atEnd] = [start - axis.c2p(s0), end - axis.c2p(s1)];
    const along = trace.textposition === "outside" ? atEnd : (atStart + atEnd) / 2;
    shift(bar.querySelector("text"), isFlat ? along : 0, isFlat ? 0 : along);
    rewrite(bar.querySelector("text"), trace, i);
    shift(group.querySelectorAll(".errorbar")[i], isFlat ? atEnd : 0, isFlat ? 0 : atEnd);
  }
}
