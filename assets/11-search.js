// Search boxes: a field, and under it the few names that the server suggests.
(function () {
  function build(host) {
    const list = Object.assign(document.createElement("ul"), { id: `search-${grn.unique()}` });
    Object.assign(list, { role: "listbox", ariaLabel: "Suggestions", popover: "manual" });
    const input = document.createElement("input");
    Object.assign(input, { role: "combobox", ariaExpanded: false, ariaAutoComplete: "list" });
    Object.assign(input, { autocomplete: "off", spellcheck: false });
    input.placeholder = input.ariaLabel = host.dataset.prompt;
    input.setAttribute("aria-controls", list.id);
    let matches = [];
    let current = 0;
    let latest = null;

    function open(isOpen) {
      input.ariaExpanded = list.togglePopover(isOpen);
      if (!isOpen) return input.removeAttribute("aria-activedescendant");
      const box = input.getBoundingClientRect();
      list.style.top = `${box.bottom + 4}px`;
      list.style.left = `${Math.min(box.left, innerWidth - list.offsetWidth - 8)}px`;
    }

    function highlight(index) {
      if (!matches.length) return;
      current = (index + matches.length) % matches.length;
      [...list.children].forEach((item, i) => (item.ariaSelected = i === current));
      input.setAttribute("aria-activedescendant", list.children[current].id);
    }

    function choose(match) {
      if (!match) return;
      input.value = "";
      matches = [];
      open(false);
      grn.set(match.changes);
    }

    function option(match, index) {
      const item = Object.assign(document.createElement("li"), { id: `${list.id}-${index}` });
      item.role = "option";
      item.append(match.label, Object.assign(document.createElement("small"), { textContent: match.kind }));
      if (match.changes) item.onclick = () => choose(match);
      else item.ariaDisabled = true;
      return item;
    }

    async function suggest() {
      const text = input.value;
      let found = [];
      let excuse = "Nothing of that name here";
      try {
        found = await (await grn.post(`/search/${host.dataset.search}`, { query: grn.query(), text })).json();
      } catch (error) {
        excuse = error.message;
      }
      if (text !== input.value || !input.isConnected) return;
      matches = found;
      list.replaceChildren(...(found.length ? found : [{ label: excuse, kind: "" }]).map(option));
      open(text.trim() !== "" && document.activeElement === input);
      highlight(0);
    }

    input.oninput = () => (latest = suggest());
    input.onfocus = () => input.value && input.oninput();
    input.onblur = () => open(false);
    list.onpointerdown = (event) => event.preventDefault();
    input.onkeydown = async (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step || event.key === "Enter") event.preventDefault();
      if (step) highlight(current + step);
      if (event.key === "Escape") open(false);
      if (event.key !== "Enter") return;
      event.stopPropagation();
      // A quick typist presses Enter before the last suggestions have come.
      await latest;
      choose(matches[current]);
    };
    host.append(input, list);
  }

  document.addEventListener("grn:view", () => document.querySelectorAll("[data-search]:empty").forEach(build));

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, dialog")) return;
    event.preventDefault();
    document.querySelector("header .search input")?.focus();
  });
})();
