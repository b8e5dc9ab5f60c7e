// What "Data and downloads" offers: a large table, a leaf at a time, and the chart as an image.
// It is fetched by js/charts/stills.js when a reader first asks for either.

const LEAF = { rows: 200, columns: 24 };
const IMAGE = { scale: 3, margin: 10, line: 18, family: "Arial, Helvetica, sans-serif" };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A menu of the leaves along one side of the table. Its value is the first row or column of each.
function leafMenu(label, count, size, start) {
  const options = Array.from({ length: Math.ceil(count / size) }, (_, leaf) => {
    const [first, last] = [leaf * size + 1, Math.min(count, (leaf + 1) * size)];
    return new Option(say("{first} to {last} of {count}", { first, last, count }), leaf * size, false, leaf * size === start);
  });
  const menu = element("select", {}, ...options);
  return [menu, element("label", { hidden: options.length < 2 }, `${label} `, menu)];
}

function showTable(holder, table) {
  if (holder.table === table) return;
  const { headings, numeric, rows } = table;
  const [rowStart, columnStart] = holder.leaves?.map((menu) => Number(menu.value)) ?? [];
  const [rowMenu, rowLabel] = leafMenu(say("Rows"), rows.length, LEAF.rows, rowStart);
  // The first column names the rows of a matrix, so it is on every leaf.
  const [columnMenu, columnLabel] = leafMenu(say("Columns"), headings.length - 1, LEAF.columns, columnStart);
  const scrolls = element("div", { className: "scrolls", tabIndex: 0 });

  function showLeaf() {
    const [top, left] = [Number(rowMenu.value), Number(columnMenu.value) + 1];
    const columns = [0, ...[...headings.keys()].slice(left, left + LEAF.columns)];
    const side = (column) => (numeric[column] ? "right" : "");
    const head = columns.map((column) => element("th", { scope: "col", className: side(column) }, headings[column]));
    const cell = (text, column) => element("td", { className: side(column) }, numeric[column] ? text.replace(/^-/, "−") : text);
    const body = rows.slice(top, top + LEAF.rows).map((row) => element("tr", {}, ...columns.map((column) => cell(row[column], column))));
    scrolls.replaceChildren(element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...body)));
    scrolls.scrollTo(0, 0);
  }

  showLeaf();
  Object.assign(holder, { table, leaves: [rowMenu, columnMenu], hidden: false });
  holder.replaceChildren(element("p", { className: "leaves", onchange: showLeaf }, rowLabel, columnLabel), scrolls);
}

// The lines of an element's text, each with its font.
function linesOf(source, font, pen, width) {
  pen.font = font;
  const lines = [];
  for (const word of source?.textContent.match(/\S+\s*/g) ?? []) {
    if (lines.length && pen.measureText(lines.at(-1) + word.trim()).width <= width) lines.push(lines.pop() + word);
    else lines.push(word);
  }
  return lines.map((text) => ({ text, font }));
}

// The chart as the reader has it, on white, with its title and with what the caption says of its band.
async function asPng(figure, live) {
  const { scale, margin, line, family } = IMAGE;
  const { width, height } = live.layout;
  const chart = element("img", { src: await Plotly.toImage(live, { format: "png", width, height, scale }) });
  await chart.decode();
  const canvas = element("canvas", {});
  const pen = canvas.getContext("2d");
  const lines = (selector, font) => linesOf(figure.querySelector(selector), `${font} ${family}`, pen, width);
  const above = [...lines(".chart-title", "bold 14px"), ...lines(".chart-subtitle", "13px")];
  const below = lines(".method", "12px");
  Object.assign(canvas, { width: (width + 2 * margin) * scale, height: (height + 2 * margin + (above.length + below.length) * line) * scale });
  Object.assign(pen, { fillStyle: "#fff", textBaseline: "top" }).fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(scale, 0, 0, scale, margin * scale, margin * scale);
  pen.drawImage(chart, 0, above.length * line, width, height);
  [...above, ...below].forEach(({ text, font }, index) => {
    Object.assign(pen, { font, fillStyle: "#222" }).fillText(text, 0, index * line + (index < above.length ? 0 : height + 4));
  });
  return canvas.toDataURL();
}

// Where Plotly cannot draw the chart, the reader gets its still.
async function saveImage(plot, isLive) {
  const figure = plot.closest("figure");
  const still = plot.querySelector(":scope:not(.outdated) img")?.currentSrc;
  const href = isLive ? await asPng(figure, plot.querySelector(".live")) : still;
  if (href) element("a", { href, download: `${figure.id}.${isLive ? "png" : "svg"}` }).click();
}

document.currentScript.exports = { showTable, saveImage };
