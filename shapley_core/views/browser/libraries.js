// Large scripts, each loaded once and only when it is needed. A page with no server has them packed: see boot.js.

const loading = new Map();

async function load(name) {
  const [packed, script] = [document.querySelector(`script.${name}`), document.createElement("script")];
  if (packed) return document.head.append(Object.assign(script, { textContent: await unpacked(packed) }));
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { src: new URL(`${name}.js`, import.meta.url), onload, onerror })));
}

export function library(name) {
  if (!loading.has(name)) loading.set(name, load(name).catch((fault) => (loading.delete(name), Promise.reject(fault))));
  return loading.get(name);
}
