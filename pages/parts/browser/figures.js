// Arithmetic on figures as plain trees. What does not change is shared, which keeps a frame cheap.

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

export function between(a, b, t) {
  if (a === b || t <= 0) return a;
  if (t >= 1) return b;
  if (typeof a === "number" && typeof b === "number") return a + (b - a) * t;
  if (!isAlike(a, b)) return t < 0.5 ? a : b;
  if (Array.isArray(a)) return a.map((item, i) => between(item, b[i], t));
  return Object.fromEntries(Object.keys(a).map((key) => [key, between(a[key], b[key], t)]));
}

const isSame = (a, b) => a === b || (isAlike(a, b) && Object.keys(a).every((key) => isSame(a[key], b[key])));

// The path to each array or value that differs. A path ends early where the two have other shapes.
export function differences(a, b, path = []) {
  if (a === b) return [];
  if (!isAlike(a, b)) return [[...path, ...(isTree(a) && isTree(b) ? ["shape"] : [])]];
  if (!isBranch(b)) return a.every?.((item, i) => item === b[i] || isSame(item, b[i])) ? [] : [path];
  return Object.keys(b).flatMap((key) => differences(a[key], b[key], [...path, key]));
}
