// The view of a slide that was computed beforehand, at the slider that an address has moved. See slides.py.

import { stemOf, valueIn } from "./address.js";
import { changed } from "./figures.js";

export const movedIn = (address, stops) => Object.keys(stops).find((key) => valueIn(address, key) && Number.isFinite(+valueIn(address, key)));

// A slider stops only where there is a view, and each of those has the other sliders as they were saved.
function withStops(node, stops) {
  if (node.nodes) return { ...node, nodes: node.nodes.map((inner) => withStops(inner, stops)) };
  // A coefficient whose slider is fixed must not look as if it could be dragged.
  if (node.role === "latex") return { ...node, text: node.text.replace(/handle=([^}]*)/g, (mark, key) => (stops[key] ? mark : `fixed=${key}`)) };
  if (node.role !== "slider") return node;
  if (!stops[node.name]) return { role: "fixed", name: node.name, text: `${node.label}: ${node.value}` };
  return { ...node, stops: stops[node.name].map(([value]) => value), default: undefined, resets: Object.keys(stops).map(stemOf) };
}

export function viewOf({ view: saved, stops, note }, address) {
  const moved = movedIn(address, stops);
  const distance = ([value]) => Math.abs(value - valueIn(address, moved));
  const [, differences] = stops[moved]?.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best)) ?? [null, []];
  const view = withStops(differences.reduce((tree, [path, now]) => changed(tree, path, now), saved), stops);
  return { ...view, nodes: [...view.nodes, { role: "remark", name: "saved", text: note }] };
}
