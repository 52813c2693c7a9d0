// A figure, or anything else, as a file.

import { merged } from "./figures.js";
import { PDF_HEIGHT, PDF_WIDTH, asPdf } from "./vector.js";

const LINE_HEIGHT = 17;
const LETTER_WIDTH = 6.6;
const MOST_LETTERS = 900;

export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

// The badge of the sentence under this chart, and the warnings that follow it.
function standing(root) {
  const later = [...document.querySelectorAll(".se-sentence, .se-warning")].filter(
    (one) => root.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const [first, next] = later.filter((one) => one.matches(".se-sentence"));
  const warnings = later.slice(later.indexOf(first) + 1, next && later.indexOf(next));
  const badge = first?.querySelector(".se-badge")?.textContent;
  const doubts = warnings.map((one) => `Warning: ${one.textContent}`);
  return [...(badge ? [`${badge}.`] : []), ...doubts.filter((doubt) => !root.source.caption.includes(doubt))];
}

function wrapped(paragraph, width) {
  const letters = Math.floor(width / LETTER_WIDTH);
  const text = paragraph.length > MOST_LETTERS ? `${paragraph.slice(0, MOST_LETTERS)}…` : paragraph;
  return text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "g")) ?? [];
}

const asText = (line) => line.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

// Saved figures go into documents, so they keep the light colours whatever the theme. Even one with no caption says
// how exact it is, and what casts doubt on it.
function toSave(root, width, least, hasCaption) {
  const { figure, description, caption } = root.source;
  const { data, layout: usual } = structuredClone(figure);
  const layout = width < 600 && usual.meta?.narrow ? merged(usual, usual.meta.narrow) : usual;
  const doubts = caption.match(/Warning: .*/) ?? [];
  const paragraphs = [...(hasCaption ? [`${description}.`, caption] : doubts), ...standing(root)];
  const lines = paragraphs.flatMap((paragraph) => wrapped(paragraph, width - 20)).map(asText);
  if (layout.title) lines.push(layout.title.text);
  const room = LINE_HEIGHT * lines.length + 20;
  const place = { x: 10 / width, xanchor: "left", y: 1, yanchor: "top", pad: { t: lines.length > 1 ? 20 : 8 } };
  layout.title = { text: lines.join("<br>"), font: { size: 12 }, ...place };
  layout.margin = { ...layout.margin, t: layout.margin.t + room };
  // On the page, a chart may borrow its names from the one next to it.
  for (const axis of [layout.xaxis, layout.yaxis]) if (axis?.ticktext) axis.showticklabels = true;
  return { data, layout: { ...layout, paper_bgcolor: "white", width, height: Math.max(layout.height, least) + room } };
}

function savePicture(root, format) {
  const figure = toSave(root, Math.max(root.clientWidth, 700), 360, true);
  const { width, height } = figure.layout;
  Plotly.downloadImage(figure, { format, filename: root.source.name, width, height, scale: format === "png" ? 3 : 1 });
}

async function savePdf(root, hasCaption) {
  saveAs(`${root.source.name}.pdf`, await asPdf(toSave(root, PDF_WIDTH, PDF_HEIGHT, hasCaption)));
}

function button(name, title, save) {
  const svg = `<svg viewBox="0 0 36 14"><text x="18" y="12" text-anchor="middle" font-size="13" fill="currentColor">${name}</text></svg>`;
  const click = async (root) => {
    try {
      await save(root);
    } catch (fault) {
      root.viewer.say({ text: fault.message ?? "The figure could not be saved.", isFault: true });
    }
  };
  return { name, title, icon: { svg }, click };
}

export const saveButtons = () => [
  button("PNG", "Save as PNG", (root) => savePicture(root, "png")),
  button("SVG", "Save as SVG", (root) => savePicture(root, "svg")),
  button("PDF", "Save as PDF, for a slide", (root) => savePdf(root, false)),
  button("PDF+", "Save as PDF with its caption", (root) => savePdf(root, true)),
];
