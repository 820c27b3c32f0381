// Draws each network card's scene with dash-cytoscape. The server says what to draw; this tab
// remembers where, so nodes stay put from one scene to the next.
(function () {
  // Positions and sizes come in units of the font size.
  const FONT = 12;
  const MARGIN = 14;
  const CROWD = 150;
  const cards = new Map();
  const layouts = new Map();
  const drags = new Map();
  let queue = Promise.resolve();

  const complain = (error) => grn.toast(error.message, { problem: true });
  const sharing = (key) => [...cards.values()].filter((card) => card.scene?.layout === key);
  const toPixels = ([x, y]) => ({ x: x * FONT, y: y * FONT });
  const placeOf = (node) => [node.position("x") / FONT, node.position("y") / FONT];
  const placesOf = (cy) => Object.fromEntries(cy.nodes().map((n) => [n.data("name"), placeOf(n)]));

  function inSight(cy) {
    const { x1, x2, y1, y2 } = cy.extent();
    const isInside = ({ x, y }) => x > x1 && x < x2 && y > y1 && y < y2;
    return cy.nodes().filter((node) => isInside(node.position())).map((node) => node.data("name"));
  }

  function create({ network: name, component }) {
    const element = Object.assign(document.createElement("div"), { tabIndex: 0, ariaBusy: true });
    element.role = "application";
    element.ariaLabel = "Network. Arrow keys move between nodes, and Enter inspects one.";
    const card = { name, element, component: JSON.parse(component) };
    grn.extras[name] = grn.extras[`${name}-network`] = () => ({
      positions: placesOf(card.cy),
      in_sight: card.steered ? inSight(card.cy) : null,
    });
    cards.set(name, card);
    return card;
  }

  function render({ root, component: { namespace, type, props } }, elements) {
    const component = React.createElement(window[namespace][type], { ...props, elements, setProps() {} });
    ReactDOM.flushSync(() => root.render(component));
  }

  function start(card) {
    card.root = ReactDOM.createRoot(card.element.appendChild(document.createElement("div")));
    render(card, []);
    // dash-cytoscape announces each instance of Cytoscape.js that it makes in this way.
    card.cy = card.element.cy = window.cy;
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
    const isDrawn = (other) => other.painted === key && other.element.ariaBusy === "false";
    for (const other of sharing(key).filter(isDrawn)) paint(other, other.scene);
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
      const [width, height] = node.size.map((side) => side * FONT);
      const data = { ...node, width, height, id: `n ${node.name}`, pinned: pinned.includes(node.name) };
      elements.set(data.id, { data, position: toPixels(places.get(node.name)) });
    }
    edges.source.forEach((_, row) => {
      const data = Object.fromEntries(Object.keys(edges).map((key) => [key, edges[key][row]]));
      for (const end of ["source", "target"]) data[end] = `n ${nodes[data[end]].name}`;
      data.width *= FONT;
      data.id = `e ${JSON.stringify([data.source, data.target])}`;
      while (elements.has(data.id)) data.id += "+";
      elements.set(data.id, { data });
    });
    return [...elements.values()];
  }

  function paint(card, scene, { afresh = card.painted !== scene.layout } = {}) {
    const { cy } = card;
    const elements = elementsOf(scene);
    const added = elements.filter(({ data }) => !cy.hasElementWithId(data.id));
    render(card, elements);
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
      const card = cards.get(host.dataset.network) ?? create(host.dataset);
      if (host.firstChild !== card.element) host.replaceChildren(card.element);
      if (card.painted) mark(card);
      if (card.described === host.dataset.scene) continue;
      card.scene = JSON.parse((card.described = host.dataset.scene));
      redraw(card);
    }
    for (const [name, card] of cards) {
      if (card.element.isConnected) continue;
      card.watcher?.disconnect();
      card.root?.unmount();
      cards.delete(name);
    }
  });
})();
