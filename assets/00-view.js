// The view lives in the URL. This file keeps the page in step with it: when a key changes, each
// panel that read that key is asked for again. Keys that start with "~" stay out of the URL.
window.grn = window.grn || {};

(function () {
  const REST_MS = 15;
  const EXPECTED_MS = 5000;
  const hidden = {};
  const pinned = new Set();
  const asked = new Map();
  let lastTyped = null;
  let shown = null;
  let scheduled = false;
  // Pins do not count: a request that is on its way will come to the same ones.
  let changesMade = 0;
  let announcement;
  let dimming;
  let resting;
  let expected = {};

  const same = (a, b) => a.length === b.length && a.every((value, i) => value === b[i]);
  const asList = (value) => {
    if (value === null || value === undefined) return [];
    if (!Array.isArray(value)) return [String(value)];
    return value.length ? value.map(String) : [""];
  };

  function current({ search, pathname } = location) {
    const view = new URLSearchParams(search);
    view.set("page", pathname.slice(1) || "findings");
    for (const [key, value] of Object.entries(hidden)) view.set(key, value);
    return view;
  }

  grn.query = () => current().toString();
  grn.get = (key) => current().getAll(key).filter(Boolean);

  // A value is text, a list, or null to remove the key.
  function addressAfter(changes) {
    const before = current();
    const otherDataset =
      "dataset" in changes && before.has("dataset") && changes.dataset !== before.get("dataset");
    const keys = new URLSearchParams(otherDataset ? "" : location.search);
    const { page = before.get("page"), ...rest } = changes;
    // The inspector describes one thing: whichever was chosen last.
    if (grn.inspected.some((key) => rest[key])) {
      for (const key of grn.inspected) if (!(key in rest)) rest[key] = null;
      rest.inspector = null;
    }
    for (const [key, value] of Object.entries(rest)) {
      if (same(keys.getAll(key), asList(value))) continue;
      keys.delete(key);
      for (const item of asList(value)) keys.append(key, item);
    }
    return `/${page}${keys.size ? "?" + keys : ""}`;
  }

  grn.set = function (changes, { replace = false } = {}) {
    const url = addressAfter(changes);
    if (url === location.pathname + location.search) return;
    history[replace ? "replaceState" : "pushState"](null, "", url);
    lastTyped = null;
    changed();
  };
  grn.inspected = ["link", "gene", "edge"];

  // The pointer is on something that would make these changes, so its panels are fetched meanwhile.
  grn.expect = function (changes) {
    clearTimeout(resting);
    if (!changes || document.body.hasAttribute("data-busy")) return;
    resting = setTimeout(() => {
      const view = current(new URL(addressAfter(changes), location));
      const stale = outermost(allPanels().filter(({ state }) => isStale(state, view)));
      const query = view.toString();
      if (query === expected.query && Date.now() < expected.until) return;
      const answers = new Map(stale.map(({ element: { dataset } }) => [dataset.panel, fetchPanel(dataset.panel, query)]));
      expected = { query, answers, until: Date.now() + EXPECTED_MS };
    }, REST_MS);
  };

  const fetchPanel = (panel, query) =>
    grn.post("/panel", { panel, query }).then((response) => response.json()).catch(() => null);

  // The text in a panel's field is as old as its request, and a key may have been pressed since.
  function keepTyping(components) {
    const field = document.activeElement;
    const { id, typed } = JSON.parse(field?.closest("[data-control]")?.dataset.control ?? "{}");
    for (const { props } of typed && "selectionStart" in field ? components : []) {
      if (props.id?.key === id.key && props.id.panel === id.panel) props.value = field.value;
      else if (props.id?.panel && Array.isArray(props.children)) keepTyping(props.children);
    }
  }

  async function redraw(name, query, request) {
    const early = expected.query === query && Date.now() < expected.until && expected.answers.get(name);
    if (early) expected.answers.delete(name);
    const content = await (early || fetchPanel(name, query));
    if (asked.get(name) !== request) return;
    if (content) keepTyping(content.children);
    if (content && document.querySelector(`[data-panel="${name}"]`)) dash_clientside.set_props({ panel: name }, content);
    else asked.delete(name);
  }

  grn.setHidden = function (values) {
    const news = Object.entries(values).filter(([key, value]) => hidden[`~${key}`] !== value);
    for (const [key, value] of news) hidden[`~${key}`] = value;
    if (news.length) changed();
  };

  function changed() {
    clearTimeout(resting);
    changesMade++;
    refresh();
  }

  // Adds a value to the plural of a key, or takes it out.
  grn.collect = function (key, value) {
    const chosen = new Set(grn.get(`${key}s`).length ? grn.get(`${key}s`) : grn.get(key));
    if (!chosen.delete(value)) chosen.add(value);
    grn.set({ [`${key}s`]: chosen.size ? [...chosen] : null });
  };

  grn.controlChanged = function (id, value) {
    const binding = bindings().find((b) => b.id.key === id.key && b.id.panel === id.panel);
    const wanted = asList(value ?? "");
    const held = current().getAll(id.key);
    if (!binding || same(wanted, held.length ? held : asList(binding.default))) return;
    // Noting the value first keeps `restoreControls` from writing it back while the user types.
    shown.delete(id.key);
    for (const item of wanted) shown.append(id.key, item);
    grn.set({ [id.key]: wanted.length > 1 ? wanted : wanted[0] }, { replace: lastTyped === id.key });
    lastTyped = binding.typed ? id.key : null;
  };

  function bindings() {
    return [...document.querySelectorAll("[data-control]")].map((e) => JSON.parse(e.dataset.control));
  }

  function restoreControls(view) {
    for (const { id, default: fallback } of shown ? bindings() : []) {
      const held = view.getAll(id.key);
      if (same(held, shown.getAll(id.key))) continue;
      let value = held.length ? held[0] : fallback;
      if (Array.isArray(fallback)) value = held.length ? held.filter(Boolean) : fallback;
      if (typeof fallback === "number") value = Number(value);
      dash_clientside.set_props(id, { value });
    }
    shown = view;
  }

  function isStale(state, view, except = {}) {
    const differs = ([key, values]) => !(key in except) && !same(values, view.getAll(key));
    return !state || Object.entries(state.reads).some(differs);
  }

  const allPanels = () =>
    [...document.querySelectorAll("[data-panel]")].map((element) => ({ element, state: JSON.parse(element.dataset.state) }));
  const outermost = (panels) =>
    panels.filter(({ element }) => !panels.some((other) => other.element !== element && other.element.contains(element)));

  function applyPins(panels) {
    for (const { state } of panels) {
      if (!state || pinned.has(state.drawn) || !Object.keys(state.pins).length) continue;
      pinned.add(state.drawn);
      const view = current();
      if (isStale(state, view, state.pins)) continue;
      const keys = new URLSearchParams(location.search);
      for (const [key, value] of Object.entries(state.pins)) if (!view.has(key)) keys.set(key, value);
      history.replaceState(null, "", `${location.pathname}?${keys}`);
    }
  }

  function requestStale(panels, view) {
    const query = view.toString();
    const stale = panels.filter(({ state }) => isStale(state, view));
    const wanted = outermost(stale);
    for (const { element, state } of panels) {
      const name = element.dataset.panel;
      const waiting = stale.some((panel) => panel.element === element);
      element.toggleAttribute("data-stale", waiting);
      const enclosed = !wanted.some((panel) => panel.element === element);
      const request = `${state?.drawn} ${changesMade}`;
      if (!waiting) asked.delete(name);
      if (!waiting || enclosed || asked.get(name) === request) continue;
      asked.set(name, request);
      redraw(name, query, request);
    }
    return stale.length > 0;
  }

  function markChosen(view) {
    // Opening the inspector at once lets the figures make room while the server fills it.
    const isOpen = !view.has("inspector") && grn.inspected.some((key) => view.get(key));
    document.body.toggleAttribute("data-inspecting", isOpen);
    for (const link of document.querySelectorAll("nav [data-page]")) {
      const here = link.dataset.section.split(" ").includes(view.get("page"));
      link.ariaCurrent = here ? "page" : null;
      link.href = `/${link.dataset.page}${location.search}`;
    }
    const heading = document.querySelector("main h1")?.textContent;
    if (heading && !document.title.startsWith(`${heading} ·`)) document.title = `${heading} · GRN Dash`;
    for (const row of document.querySelectorAll("tr[data-set]")) {
      const chosen = Object.entries(JSON.parse(row.dataset.set)).every(
        ([key, value]) => view.get(key) === value || view.getAll(`${key}s`).includes(value),
      );
      row.toggleAttribute("data-chosen", chosen);
    }
  }

  function refresh() {
    // Until the first status has come, a panel would be drawn only to be drawn again.
    if (!hidden["~runs"]) return;
    const panels = allPanels();
    applyPins(panels);
    const view = current();
    if (shown && shown.get("page") !== view.get("page")) document.querySelector("main").scrollTop = 0;
    restoreControls(view);
    const isBusy = requestStale(panels, view);
    const announce = () => {
      document.body.toggleAttribute("data-busy", isBusy);
      markChosen(view);
      document.dispatchEvent(new Event("grn:view"));
    };
    clearTimeout(announcement);
    clearTimeout(dimming);
    if (!isBusy) return announce();
    // Panels that were fetched early are put in place first, so that the page is laid out once.
    document.body.toggleAttribute("data-busy", true);
    announcement = setTimeout(announce, 8);
    dimming = setTimeout(dimStale, 500);
  }

  function dimStale() {
    for (const panel of document.querySelectorAll("[data-stale]")) panel.dataset.stale = "slow";
  }

  grn.unchanged = () => dash_clientside.no_update;
  grn.unique = () => Math.random().toString(16).slice(2, 14);

  addEventListener("popstate", changed);
  new MutationObserver((records) => {
    const drawn = (node) => node.querySelector?.("[data-panel]");
    const relevant = records.some((r) => r.type === "attributes" || [...r.addedNodes].some(drawn));
    if (!relevant || scheduled) return;
    scheduled = true;
    setTimeout(() => {
      scheduled = false;
      refresh();
    });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-state"] });
})();
