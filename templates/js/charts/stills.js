// Charts follow the controls as stills. Plotly is fetched only for a reader who reaches for a chart,
// or for a view that has no still.

const charts = [];
const arrivals = new Map();
const pageLoaded = new Promise((loaded) => addEventListener("load", loaded));

function wakeCharts() {
  for (const plot of document.querySelectorAll("[data-chart]")) {
    const spec = JSON.parse(plot.querySelector("script").textContent);
    const chart = { plot, spec, view: 0, picture: plot.querySelector("picture") };
    chart.opening = chart.picture;
    charts.push(chart);
    Object.assign(plot, { tabIndex: 0, role: "group", ariaLabel: say("Interactive chart") });
    offerData(chart);
    // Not pointerenter, which also fires when the page scrolls under a resting pointer.
    plot.addEventListener("pointermove", ({ pointerType }) => {
      if (pointerType === "touch" || chart.pointedAt) return;
      chart.pointedAt = true;
      reachFor(chart);
    });
    plot.addEventListener("pointerleave", () => (chart.pointedAt = false));
    for (const kind of ["click", "focus"]) plot.addEventListener(kind, () => reachFor(chart));
    follow(chart);
    if (!chart.picture) enliven(chart);
  }
  document.addEventListener("statechange", () => charts.forEach(follow));
  addEventListener("online", () => charts.filter(({ plot }) => plot.matches(".failed")).forEach(enliven));
  addEventListener("beforeprint", openDataOfUndrawn);
}

function offerData(chart) {
  chart.data = chart.plot.parentNode.querySelector("details.data");
  chart.data.addEventListener("toggle", () => showValues(chart));
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: say("Download the image") });
  chart.data.querySelector(".downloads").append(button);
  button.addEventListener("click", async () => {
    const [helpers, isLive] = await Promise.all([loadScript(chart.spec.helpers), enliven(chart)]).catch(() => []);
    helpers?.saveImage(chart.plot, isLive);
  });
}

// The page holds only a sample of a large table, and only for the view that it opens with.
async function showValues(chart) {
  const holder = chart.data.querySelector("[data-values]");
  if (!holder) return;
  if (!holder.leaves) holder.hidden = chart.view > 0;
  if (!chart.data.open) return;
  const [helpers, values] = await Promise.all([chart.spec.helpers, holder.dataset.values].map(loadScript)).catch(() => []);
  helpers?.showTable(holder, values.tables[variantFor(values, chart.plot)]);
}

function openDataOfUndrawn() {
  for (const data of document.querySelectorAll(".plot.outdated:not(.drawn) ~ details.data:not([open])")) {
    data.open = true;
    addEventListener("afterprint", () => (data.open = false), { once: true });
  }
}

async function follow(chart) {
  const { plot, spec } = chart;
  const view = variantFor(spec, plot);
  if (view === chart.view) return;
  chart.view = view;
  showValues(chart);
  const [, still, cut] = spec.views[view];
  const [narrow, wide] = (chart.picture && spec.stills[still]) ?? [];
  plot.classList.add("outdated");
  plot.classList.remove("failed");
  if (chart.live || !narrow) enliven(chart);
  if (!narrow) return;

  // The old picture stays until the new one can be painted.
  const picture = chart.opening.cloneNode(true);
  // A revealed chart prints whole as it opens. Once the reader has chosen a view, it prints that.
  for (const whole of view ? picture.querySelectorAll("[media*=print]") : []) whole.remove();
  if (wide) picture.lastChild.previousSibling.srcset = wide + cut;
  const image = Object.assign(picture.lastChild, { loading: "eager", src: narrow + cut, alt: altOf(chart) });
  const arrived = await image.decode().then(() => true, () => false);
  if (view !== chart.view) return;
  if (!arrived) return enliven(chart);
  chart.picture.replaceWith(picture);
  chart.picture = picture;
  plot.classList.remove("outdated", "failed");
}

function altOf({ spec, view }) {
  return JSON.parse(unpack(spec.alts, spec.views[view][0]));
}

function reachFor(chart) {
  if (!chart.live) enliven(chart);
}

async function enliven(chart) {
  const { plot, spec } = chart;
  const { plotly, figures } = document.getElementById("page:charts").dataset;
  try {
    if (!chart.picture) await pageLoaded;
    const [liveChart, data] = await Promise.all([figures, spec.script, plotly].map(loadScript));
    chart.live ??= liveChart(plot, data, unpack);
    await chart.live.show(chart.view, altOf(chart));
    plot.classList.remove("failed");
    return true;
  } catch {
    plot.classList.add("failed");
  }
}

// A script hands over what it holds as `document.currentScript.exports`. A failed one can be tried again.
function loadScript(src) {
  if (!arrivals.has(src)) {
    const script = Object.assign(document.createElement("script"), { src });
    const arrival = new Promise((resolve, reject) => {
      script.onload = () => resolve(script.exports);
      script.onerror = () => {
        arrivals.delete(src);
        reject();
      };
    });
    arrivals.set(src, arrival);
    document.head.append(script);
  }
  return arrivals.get(src);
}
