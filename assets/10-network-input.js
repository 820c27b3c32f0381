// What the mouse and the keyboard do in a network.
(function () {
  const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  const held = (card) => JSON.parse(card.element.parentElement.dataset.held);

  function choosing(card, element) {
    const { name: gene, link, edge } = element.data();
    const chosen = Object.entries({ gene, link, edge }).find(([, value]) => value);
    return chosen && { ...held(card), ...Object.fromEntries([chosen]) };
  }

  function select(card, element, event) {
    const [link, changes] = [element.data("link"), choosing(card, element)];
    if (link && (event.ctrlKey || event.metaKey)) grn.collect("link", link);
    else if (changes) grn.set(changes);
  }

  grn.networkStep = function (card, step, changes = {}) {
    const [[key, steps]] = Object.entries(held(card));
    grn.set({ [key]: [...(steps ?? []), step], ...changes });
  };

  const expand = (card, name) => grn.networkStep(card, `around:${name}`, { gene: name });

  function describe(element) {
    if (element.isNode()) return element.data("hover");
    const ends = `${element.source().data("name")} to ${element.target().data("name")}`;
    return `${ends}\n${element.data("hover")}`.trim();
  }

  function showTip(card, element, at) {
    const tip = document.getElementById("tip");
    const frame = card.element.getBoundingClientRect();
    tip.textContent = describe(element);
    tip.style.left = "0";
    tip.togglePopover(true);
    tip.style.left = `${Math.min(frame.left + at.x + 12, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${frame.top + at.y + 18}px`;
  }

  const hideTip = () => document.getElementById("tip").togglePopover(false);

  // The nearest node that way, where straying sideways counts double.
  function neighbour(cy, from, [dx, dy]) {
    const cost = (node) => {
      const x = node.position("x") - from.position("x");
      const y = node.position("y") - from.position("y");
      const ahead = x * dx + y * dy;
      return ahead > 0 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
    };
    return cy.nodes().min(cost).ele ?? from;
  }

  function onKey(card, event) {
    const { cy } = card;
    const cursor = cy.nodes(".cursor")[0];
    if (event.key === "Enter" && cursor) {
      if (event.shiftKey) expand(card, cursor.data("name"));
      else select(card, cursor, event);
    }
    if (!(event.key in DIRECTIONS) || cy.nodes().empty()) return;
    event.preventDefault();
    const next = cursor ? neighbour(cy, cursor, DIRECTIONS[event.key]) : (cy.nodes(".chosen")[0] ?? cy.nodes()[0]);
    cursor?.removeClass("cursor");
    next.addClass("cursor");
    const { x, y } = next.renderedPosition();
    if (x < 0 || y < 0 || x > cy.width() || y > cy.height()) cy.center(next);
    showTip(card, next, next.renderedPosition());
    card.voice.textContent = describe(next);
  }

  grn.networkInput = function (card) {
    const { cy, element } = card;
    card.voice = Object.assign(document.createElement("p"), { ariaLive: "polite" });
    element.append(card.voice);

    // The first click can open the inspector and so move the node from under the second.
    let tapped = null;
    cy.on("tap", ({ target, originalEvent }) => {
      if (originalEvent.detail > 1) return;
      tapped = target === cy ? null : target;
      if (tapped) select(card, tapped, originalEvent);
    });
    element.addEventListener("dblclick", () => tapped?.isNode() && expand(card, tapped.data("name")));

    cy.on("mouseover", "*", ({ target, renderedPosition }) => {
      element.style.cursor = "pointer";
      showTip(card, target, renderedPosition);
      grn.expect(choosing(card, target));
    });
    cy.on("mouseout drag remove", "*", () => {
      element.style.cursor = "";
      hideTip();
    });
    element.addEventListener("keydown", (event) => onKey(card, event));
    element.addEventListener("blur", () => cy.nodes(".cursor").removeClass("cursor"));

    // Cytoscape caches where it is on the page, and would miss clicks after the page has shifted.
    let corner = "";
    element.addEventListener("pointermove", () => {
      const { left, top } = element.getBoundingClientRect();
      if (corner !== (corner = `${left} ${top}`)) cy.resize();
    });
  };

  // The wheel scrolls the page, unless Ctrl is held (as it is in a pinch) or the card is enlarged.
  document.addEventListener(
    "wheel",
    (event) => {
      const network = event.target.closest?.(".network");
      const zooms = event.ctrlKey || event.metaKey || network?.querySelector(".enlarge[aria-pressed='true']");
      if (network && !zooms) event.stopPropagation();
    },
    { capture: true, passive: true },
  );
})();
