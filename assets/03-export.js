// The export dialog and the board's preview. The server lays a sheet out, Plotly draws its panels
// here as SVG, and the server makes the file: the preview is that very file.
(function () {
  const dialog = document.getElementById("export");
  const fields = dialog.querySelector("form").elements;
  const problem = dialog.querySelector(".problem");
  const crowding = dialog.querySelector(".crowding");
  const SETTINGS = ["width", "height", "font_size", "format", "dpi"];
  const ENLARGEMENTS = [[1, 1.3], [1, 1.7], [1.3, 1.3], [1.6, 1.7], [2.1, 2.1]];
  const restyled = new Set();
  let saving = Promise.resolve();
  let request = null;
  let drawn = null;
  let timer = null;

  // The zoom, the series hidden through the legend, and a network's dragged positions.
  function onScreen(name, button) {
    const plot = button.closest(".card").querySelector(":not([data-outdated]) > .js-plotly-plot");
    const axes = Object.entries(plot?.layout || {}).filter(
      ([key, axis]) => /^[xy]axis\d*$/.test(key) && axis.autorange === false,
    );
    const screen = {
      ranges: Object.fromEntries(axes.map(([key, axis]) => [key, axis.range])),
      hidden: (plot?.data || []).flatMap((trace, i) => (trace.visible === "legendonly" ? [trace.legendgroup || i] : [])),
    };
    return { name, screen, extra: grn.extras[name]?.() || {} };
  }

  async function draw(asked) {
    await grn.plotly();
    const sheet = await (await grn.post("/export/layout", asked)).json();
    const svgs = [];
    for (const { figure, width, height } of sheet.panels) {
      svgs.push(await Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true }));
    }
    asked.pins = sheet.panels.map(({ id }) => id);
    const file = await grn.post("/export/file", {
      ...asked,
      svgs,
      settings: { ...asked.settings, format: "svg" },
    });
    const image = Object.assign(new Image(), { alt: "Preview of the figure" });
    const blob = await file.blob();
    image.src = URL.createObjectURL(blob);
    await image.decode();
    URL.revokeObjectURL(image.src);
    return { sheet, svgs, svg: await blob.text(), image, asked };
  }

  grn.sheet = draw;

  function crowdingIn(svg) {
    const bench = document.getElementById("export-bench");
    bench.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    const flaws = grn.flaws(bench.firstChild);
    bench.replaceChildren();
    return flaws.length ? `Not all text fits at this size (${flaws.slice(0, 3).join("; ")}).` : "";
  }

  // Taller first, since a journal fixes the width.
  async function enlarge() {
    const mine = (timer = {});
    const [width, height] = drawn.sheet.size;
    setReady(false);
    for (const [wider, taller] of ENLARGEMENTS) {
      const size = { width: Math.round(width * wider), height: Math.round(height * taller) };
      const asked = structuredClone({ ...request, settings: { ...drawn.sheet.settings, ...size } });
      const result = await draw(asked).catch(() => null);
      if (timer !== mine) return;
      if (!result || crowdingIn(result.svg)) continue;
      for (const side of ["width", "height"]) fields[side].value = size[side];
      request.settings = asked.settings;
      return update();
    }
    complain(new Error("No size that was tried holds every label. Shorten some, or show fewer rows."));
    setReady(true);
  }

  function show({ sheet, svg, svgs, image }) {
    const labels = document.getElementById("export-labels");
    if (!labels.children.length) {
      labels.append(...grn.exportFields(sheet.panels, svgs, request.labels, restyled));
      request.with_fields = false;
      for (const name of SETTINGS) fields[name].value = sheet.settings[name] ?? "";
    }
    const isPreset = [...fields.preset.options].some((option) => option.value === fields.width.value);
    fields.preset.value = isPreset ? fields.width.value : "";
    fields.height.placeholder = sheet.size[1];
    document.getElementById("export-dpi").hidden = !["png", "tiff"].includes(fields.format.value);
    dialog.querySelector(".sheet").replaceChildren(image);
    crowding.hidden = !(crowding.firstElementChild.textContent = crowdingIn(svg));
    for (const kind of ["shrunk", "caption", "warnings", "methods", "inputs", "command"]) {
      document.getElementById(`export-${kind}`).textContent = sheet[kind];
    }
  }

  function complain(error) {
    problem.hidden = !error;
    problem.textContent = error?.message;
  }

  function setReady(ready) {
    fields.save.disabled = fields.bundle.disabled = crowding.lastElementChild.disabled = !ready;
  }

  // A group's looks belong to its dataset, and are saved before anything is drawn with them.
  function saveGroups() {
    for (const grouping of restyled) {
      saving = saving.catch(() => {}).then(async () => grn.setHidden(await (await grn.post("/export/groups", grouping)).json()));
    }
    const saved = restyled.size ? saving : saving.catch(() => {});
    restyled.clear();
    return saved;
  }

  async function update() {
    const mine = (timer = {});
    setReady(false);
    try {
      await saveGroups();
      const result = await draw(structuredClone(request));
      if (timer !== mine) return;
      show((drawn = result));
      complain(null);
      setReady(true);
    } catch (error) {
      if (timer === mine) complain(error);
    }
  }

  grn.clicks["[data-export]"] = function (button) {
    const name = button.dataset.export;
    // A figure starts from the settings of the last one, since a paper's figures should match.
    const settings = name ? JSON.parse(localStorage.exportSettings || "{}") : {};
    request = { query: grn.query(), settings, labels: {}, with_fields: true, ...(name ? onScreen(name, button) : {}) };
    drawn = null;
    crowding.hidden = true;
    complain(null);
    for (const name of SETTINGS) fields[name].value = settings[name] ?? "";
    for (const part of dialog.querySelectorAll("#export-labels, .sheet, .result [id]")) part.replaceChildren();
    dialog.showModal();
    update();
  };

  grn.clicks["[data-pin]"] = (button) => grn.act("pin", onScreen(button.dataset.pin, button));

  dialog.addEventListener("input", (event) => {
    if (event.target === fields.preset && fields.preset.value) fields.width.value = fields.preset.value;
    const filled = SETTINGS.filter((name) => fields[name].value);
    request.settings = { height: null };
    for (const name of filled) request.settings[name] = fields[name].value;
    setReady(false);
    clearTimeout(timer);
    timer = setTimeout(update, event.target.matches("select") ? 0 : 300);
  });

  async function save(bundle) {
    setReady(false);
    await grn.post("/export/file", { ...drawn.asked, svgs: drawn.svgs, bundle }).then(grn.save, complain);
    setReady(true);
  }
  fields.save.onclick = () => save(false);
  fields.bundle.onclick = () => save(true);
  crowding.lastElementChild.onclick = enlarge;
  fields.close.onclick = () => dialog.close();
  dialog.querySelector("form").onsubmit = (event) => event.preventDefault();

  dialog.addEventListener("close", () => {
    if (!drawn) return;
    saveGroups().catch((error) => grn.toast(error.message, { problem: true }));
    const settings = Object.fromEntries(SETTINGS.map((name) => [name, drawn.sheet.settings[name]]));
    if (request.name) localStorage.exportSettings = JSON.stringify({ ...settings, height: null });
    else grn.act("keep-board-settings", { settings, labels: request.labels });
  });

  document.addEventListener("grn:view", async () => {
    const preview = document.querySelector("[data-board]");
    const version = preview?.dataset.board;
    if (!preview || preview.version === version) return;
    preview.version = version;
    const content = await draw({ query: grn.query() }).then(
      ({ image, sheet, svg }) => {
        const textContent = `${sheet.shrunk} ${crowdingIn(svg)}`;
        return [image, Object.assign(document.createElement("p"), { className: "note", textContent })];
      },
      (error) => [error.message],
    );
    if (preview.version === version) preview.replaceChildren(...content);
  });
})();
