// A menu beside a file corrects how it is read as soon as an option is picked.
document.addEventListener("change", (event) => {
  if (!event.target.matches("select[data-correct]") || !event.target.selectedIndex) return;
  const { name, payload } = JSON.parse(event.target.dataset.correct);
  grn.act(name, { ...payload, value: event.target.value });
});
