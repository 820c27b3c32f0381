// A menu beside a file corrects how it is read as soon as an option is picked.
document.addEventListener("change", (event) => {
  if (!event.target.matches("select[data-correct]") || !event.target.selectedIndex) return;
  const { name, payload } = JSON.parse(event.target.dataset.correct);
  grn.act(name, { ...payload, value: event.target.value });
});

// The menus of a column's statuses make one answer: "event,event/censored,censored".
document.addEventListener("submit", (event) => {
  if (!event.target.matches("form[data-statuses]")) return;
  event.preventDefault();
  const { name, payload } = JSON.parse(event.target.dataset.statuses);
  const meanings = [...new FormData(event.target)];
  const having = (wanted) => meanings.filter(([, meaning]) => meaning === wanted).map(([s]) => s);
  grn.act(name, { ...payload, value: `${having("event")}/${having("censored")}` });
});
