// Clicks, actions on the server, the jobs that they start, and messages.
(function () {
  // A worker is started once the first page is drawn, so that it is ready, and when a job lacks one.
  let woken = null;
  let hasWorker;
  const followed = JSON.parse(sessionStorage.followed || "{}");
  const remember = () => (sessionStorage.followed = JSON.stringify(followed));
  const following = () => Object.keys(followed).filter((id) => followed[id] === grn.get("dataset").join());

  grn.toast = function (text, { problem = false } = {}) {
    const toast = document.createElement("div");
    toast.className = problem ? "toast problem" : "toast";
    toast.textContent = text;
    toast.onclick = () => getSelection().isCollapsed && toast.remove();
    document.getElementById("toasts").replaceChildren(toast);
    setTimeout(() => toast.remove(), problem ? 30000 : 3500);
  };

  grn.act = function (name, payload = {}) {
    // Files that are dropped while others are still being read go where those go.
    const query = `${grn.query()}&~following=${following().join("+")}`;
    const data = { name, payload, query, asked: grn.unique() };
    dash_clientside.set_props("action", { data });
  };

  grn.replied = function (reply) {
    if (reply.error) grn.toast(reply.error, { problem: true });
    else if (reply.message) grn.toast(reply.message);
    else document.querySelector(".toast.problem")?.remove();
    if (Object.keys(reply.changes || {}).length) grn.set(reply.changes);
    grn.setHidden(reply.revisions);
    if (reply.job) followed[reply.job] = grn.get("dataset").join();
    remember();
  };

  // Only the tab that started a job turns to its result, and only if it has stayed on the dataset.
  grn.polled = function (status) {
    for (const [id, [state, title, outcome]] of Object.entries(status.jobs)) {
      if (!(id in followed) || state === "queued" || state === "running") continue;
      if (state === "done") {
        if (followed[id] === grn.get("dataset").join()) grn.set(outcome);
        grn.toast(`${title}: done.`);
      }
      delete followed[id];
      remember();
    }
    grn.setHidden(status.revisions);
    hasWorker = status.worker;
    if (hasWorker) woken = 0;
    const hadTimeToStart = Date.now() - woken > 30000;
    if (hasWorker === false && status.busy && hadTimeToStart) wake();
  };

  const wake = () => dash_clientside.set_props("wake", { data: (woken = Date.now()) });

  const opening = setInterval(() => {
    if (hasWorker === undefined || document.querySelector("body[data-busy], [aria-busy=true]")) return;
    clearInterval(opening);
    if (!hasWorker && woken === null) wake();
    grn.warmPlotly();
    grn.post("/rehearse", { query: grn.query() }).catch(() => {});
  }, 500);

  async function watchServer() {
    const isUp = await fetch("/alive").then(() => true, () => false);
    document.getElementById("stopped").toggleAttribute("hidden", isUp);
    setTimeout(watchServer, 3000);
  }
  setTimeout(watchServer, 3000);

  function setTheme(theme) {
    document.documentElement.dataset.theme = theme;
    grn.setHidden({ theme });
  }
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  setTheme(localStorage.theme || (prefersDark ? "dark" : "light"));

  // Handlers by the selector of what was clicked; other files add theirs.
  grn.clicks = {
    "[data-action]"(element) {
      const { name, payload, confirm: question } = JSON.parse(element.dataset.action);
      // Waiting a moment lets what was just typed reach the view.
      if (!question || confirm(question)) setTimeout(() => grn.act(name, payload), 30);
    },
    "[data-page]"(element, event) {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      grn.set({ page: element.dataset.page });
    },
    "[data-set]"(element, event) {
      const changes = JSON.parse(element.dataset.set);
      const entries = Object.entries(changes);
      const collects = element.matches("tr") && entries.length === 1;
      if (collects && (event.ctrlKey || event.metaKey)) grn.collect(...entries[0]);
      else grn.set(changes);
    },
    "#theme"() {
      localStorage.theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
      setTheme(localStorage.theme);
    },
  };

  document.addEventListener("click", (event) => {
    const selectors = Object.keys(grn.clicks);
    const element = event.target.closest(selectors.join());
    if (element) grn.clicks[selectors.find((selector) => element.matches(selector))](element, event);
  });

  // Not on "pointerover", which also comes when the page moves under a pointer that is still.
  let pointedAt = null;
  document.addEventListener("pointermove", ({ target }) => {
    if (pointedAt === (pointedAt = target)) return;
    const { set, page } = target.closest("[data-set], [data-page]")?.dataset ?? {};
    if (!target.closest(".graph, .network-canvas")) grn.expect(set ? JSON.parse(set) : page && { page });
  });

  document.addEventListener("keydown", (event) => {
    const row = event.target.matches("tr[data-set]") && event.target;
    const neighbour = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling };
    const target = row && (event.key === "Enter" ? row : neighbour[event.key]);
    if (target) {
      event.preventDefault();
      target.focus();
      target.click();
    } else if (event.key === "Enter" && event.target.matches("input")) {
      // A slider takes its typed number when the field is left.
      if (event.target.closest(".slider")) event.target.blur();
      event.target.closest(".toolbar")?.querySelector("button.primary[data-action]")?.click();
    }
  });

  function showTip(event) {
    const tip = document.getElementById("tip");
    const element = event.target.closest?.("[data-tip]");
    const wanted = element && (event.type === "pointerover" || element.matches(":focus-visible"));
    tip.togglePopover(Boolean(wanted));
    if (!wanted) return;
    tip.textContent = element.dataset.tip;
    tip.style.left = "0";
    const box = element.getBoundingClientRect();
    const below = box.bottom + tip.offsetHeight + 12 < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${below ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
  }
  for (const type of ["pointerover", "focusin", "pointerdown"]) document.addEventListener(type, showTip);
})();
