// An address is a page's path and its values, as text: "turtles?p1=0.4". The Explorer's path is "".

// These say how a page is shown, and not what is on it. Streamlit reads the last two.
const MODES = ["present", "embed", "embed_options"];
// With these two, any page is a step of a lesson.
const STEP = ["lesson", "slide"];

export const pathOf = (address) => address.split("?", 1)[0];
const valuesOf = (address) => new URLSearchParams(address.slice(pathOf(address).length));
const joined = (path, values) => (String(values) ? `${path}?${values}` : path);

export const valueIn = (address, key) => valuesOf(address).getAll(key).at(-1);

// What a visitor takes for one page: each step of a lesson is its own.
export const placeOf = (address) => [pathOf(address), ...STEP.map((key) => valueIn(address, key))].join();

// In a list of keys to reset, "b" stands for b1 and b-anything too.
export const stemOf = (key) => key.split("-", 1)[0].replace(/\d+$/, "");

// A change to null removes its key. With `clears`, all other values go too.
export function withChanges(address, changes, { resets = [], clears = false } = {}) {
  const values = valuesOf(address);
  for (const key of [...values.keys()]) {
    const isStale = clears ? ![...MODES, ...STEP].includes(key) : resets.includes(stemOf(key));
    if (isStale && !Object.hasOwn(changes, key)) values.delete(key);
  }
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) values.delete(key);
    else values.set(key, value);
  }
  return joined(pathOf(address), values);
}

export const withoutModes = (address) => withChanges(address, {}, { resets: MODES });

// A mode that the address states itself stays.
export function inModeOf(address, other) {
  const modes = [...valuesOf(other)].filter(([key]) => MODES.includes(key) && !valueIn(address, key));
  return joined(pathOf(address), new URLSearchParams([...valuesOf(address), ...modes]));
}
