// Rings the clicked link in the plots that have a point per link (`figures/link_points.py`).
// Plotly would repaint thousands of points to move one ring, so these plots are not asked for again.
(function () {
  function ring(plot) {
    plot.querySelector(".clicked-link")?.remove();
    const [link] = grn.get("link");
    const isClicked = (point) => point.__data__.data?.[0] === link;
    const point = link && [...plot.querySelectorAll(".scatterlayer .point")].find(isClicked);
    if (!point) return;
    const circle = document.createElementNS(point.namespaceURI, "circle");
    circle.setAttribute("class", "clicked-link");
    circle.setAttribute("transform", point.getAttribute("transform"));
    point.closest(".scatterlayer").append(circle);
  }

  const followed = new WeakSet();
  let retry;
  function ringAll() {
    clearTimeout(retry);
    retry = null;
    for (const graph of document.querySelectorAll("main .graph")) {
      const plot = graph.querySelector(".js-plotly-plot");
      if (!plot?.on) retry ??= setTimeout(ringAll, 100);
      if (!plot?.on || plot.layout?.meta !== "link-points") continue;
      if (!followed.has(plot)) plot.on("plotly_afterplot", () => ring(plot));
      followed.add(plot);
      ring(plot);
    }
  }
  document.addEventListener("grn:view", ringAll);
})();
