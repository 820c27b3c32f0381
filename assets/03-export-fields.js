// The fields in which the export dialog edits labels, colours and groups.
(function () {
  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const folded = (summary, children) => element("details", {}, element("summary", {}, summary), ...children);

  // Only what differs from the figure's own goes into `edits`, which is kept with a pin.
  function labelFields({ letter, fields }, svg, edits) {
    const written = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.textContent;
    const prefix = letter ? `${letter}: ` : "";
    const [main, more] = [[], []];
    for (const [key, { label, value }] of Object.entries(fields)) {
      if (key.startsWith("text:") && !(key in edits) && !written.includes(value)) continue;
      const type = key.startsWith("colour:") ? "color" : "text";
      const input = element("input", { type, value: edits[key] ?? value });
      input.oninput = () => (input.value === value ? delete edits[key] : (edits[key] = input.value));
      if (key.includes(":")) more.push(element("label", {}, type === "color" ? `Colour of ${label}` : label, input));
      else main.push(element("label", {}, prefix + label, input));
    }
    return more.length ? [...main, folded(`${prefix}Other labels and colours`, more)] : main;
  }

  function groupFields(grouping, restyled) {
    const { levels } = grouping;
    const list = element("div", { className: "groups" });
    const rows = levels.map((level) => {
      const colour = element("input", { type: "color", value: level.colour, ariaLabel: `Colour of ${level.level}` });
      const name = element("input", { value: level.name, placeholder: level.level, ariaLabel: `Name of ${level.level}` });
      const earlier = element("button", { type: "button", className: "quiet", ariaLabel: `Move ${level.level} up` }, "↑");
      const row = element("div", {}, colour, name, earlier);
      row.oninput = () => {
        Object.assign(level, { colour: colour.value, name: name.value });
        restyled.add(grouping);
      };
      earlier.onclick = () => {
        const place = levels.indexOf(level);
        levels.splice(place - 1, 2, level, levels[place - 1]);
        row.after(row.previousElementSibling);
        grouping.is_ordered = true;
        row.dispatchEvent(new Event("input", { bubbles: true }));
      };
      return row;
    });
    list.append(...rows);
    return element("fieldset", {}, element("legend", {}, `Groups by ${grouping.title}, in every figure`), list);
  }

  // Edits go into `labels`, by panel, and each grouping that is edited into the set `restyled`.
  grn.exportFields = function (panels, svgs, labels, restyled) {
    const groupings = new Map(panels.flatMap((panel) => panel.groupings).map((g) => [`${g.dataset} ${g.key}`, g]));
    return [
      ...[...groupings.values()].map((grouping) => groupFields(grouping, restyled)),
      ...panels.flatMap((panel, i) => labelFields(panel, svgs[i], (labels[panel.id] = { ...panel.labels }))),
    ];
  };
})();
