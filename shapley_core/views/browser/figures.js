// Merging and comparing trees of plain values. What does not change is shared.

const isTree = (value) => value !== null && typeof value === "object";
const isBranch = (value) => isTree(value) && (!Array.isArray(value) || value.some((item) => item?.constructor === Object));
const isAlike = (a, b) => isTree(a) && isTree(b) && Object.keys(a).length === Object.keys(b).length;

export function merged(base, over) {
  if (base?.constructor !== Object || over?.constructor !== Object) return over;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merged(base[key], value)])) };
}

export function changed(tree, [step, ...rest], value) {
  if (step === undefined) return value;
  return Object.assign(Array.isArray(tree) ? [...tree] : { ...tree }, { [step]: changed(tree[step], rest, value) });
}

export const isSame = (a, b) => a === b || (isAlike(a, b) && Object.keys(a).every((key) => isSame(a[key], b[key])));

// The path to each array or value that differs. A path ends early where the two have other shapes.
export function differences(a, b, path = []) {
  if (a === b) return [];
  if (!isAlike(a, b)) return [[...path, ...(isTree(a) && isTree(b) ? ["shape"] : [])]];
  if (!isBranch(b)) return a.every?.((item, i) => item === b[i] || isSame(item, b[i])) ? [] : [path];
  return Object.keys(b).flatMap((key) => differences(a[key], b[key], [...path, key]));
}
