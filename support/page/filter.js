// Each <input data-filter="ID"> hides the children of #ID that lack one of its words. `?filter=WORDS` fills it in.
for (const input of document.querySelectorAll("input[data-filter]")) {
  const items = [...document.getElementById(input.dataset.filter).children];
  const count = input.insertAdjacentElement("afterend", document.createElement("output"));
  const apply = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const item of items) {
      const text = item.textContent.toLowerCase();
      item.hidden = !words.every((word) => text.includes(word));
    }
    count.value = `${items.filter((item) => !item.hidden).length} of ${items.length}`;
  };
  input.value ||= new URLSearchParams(location.search).get("filter") ?? "";
  input.addEventListener("input", apply);
  apply();
}
