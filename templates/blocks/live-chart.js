// A live Plotly chart in the place of a still. It is fetched with Plotly, by js/charts/stills.js.

(() => {
  "use strict";

  const wideScreen = matchMedia("(min-width: 680px)");
  const CONFIG = {
    displayModeBar: false,
    doubleClick: false,
    scrollZoom: false,
    showAxisDragHandles: false,
    showSendToCloud: false,
    showTips: false,
  };
  const KEYS = say("Keys: + and − zoom, arrows pan, 1 to 9 hide a series, 0 resets.");
  // For each key: how the range grows, how far it moves, and along which axes.
  const MOVES = {
    "+": [0.5, 0, "xy"],
    "=": [0.5, 0, "xy"],
    "-": [2, 0, "xy"],
    ArrowLeft: [1, -0.25, "x"],
    ArrowRight: [1, 0.25, "x"],
    ArrowDown: [1, -0.25, "y"],
    ArrowUp: [1, 0.25, "y"],
  };
  const WITHOUT_AXES = ["pie", "funnelarea", "treemap", "sunburst", "icicle", "table", "indicator"];
  let queue = Promise.resolve(); // one chart at a time, so that the page answers in between

  function element(tag, properties, parent) {
    return parent.appendChild(Object.assign(document.createElement(tag), properties));
  }

  function axisNames(layout) {
    return Object.keys(layout).filter((name) => /^[xy]axis\d*$/.test(name));
  }

  class LiveChart {
    resets = 0;

    constructor(plot, chart, unpack) {
      Object.assign(this, { plot, chart, unpack });
      this.live = element("div", { className: "live", role: "img" }, plot);
      this.addTools();
      this.letFingersScroll();
      plot.addEventListener("keydown", (event) => this.answerKey(event));
      plot.addEventListener("focus", () => this.hintAtKeys());
      addEventListener("beforeprint", () => this.printWhole());
      new ResizeObserver(() => this.fit()).observe(plot);
      wideScreen.addEventListener("change", () => this.draw().catch(() => plot.classList.add("failed")));
    }

    show(view, alt) {
      Object.assign(this, { view, alt });
      return this.draw();
    }

    draw() {
      const turn = queue.then(() => new Promise((next) => setTimeout(next))).then(() => this.drawNow());
      queue = turn.catch(() => this.plot.classList.remove("drawn"));
      return turn;
    }

    async drawNow() {
      const { live, chart, view } = this;
      if (this.lacksWebGL) throw new Error("WebGL is not available");
      const size = wideScreen.matches ? chart.sizes.length - 1 : 0;
      const wanted = `${view} ${size} ${this.resets}`;
      if (wanted === this.drawn) return;
      const [width, height] = chart.sizes[size];
      Object.assign(live.style, { width: `${width}px`, height: `${height}px` });
      live.ariaLabel = this.alt;
      this.fit();

      const isFirst = !live.on;
      const [number, marks, limit] = chart.views[view];
      const figure = this.figure(number, marks, size);
      if (limit !== null) await this.reveal(figure, limit, () => this.figure(number, marks, size), `${number} ${marks} ${size}`);
      await Plotly.react(live, figure.data, figure.layout, CONFIG);
      // Without WebGL, or under a policy that forbids eval, Plotly draws only an apology.
      this.lacksWebGL = [...live.querySelectorAll(".no-webgl")].some((note) => note.style.display !== "none");
      if (this.lacksWebGL) throw new Error("WebGL is not available");
      if (isFirst) this.listen();
      for (const svg of live.querySelectorAll(".main-svg")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
      if (number !== this.number) this.plot.classList.remove("altered");
      Object.assign(this, { drawn: wanted, number, size });
      this.plot.classList.add("drawn");
      this.hintAtKeys();
    }

    figure(number, marks, size) {
      const { chart, unpack } = this;
      const { data, layout } = JSON.parse(unpack(chart.figures, number));
      for (const [name, settings] of Object.entries(chart.fits[number][size])) {
        layout[name] = { ...layout[name], ...structuredClone(settings) };
      }
      for (const [name, added] of Object.entries(JSON.parse(unpack(chart.marks, marks)))) {
        layout[name] = [...(layout[name] ?? []), ...added];
      }
      [layout.width, layout.height] = chart.sizes[size];
      layout.uirevision = `${number} ${this.resets}`; // a zoom lasts as long as the data are the same
      return { data, layout };
    }

    // Leaves the points before `limit`, on the axes that all of them would have.
    async reveal({ data, layout }, limit, makeWhole, key) {
      if (this.ranges?.key !== key) {
        const unseen = await Plotly.newPlot(document.createElement("div"), { ...makeWhole(), config: { staticPlot: true } });
        this.ranges = { key, layout: unseen.layout };
        Plotly.purge(unseen);
      }
      for (const name of axisNames(this.ranges.layout)) {
        layout[name] = { ...layout[name], range: [...this.ranges.layout[name].range], autorange: false };
      }
      for (const trace of data) {
        const count = trace.x.findLastIndex((x) => x < limit) + 1;
        // One missing point, not none, keeps the series in the legend.
        for (const letter of "xy") trace[letter] = count ? trace[letter].slice(0, count) : [null];
        if (count === 1 && trace.stackgroup) trace.mode = "lines+markers";
      }
    }

    fit() {
      this.live.style.transform = `scale(${this.plot.clientWidth / parseFloat(this.live.style.width) || 1})`;
    }

    addTools() {
      const tools = element("div", { className: "tools" }, this.plot);
      const button = (className, textContent, onclick) => element("button", { type: "button", className, textContent, onclick }, tools);
      this.zoom = button("zoom", say("Zoom"), () => this.arm(this.zoom.ariaPressed !== "true"));
      button("reset", say("Reset"), () => this.reset());
      this.arm(false);
    }

    // The hint has a line of its own under the chart. It stays, so that the page does not move as the focus leaves.
    hintAtKeys() {
      const { plot } = this;
      if (this.hint || !plot.matches(".drawn:focus-visible")) return;
      this.hint = Object.assign(document.createElement("p"), { className: "keys", role: "status" });
      plot.after(this.hint);
      this.hint.textContent = KEYS;
    }

    // Paper has no slider. A chart with a still prints that instead.
    printWhole() {
      const [number, marks, limit] = this.chart.views[0];
      if (this.view || limit === null || !this.drawn || this.plot.querySelector("picture")) return;
      const { data, layout } = this.figure(number, marks, this.size);
      Plotly.react(this.live, data, layout, CONFIG);
      this.drawn = null;
      addEventListener("afterprint", () => this.draw(), { once: true });
    }

    // Plotly takes every touch for a drag. It gets none until the reader asks to zoom; taps still arrive as clicks.
    letFingersScroll() {
      const withhold = (event) => this.zoom.ariaPressed === "true" || event.stopPropagation();
      this.live.addEventListener("touchstart", withhold, { capture: true, passive: true });
    }

    arm(isArmed) {
      this.zoom.ariaPressed = isArmed;
      this.live.style.touchAction = isArmed ? "none" : "";
    }

    listen() {
      const altered = (changes) => {
        if (Object.keys(changes).length) this.plot.classList.add("altered");
        this.arm(false);
      };
      this.live.on("plotly_relayout", altered);
      this.live.on("plotly_restyle", altered);
      for (const type of ["treemap", "sunburst", "icicle"]) this.live.on(`plotly_${type}click`, altered); // opens a branch
      this.zoom.hidden = this.live.data.every(({ type }) => WITHOUT_AXES.includes(type));
      this.live.on("plotly_doubleclick", () => this.reset());
    }

    async reset() {
      this.resets += 1;
      await this.draw();
      if (this.plot.contains(document.activeElement)) this.plot.focus({ preventScroll: true });
      this.plot.classList.remove("altered");
    }

    answerKey(event) {
      const { key } = event;
      if (event.ctrlKey || event.metaKey || event.altKey || !this.plot.matches(".drawn")) return;
      const scrollsThePage = key.startsWith("Arrow") && !this.plot.matches(".altered");
      if (key === "0" || key === "Escape") this.reset();
      else if (/^[1-9]$/.test(key)) this.toggleSeries(key - 1);
      else if (MOVES[key] && !scrollsThePage) this.move(...MOVES[key]);
      else return;
      event.preventDefault();
    }

    toggleSeries(number) {
      const { data } = this.live;
      const series = data.filter((trace) => trace.name && trace.showlegend !== false)[number];
      if (!series) return;
      const belongs = (trace) => trace === series || (series.legendgroup && trace.legendgroup === series.legendgroup);
      const indices = [...data.keys()].filter((index) => belongs(data[index]));
      Plotly.restyle(this.live, { visible: series.visible === "legendonly" || "legendonly" }, indices);
    }

    move(growth, shift, letters) {
      const layout = this.live._fullLayout; // only its axes can turn dates and categories into numbers
      const ranges = {};
      for (const name of axisNames(layout).filter((each) => letters.includes(each[0]))) {
        const axis = layout[name];
        const [start, end] = axis.range.map((each) => axis.r2l(each));
        const middle = (start + end) / 2 + shift * (end - start);
        const half = (growth * (end - start)) / 2;
        ranges[`${name}.range`] = [axis.l2r(middle - half), axis.l2r(middle + half)];
      }
      Plotly.relayout(this.live, ranges);
    }
  }

  document.currentScript.exports = (...parts) => new LiveChart(...parts);
})();
