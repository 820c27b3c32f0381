// Draws each figure card with Plotly. A drawing takes 50 to 300 ms, so a figure is drawn only while
// it is in sight, and is kept for when its page or tab comes back.
(function () {
  const AHEAD = 60;
  const SMALLEST_SCALE = 0.76;
  const LONGEST_UNPAINTED_MS = 120;
  const MOST_KEPT = 80;
  const figures = new Map();
  let drawing = false;

  const loaded = new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: "/plotly.js", onload, onerror }));
  }).then(() => Plotly.setPlotConfig({ logging: 0 }));
  grn.plotly = () => loaded;

  // Plotly's first drawing takes twice as long as a later one, so it is spent while nothing waits.
  grn.warmPlotly = async function () {
    await grn.plotly();
    const [x, y, plot] = [[1, 2], [1, 2], document.createElement("div")];
    const data = ["scatter", "bar", "box"].map((type) => ({ type, x, y })).concat({ type: "heatmap", z: [x, y] });
    document.getElementById("export-bench").append(plot);
    await Plotly.newPlot(plot, data, { annotations: [{ text: "a<br>b" }], yaxis: { automargin: true } });
    Plotly.purge(plot);
    plot.remove();
  };

  const sizeOf = (host) => ({ width: host.clientWidth, height: host.clientHeight });
  const valueOf = (point) => point.customdata?.[0];

  function isInSight(host) {
    const { top, bottom, width } = host.getBoundingClientRect();
    return width > 0 && top < innerHeight + AHEAD && bottom > -AHEAD;
  }

  const isOutdated = ({ host, drawn }) => drawn !== host.dataset.figure;

  // A card that has narrowed a little, as the inspector makes it, shows its drawing smaller.
  function shrinkToFit({ host, plot }) {
    const { width, height } = plot.layout ?? {};
    const [across, down] = [host.clientWidth / width, host.clientHeight / height];
    const scale = Math.min(across, down);
    const fits = (across === 1 && down === 1) || (across < 1 && scale >= SMALLEST_SCALE);
    const style = fits && scale < 1 ? `width: ${width}px; height: ${height}px; transform: scale(${scale});` : "";
    if (plot.fitting !== style) plot.style.cssText = plot.fitting = style;
    return fits;
  }

  // An old drawing must not pass for the one that the card's title and caption describe.
  const hideIfOutdated = (figure) => figure.host.toggleAttribute("data-outdated", isOutdated(figure));

  function listen(figure) {
    const { plot } = figure;
    const key = () => figure.host.dataset.selects;
    const choosing = ({ points: [point] }) => key() && valueOf(point) && { [key()]: String(valueOf(point)) };
    plot.on("plotly_hover", (event) => grn.expect(choosing(event)));
    plot.on("plotly_click", (event) => choosing(event) && grn.set(choosing(event)));
    plot.on("plotly_selected", (event) => {
      // Redrawing a figure also reports a selection, but one without an outline.
      if (!key() || !(event?.range || event?.lassoPoints)) return;
      const values = [...new Set(event.points.map(valueOf).filter(Boolean))];
      grn.set({ [`${key()}s`]: values.length ? values : null });
    });
    plot.on("plotly_afterplot", () => plot.dispatchEvent(new Event("grn:plot", { bubbles: true })));
  }

  async function draw(figure) {
    const { host, plot, drawn } = figure;
    plot.style.cssText = plot.fitting = "";
    if (!isOutdated(figure)) return Plotly.relayout(plot, sizeOf(host));
    const { data, layout } = JSON.parse((figure.drawn = host.dataset.figure));
    // Plotly takes an equal configuration for a new one, and would build the figure from nothing.
    const config = drawn ? undefined : JSON.parse(host.dataset.config);
    const done = Plotly.react(plot, data.map(grn.thinned), { ...layout, ...sizeOf(host) }, config);
    if (!drawn) listen(figure);
    await done;
    hideIfOutdated(figure);
  }

  // Marks each figure, and returns those that wait to be drawn.
  function waiting() {
    const placed = [...figures.values()].filter(({ plot }) => plot.isConnected);
    const due = placed.filter((figure) => isInSight(figure.host) && (!shrinkToFit(figure) || isOutdated(figure)));
    for (const figure of placed) {
      const isDue = due.includes(figure);
      if (!isDue || !isOutdated(figure)) hideIfOutdated(figure);
      if (isDue !== (figure.host.ariaBusy === "true")) figure.host.ariaBusy = isDue;
    }
    return due;
  }

  async function catchUp() {
    if (!waiting().length || drawing) return;
    drawing = true;
    try {
      await grn.plotly();
      // A figure whose panel is being asked for again would be drawn twice.
      const next = () => waiting().find(({ host }) => !host.closest("[data-stale]"));
      for (let figure, since = performance.now(); (figure = next()); ) {
        await draw(figure);
        if (performance.now() - since < LONGEST_UNPAINTED_MS) continue;
        await new Promise((resume) => setTimeout(resume));
        since = performance.now();
      }
    } finally {
      drawing = false;
    }
  }

  const resizes = new ResizeObserver(() => setTimeout(catchUp));
  document.addEventListener("scroll", catchUp, { capture: true, passive: true });
  addEventListener("resize", catchUp);

  function place(host) {
    const { name } = host.dataset;
    const figure = figures.get(name) ?? { plot: document.createElement("div") };
    figures.delete(name);
    figures.set(name, figure);
    if (figure.host && figure.host !== host) resizes.unobserve(figure.host);
    if (figure.host !== host) resizes.observe((figure.host = host));
    if (host.firstChild === figure.plot) return;
    host.replaceChildren(figure.plot);
    hideIfOutdated(figure);
  }

  document.addEventListener("grn:view", () => {
    document.querySelectorAll(".graph").forEach(place);
    for (const [name, { host, plot }] of [...figures].slice(0, -MOST_KEPT)) {
      resizes.unobserve(host);
      window.Plotly?.purge(plot);
      figures.delete(name);
    }
    catchUp();
  });
})();
