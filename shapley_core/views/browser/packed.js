// What saving.py has packed into a page that stands alone.

export function unpacked({ textContent }) {
  const bytes = new Blob([Uint8Array.from(atob(textContent), (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

export async function loadPlotly() {
  document.head.append(Object.assign(document.createElement("script"), { textContent: await unpacked(document.querySelector(".plotly")) }));
}
