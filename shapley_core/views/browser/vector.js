// A figure as a vector PDF.

import { library } from "./libraries.js";

// A Beamer slide has 108 mm for a figure. With this many pixels across, its ordinary type is 8 points.
export const [PDF_WIDTH, PDF_HEIGHT] = [530, 260];
const MILLIMETRES = 108;
const FONT = "SavedSans";

// Plotly is to lay the text out in the very font that the file will have.
async function addFonts(pdf) {
  for (const [weight, font] of Object.entries(window.pdfTools.fonts)) {
    pdf.addFileToVFS(weight, font);
    pdf.addFont(weight, FONT, weight);
    document.fonts.add(await new FontFace(FONT, Uint8Array.from(atob(font), (letter) => letter.charCodeAt(0)), { weight }).load());
  }
}

function requireLetters(svg, pdf) {
  const { metadata } = pdf.setFont(FONT, "normal").getFont();
  const letters = [...svg.querySelectorAll("text")].flatMap((text) => [...text.textContent.replace(/\s/g, "")]);
  const lacking = letters.find((letter) => !metadata.characterToGlyph(letter.codePointAt(0)));
  if (lacking) throw new Error(`The PDF's font has no “${lacking}”. Save this figure as SVG or PNG.`);
}

// What the converter, or a PDF reader, would draw wrongly.
function simplify(svg) {
  for (const text of svg.querySelectorAll("text")) {
    if (text.style.fontWeight >= 600) text.style.fontWeight = "bold";
    for (const line of text.querySelectorAll("tspan.line")) {
      line.setAttribute("y", +line.getAttribute("y") + parseFloat(line.getAttribute("dy")) * parseFloat(text.style.fontSize));
      line.removeAttribute("dy");
    }
  }
  // The paper would show between the tiles of a hatched bar.
  for (const bar of svg.querySelectorAll("path")) {
    const id = bar.style.fill.match(/#([^"')]+)/)?.[1];
    const ground = id && svg.querySelector(`pattern[id="${id}"] > rect`);
    if (ground) bar.parentNode.insertBefore(bar.cloneNode(), bar).style.fill = ground.getAttribute("fill");
  }
}

export async function asPdf({ data, layout }) {
  await library("pdf");
  const { jsPDF, svg2pdf } = window.pdfTools;
  const [width, height] = [MILLIMETRES, (MILLIMETRES * layout.height) / layout.width];
  const pdf = new jsPDF({ format: [width, height], orientation: width > height ? "landscape" : "portrait", compress: true, putOnlyUsedFonts: true });
  await addFonts(pdf);
  const figure = { data, layout: { ...layout, font: { ...layout.font, family: FONT } } };
  const picture = await Plotly.toImage(figure, { format: "svg", width: layout.width, height: layout.height, imageDataOnly: true });
  const svg = new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
  requireLetters(svg, pdf);
  simplify(svg);
  await svg2pdf(svg, pdf, { x: 0, y: 0, width, height });
  return pdf.output("blob");
}
