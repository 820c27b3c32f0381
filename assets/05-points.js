// Points on screen, where Plotly would be slow. An export draws its figure anew, without any of this.
(function () {
  const CROWD = 30;
  const svg = (tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const entry of Object.entries(attributes)) element.setAttribute(...entry);
    return element;
  };
  const axesOf = (plot, trace) => [trace.xaxis, trace.yaxis].map((id) => plot._fullLayout[id.replace(/^./, "$&axis")]);
  const placeOf = (axes, trace, row) => [axes[0].d2p(trace.x[row]), axes[1].d2p(trace.y[row])];

  // Of a crowd of alike points Plotly draws only one, and still finds each under the pointer or a lasso.
  grn.thinned = function (trace) {
    const { type, mode, x, marker = {} } = trace;
    const isAlike = !Object.values(marker).some(Array.isArray) && !(trace.selectedpoints || trace.error_x);
    const isCrowd = type === "scatter" && mode === "markers" && x?.length > CROWD && isAlike;
    return isCrowd ? { ...trace, marker: { ...marker, maxdisplayed: 1 } } : trace;
  };

  // That one point is stamped at the others' places, as the marker of a single line.
  function stamp(plot, trace) {
    const layer = plot.querySelector(`.scatterlayer .trace${trace.uid} .points`);
    const drawn = [...(layer?.querySelectorAll(":scope > .point") ?? [])];
    if (!drawn.length) return;
    const look = svg("path", { d: drawn[0].getAttribute("d"), style: drawn[0].getAttribute("style") });
    Object.assign(look.style, { opacity: 1, fillOpacity: trace.marker.opacity, strokeOpacity: trace.marker.opacity });
    const marker = svg("marker", { id: `point-${grn.unique()}`, markerUnits: "userSpaceOnUse", overflow: "visible" });
    marker.append(look);
    const [axes, rows] = [axesOf(plot, trace), new Set(drawn.map((point) => point.__data__.i))];
    const places = trace.x.flatMap((x, row) => (rows.has(row) || x === null || trace.y[row] === null ? [] : [placeOf(axes, trace, row)]));
    const crowd = svg("g", { class: "crowd" });
    crowd.append(marker, svg("polyline", { points: places.join(" "), style: `fill: none; marker: url(#${marker.id})` }));
    layer.append(crowd);
  }

  // Where a plot of links (`figures/link_points.py`) has the clicked one: a ring, or a frame round its bars.
  function markOf(plot, trace, row) {
    const axes = axesOf(plot, trace);
    const [[left, top], [width, height]] = ["_offset", "_length"].map((key) => axes.map((axis) => axis[key]));
    if (trace.type === "bar") {
      const ends = [0, trace.y[row]].map((part) => axes[1].d2p(trace.base[row] + part));
      const [from, to] = [Math.max(Math.min(...ends), 0), Math.min(Math.max(...ends), height)];
      return to > from && svg("rect", { x: left, y: top + from, width, height: to - from });
    }
    const [x, y] = placeOf(axes, trace, row);
    return x >= 0 && x <= width && y >= 0 && y <= height && svg("circle", { cx: left + x, cy: top + y });
  }

  function thicken(plot, trace, link) {
    const isOwn = (row) => trace.customdata[row][0] === link && trace.y[row] !== null;
    const points = [...trace.y.keys()].filter(isOwn).map((row) => placeOf(axesOf(plot, trace), trace, row));
    const line = svg("polyline", { class: "clicked-line", points: points.join(" "), stroke: trace.line.color });
    const group = plot.querySelector(`.trace${trace.uid}`);
    line.style.strokeDasharray = group.querySelector(".js-line")?.style.strokeDasharray;
    group.append(line);
  }

  function markLink(plot) {
    if (!["link-points", "link-rows"].includes(plot.layout?.meta)) return;
    plot.querySelectorAll(".clicked-link, .clicked-line").forEach((mark) => mark.remove());
    const [link] = grn.get("link");
    const rowIn = (trace) => trace.customdata?.findIndex(([key]) => key === link) ?? -1;
    const traces = plot._fullData.filter((trace) => trace.visible === true && rowIn(trace) >= 0);
    if (!traces.length) return;
    if (traces[0].mode?.includes("lines")) thicken(plot, traces[0], link);
    const mark = markOf(plot, traces.at(-1), rowIn(traces.at(-1)));
    if (mark) plot.querySelector(".infolayer").appendChild(mark).classList.add("clicked-link");
  }

  document.addEventListener("grn:plot", ({ target: plot }) => {
    plot.querySelectorAll(".crowd").forEach((crowd) => crowd.remove());
    for (const trace of plot._fullData) if (trace.marker?.maxdisplayed) stamp(plot, trace);
    markLink(plot);
  });
  document.addEventListener("grn:view", () => document.querySelectorAll(".js-plotly-plot").forEach(markLink));
})();
