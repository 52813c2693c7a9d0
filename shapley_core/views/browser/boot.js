// The first script of a page that needs no server. It unpacks the renderer's modules, and runs the one that it names.

// A file's URL, or an element that has such a file's name or its bytes in base 64.
async function unpacked(source) {
  const file = source.dataset ? source.dataset.file : source;
  const response = file ? await fetch(file) : new Response(Uint8Array.from(atob(source.textContent), (letter) => letter.charCodeAt(0)));
  if (!response.ok) throw new Error(`${file} is missing.`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).text();
}

(async ({ module }) => {
  const modules = Object.entries(JSON.parse(await unpacked(document.querySelector("script.modules"))));
  const imports = Object.fromEntries(modules.map(([name, source]) => [name, `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`]));
  document.head.append(Object.assign(document.createElement("script"), { type: "importmap", textContent: JSON.stringify({ imports }) }));
  await import(module);
})(document.currentScript.dataset).catch((fault) => {
  const notice = document.getElementById("loading");
  if (notice) notice.textContent = location.protocol === "file:" ? notice.dataset.failure : "The site could not be loaded. Try again.";
  throw fault;
});
