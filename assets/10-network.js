// Draws each network card's scene with Cytoscape. The server says what to draw; this tab remembers
// where, so nodes stay put from one scene to the next.
(function () {
  // Positions and sizes come in units of the font size.
  const FONT = 12;
  const MARGIN = 14;
  const CROWD = 150;
  const cards = new Map();
  const layouts = new Map();
  const drags = new Map();
  let Cytoscape = null;
  let queue = Promise.resolve();

  const HEADS = { arrow: "triangle", hollow: "triangle", bar: "tee", dot: "circle" };
  const HALO = { "underlay-color": "#d99a00", "underlay-opacity": 0.55, "underlay-padding": 4 };
  const STYLE = Object.entries({
    node: {
      shape: "round-rectangle",
      width: (node) => node.data("size")[0] * FONT,
      height: (node) => node.data("size")[1] * FONT,
      label: "data(label)",
      color: "data(ink)",
      "background-color": "data(fill)",
      "background-opacity": 0.86,
      "border-color": "#6f7782",
      "border-width": 0.8,
      "font-family": "Arial, Helvetica, Liberation Sans, sans-serif",
      "font-size": FONT,
      "line-height": 1.1,
      "min-zoomed-font-size": 3,
      "text-valign": "center",
      "text-wrap": "wrap",
    },
    "node[corners]": { shape: "polygon", "shape-polygon-points": (node) => node.data("corners") },
    "node[?pinned]": { "border-width": 3, "border-style": "double" },
    edge: {
      width: (edge) => edge.data("width") * FONT,
      "curve-style": "straight",
      "line-color": "data(colour)",
      "line-style": "data(line)",
      "target-arrow-color": "data(colour)",
      "target-arrow-shape": (edge) => HEADS[edge.data("head")],
      "arrow-scale": 0.8,
    },
    // Curves are slow to work out, so only edges that would lie on one another get them.
    "edge[?bowed]": { "curve-style": "bezier", "control-point-step-size": 22 },
    "edge[head = 'hollow']": { "target-arrow-fill": "hollow" },
    "edge[head = 'dot']": { "arrow-scale": 0.5 },
    "edge[head = 'bar']": { "arrow-scale": 1.35, "target-distance-from-node": 3 },
    "edge:loop": { "control-point-step-size": 30, "loop-direction": "0deg", "loop-sweep": "50deg" },
    ".chosen": HALO,
    ".faded": { opacity: 0.15 },
    "node.cursor": { "overlay-color": "#6f7782", "overlay-opacity": 0.35, "overlay-padding": 6 },
  }).map(([selector, style]) => ({ selector, style }));

  const complain = (error) => grn.toast(error.message, { problem: true });
  const sharing = (key) => [...cards.values()].filter((card) => card.scene?.layout === key);
  const toPixels = ([x, y]) => ({ x: x * FONT, y: y * FONT });
  const placeOf = (node) => [node.position("x") / FONT, node.position("y") / FONT];
  const placesOf = (cy) => Object.fromEntries(cy.nodes().map((n) => [n.data("name"), placeOf(n)]));

  // Dash's wrapper rewrites its elements on every drag and would fight the changes made here, so a
  // hidden one only supplies the library, and each card has an instance of its own.
  async function library() {
    while (!(Cytoscape ??= window.cy?.constructor)) await new Promise((r) => setTimeout(r, 10));
    if (!window.cy.destroyed()) window.cy.destroy();
  }

  function inSight(cy) {
    const { x1, x2, y1, y2 } = cy.extent();
    const isInside = ({ x, y }) => x > x1 && x < x2 && y > y1 && y < y2;
    return cy.nodes().filter((node) => isInside(node.position())).map((node) => node.data("name"));
  }

  function create(name) {
    const element = Object.assign(document.createElement("div"), { tabIndex: 0, ariaBusy: true });
    element.role = "application";
    element.ariaLabel = "Network. Arrow keys move between nodes, and Enter inspects one.";
    const card = { name, element };
    grn.extras[name] = grn.extras[`${name}-network`] = () => ({
      positions: placesOf(card.cy),
      in_sight: card.steered ? inSight(card.cy) : null,
    });
    cards.set(name, card);
    return card;
  }

  function start(card) {
    const options = { style: STYLE, minZoom: 0.03, maxZoom: 3, autounselectify: true };
    card.cy = new Cytoscape({ container: card.element, boxSelectionEnabled: false, ...options });
    card.element.cy = card.cy;
    card.cy.on("dragfree", "node", ({ target }) => dragged(card, target));
    card.cy.on("dragpan scrollzoom pinchzoom", () => (card.steered = true));
    card.watcher = new ResizeObserver(() => {
      card.cy.resize();
      if (!card.steered) fit(card);
    });
    card.watcher.observe(card.element);
    grn.networkInput(card);
  }

  function save(key, how = "save") {
    const shown = Object.assign({}, ...sharing(key).map(({ cy }) => (cy ? placesOf(cy) : {})));
    grn.post(`/network/${key}/${how}`, shown).catch(complain);
  }

  // A drag is a step like any other, so that Undo and Back take it back.
  function dragged(card, node) {
    const [key, name, step] = [card.scene.layout, node.data("name"), `drag:${grn.unique()}`];
    const { places } = layouts.get(key);
    drags.set(step, { key, name, from: places.get(name), to: placeOf(node), isDone: true });
    places.set(name, placeOf(node));
    for (const other of sharing(key)) other.cy.getElementById(node.id()).position(node.position());
    save(key);
    grn.networkStep(card, step);
  }

  function followDrags({ layout, steps }) {
    const changed = [...drags].filter(([step, drag]) => drag.key === layout && drag.isDone !== steps.includes(step));
    for (const [, drag] of changed.reverse()) {
      drag.isDone = !drag.isDone;
      layouts.get(layout).places.set(drag.name, drag.isDone ? drag.to : drag.from);
    }
    return changed.length > 0;
  }

  // Asks the server to place the nodes that this tab has no position for, and says if they joined others.
  async function place(key) {
    const scenes = sharing(key).map((card) => card.scene);
    const sizes = new Map(scenes.flatMap((scene) => scene.nodes.map((n) => [n.name, n.size])));
    const isNew = !layouts.has(key);
    const { places, shown } = layouts.get(key) ?? { places: new Map(), shown: new Map() };
    // A node that returns has its old place back, unless another has taken it since.
    for (const [name, size] of sizes) {
      if (shown.has(name) || !places.has(name)) continue;
      const covers = ([other, otherSize]) =>
        [0, 1].every((i) => 2 * Math.abs(places.get(name)[i] - places.get(other)[i]) < size[i] + otherSize[i]);
      if ([...shown].some((entry) => sizes.has(entry[0]) && covers(entry))) places.delete(name);
    }
    const lacksPlaces = [...sizes.keys()].some((name) => !places.has(name));
    const isExpanded = lacksPlaces && shown.size > 0;
    if (lacksPlaces) {
      const { clientWidth, clientHeight } = sharing(key)[0].element;
      const response = await grn.post(`/network/${key}/place`, {
        sizes: [...sizes],
        edges: scenes.flatMap(({ nodes, edges }) =>
          edges.source.map((source, i) => [nodes[source].name, nodes[edges.target[i]].name]),
        ),
        known: isNew ? null : Object.fromEntries(places),
        arrangement: scenes[0].arrangement,
        // Not as wide as the canvas may be, since the inspector will narrow it.
        aspect: Math.max(clientHeight / clientWidth || 0, 0.45),
      });
      for (const entry of Object.entries(await response.json())) places.set(...entry);
    }
    layouts.set(key, { places, shown: sizes });
    return isExpanded;
  }

  function elementsOf({ nodes, edges, pinned, layout }) {
    const { places } = layouts.get(layout);
    const elements = new Map();
    for (const node of nodes) {
      const data = { ...node, id: `n ${node.name}`, pinned: pinned.includes(node.name) };
      elements.set(data.id, { data, position: toPixels(places.get(node.name)) });
    }
    edges.source.forEach((_, row) => {
      const data = Object.fromEntries(Object.keys(edges).map((key) => [key, edges[key][row]]));
      for (const end of ["source", "target"]) data[end] = `n ${nodes[data[end]].name}`;
      data.id = `e ${JSON.stringify([data.source, data.target])}`;
      while (elements.has(data.id)) data.id += "+";
      elements.set(data.id, { data });
    });
    return elements;
  }

  function paint(card, scene, { afresh = card.painted !== scene.layout } = {}) {
    const { cy } = card;
    const wanted = elementsOf(scene);
    const added = [];
    cy.batch(() => {
      cy.remove(cy.elements().filter((element) => !wanted.has(element.id())));
      for (const [id, description] of wanted) {
        const held = cy.getElementById(id);
        if (held.empty()) added.push(description);
        else held.data(description.data).position(description.position ?? {});
      }
      cy.add(added);
    });
    card.painted = scene.layout;
    const { x1, x2, y1, y2 } = cy.extent();
    const isOutside = ({ position: at }) => at && (at.x < x1 + 25 || at.x > x2 - 25 || at.y < y1 + 10 || at.y > y2 - 10);
    if (afresh || added.some(isOutside)) fit(card);
    mark(card);
  }

  function fit(card) {
    const { cy } = card;
    card.steered = false;
    if (cy.nodes().empty() || !cy.width()) return;
    const box = cy.nodes().boundingBox({ includeLabels: false });
    const zoom = Math.min((cy.width() - 2 * MARGIN) / box.w, (cy.height() - 2 * MARGIN) / box.h, 1.2);
    const pan = { x: (cy.width() - zoom * (box.x1 + box.x2)) / 2, y: (cy.height() - zoom * (box.y1 + box.y2)) / 2 };
    cy.viewport({ zoom, pan });
  }

  function mark({ cy, scene }) {
    const chosen = { name: grn.get("gene"), link: [...grn.get("link"), ...grn.get("links")], edge: grn.get("edge") };
    const isChosen = (element) => Object.keys(chosen).some((key) => chosen[key].includes(element.data(key)));
    const hops = new Set(scene.paths.flatMap((path) => path.slice(1).map((to, i) => `n ${path[i]}\tn ${to}`)));
    const isOnPath = (element) => hops.has(`${element.data("source")}\t${element.data("target")}`);
    const wanted = cy.elements().filter((element) => isChosen(element) || isOnPath(element));
    cy.elements(".chosen").difference(wanted).removeClass("chosen");
    wanted.addClass("chosen");
    // In a crowd, only the edges at the selection can be followed.
    const near = wanted.union(wanted.connectedNodes()).connectedEdges();
    const faded = wanted.nonempty() && cy.edges().length > CROWD ? cy.edges().difference(near) : cy.collection();
    cy.edges(".faded").difference(faded).removeClass("faded");
    faded.addClass("faded");
  }

  // One at a time, so that cards which share a layout agree on it.
  function redraw(card, options) {
    const { scene } = card;
    const isCurrent = () => cards.get(card.name) === card && card.scene === scene;
    card.element.ariaBusy = true;
    queue = queue
      .then(async () => {
        await library();
        if (!isCurrent()) return;
        if (!card.cy) start(card);
        const isExpanded = await place(scene.layout);
        if (!isCurrent()) return;
        const hasMoved = followDrags(scene);
        paint(card, scene, options);
        if (isExpanded || hasMoved) save(scene.layout, hasMoved ? "save" : "extend");
      })
      .catch(complain)
      .finally(() => isCurrent() && (card.element.ariaBusy = false));
  }

  function tidy({ scene }) {
    const { places } = layouts.get(scene.layout);
    for (const name of places.keys()) if (!scene.pinned.includes(name)) places.delete(name);
    layouts.get(scene.layout).shown = new Map();
    for (const [step, { key }] of drags) if (key === scene.layout) drags.delete(step);
    grn.post(`/network/${scene.layout}/save`, {}).catch(complain);
    for (const card of sharing(scene.layout)) redraw(card, { afresh: true });
  }

  function zoom(card, factor) {
    const { cy } = card;
    card.steered = true;
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  grn.clicks["[data-camera]"] = function (button) {
    const card = cards.get(button.closest(".network").querySelector("[data-network]").dataset.network);
    const moves = { in: () => zoom(card, 1.4), out: () => zoom(card, 1 / 1.4), fit, tidy };
    if (card.painted) moves[button.dataset.camera](card);
  };

  document.addEventListener("grn:view", () => {
    for (const host of document.querySelectorAll("[data-network]")) {
      const card = cards.get(host.dataset.network) ?? create(host.dataset.network);
      if (host.firstChild !== card.element) host.replaceChildren(card.element);
      if (card.painted) mark(card);
      if (card.described === host.dataset.scene) continue;
      card.scene = JSON.parse((card.described = host.dataset.scene));
      redraw(card);
    }
    for (const [name, card] of cards) {
      if (card.element.isConnected) continue;
      card.watcher?.disconnect();
      card.cy?.destroy();
      cards.delete(name);
    }
  });
})();
