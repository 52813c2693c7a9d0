// A figure, or anything else, as a file.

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

// Saved figures go into documents, so they keep the light colours whatever the theme, and say what they show.
function toSave(root, width) {
  const { figure, description, caption } = root.source;
  const { data, layout } = structuredClone(figure);
  const lines = [`${description}.`, caption, ...standing(root)].flatMap((paragraph) => wrapped(paragraph, width - 20)).map(asText);
  if (layout.title) lines.push(layout.title.text);
  const room = LINE_HEIGHT * lines.length + 20;
  const place = { x: 10 / width, xanchor: "left", y: 1, yanchor: "top", pad: { t: 20 } };
  layout.title = { text: lines.join("<br>"), font: { size: 12 }, ...place };
  layout.margin = { ...layout.margin, t: layout.margin.t + room };
  // On the page, a chart may borrow its names from the one next to it.
  for (const axis of [layout.xaxis, layout.yaxis]) if (axis?.ticktext) axis.showticklabels = true;
  return { data, layout: { ...layout, paper_bgcolor: "white", height: Math.max(layout.height, 360) + room } };
}

export function saveButton(Plotly, format) {
  return {
    name: format,
    title: `Save as ${format.toUpperCase()}`,
    icon: {
      svg: `<svg viewBox="0 0 30 14"><text x="1" y="12" font-size="13" fill="currentColor">${format.toUpperCase()}</text></svg>`,
    },
    click(root) {
      const width = Math.max(root.clientWidth, 700);
      const figure = toSave(root, width);
      const size = { width, height: figure.layout.height, scale: format === "png" ? 3 : 1 };
      Plotly.downloadImage(figure, { format, filename: root.source.name, ...size });
    },
  };
}
