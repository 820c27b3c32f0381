// The export dialog and the board's preview. The server lays a sheet out, Plotly draws its panels
// here as SVG, and the server makes the file: the preview is that very file.
(function () {
  const dialog = document.getElementById("export");
  const fields = dialog.querySelector("form").elements;
  const problem = dialog.querySelector(".problem");
  const SETTINGS = ["width", "height", "font_size", "format", "dpi"];
  const LABELS = { title: "Title", x: "Horizontal axis", y: "Vertical axis" };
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
      hidden: (plot?.data || []).flatMap((trace, i) => (trace.visible === "legendonly" ? [i] : [])),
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
    image.src = URL.createObjectURL(await file.blob());
    await image.decode();
    URL.revokeObjectURL(image.src);
    return { sheet, svgs, image, asked };
  }

  function labelFields({ id, letter, labels }) {
    return Object.entries(labels).map(([key, value]) => {
      const input = Object.assign(document.createElement("input"), { value });
      input.oninput = () => ((request.labels[id] ??= { ...labels })[key] = input.value);
      const label = document.createElement("label");
      label.append(letter ? `${letter}: ${LABELS[key]}` : LABELS[key], input);
      return label;
    });
  }

  function show({ sheet, image }) {
    const labels = document.getElementById("export-labels");
    if (!labels.children.length) {
      labels.append(...sheet.panels.flatMap(labelFields));
      for (const name of SETTINGS) fields[name].value = sheet.settings[name] ?? "";
    }
    const isPreset = [...fields.preset.options].some((option) => option.value === fields.width.value);
    fields.preset.value = isPreset ? fields.width.value : "";
    fields.height.placeholder = sheet.size[1];
    document.getElementById("export-dpi").hidden = !["png", "tiff"].includes(fields.format.value);
    dialog.querySelector(".sheet").replaceChildren(image);
    for (const kind of ["caption", "warnings", "methods", "command"]) {
      document.getElementById(`export-${kind}`).textContent = sheet[kind];
    }
  }

  function complain(error) {
    problem.hidden = !error;
    problem.textContent = error?.message;
  }

  function setReady(ready) {
    fields.save.disabled = fields.bundle.disabled = !ready;
  }

  async function update() {
    const mine = (timer = {});
    setReady(false);
    try {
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
    request = { query: grn.query(), settings, labels: {}, ...(name ? onScreen(name, button) : {}) };
    drawn = null;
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
  fields.close.onclick = () => dialog.close();
  dialog.querySelector("form").onsubmit = (event) => event.preventDefault();

  dialog.addEventListener("close", () => {
    if (!drawn) return;
    const settings = Object.fromEntries(SETTINGS.map((name) => [name, drawn.sheet.settings[name]]));
    if (request.name) localStorage.exportSettings = JSON.stringify({ ...settings, height: null });
    else grn.act("keep-board-settings", { settings, labels: drawn.asked.labels });
  });

  document.addEventListener("grn:view", async () => {
    const preview = document.querySelector("[data-board]");
    const version = preview?.dataset.board;
    if (!preview || preview.version === version) return;
    preview.version = version;
    const content = await draw({ query: grn.query() }).then(
      ({ image }) => image,
      (error) => error.message,
    );
    if (preview.version === version) preview.replaceChildren(content);
  });
})();
