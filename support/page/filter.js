// Search, and addresses. A page's one search box leaves the entries that have each of its words: anywhere in
// `data-names`, or at the start of a word of `data-tags`. Prose is never searched. A section with no entry left goes too.
// The address alone holds the state, as ?filter=WORDS#ID, so that Back and a shared link both restore it.
const box = document.querySelector("input[type=search]");
const entries = [...document.querySelectorAll("[data-names]")];

function filter(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  for (const entry of entries) {
    const names = entry.dataset.names.toLowerCase(), tags = ` ${entry.dataset.tags ?? ""}`;
    entry.hidden = !words.every((word) => names.includes(word) || tags.includes(` ${word}`));
  }
  for (const section of document.querySelectorAll("section"))
    section.hidden = words.length > 0 && !section.querySelector("[data-names]:not([hidden])");
  fitTables();
  const shown = entries.filter((entry) => !entry.hidden).length;
  document.querySelector("output").value = words.length > 0 ? `${shown} of ${entries.length}` : "";
}

function setAddress(text, hash) {
  history.replaceState(null, "", location.pathname + (text ? `?${new URLSearchParams({ filter: text })}` : "") + hash);
}

function followAddress() {
  if (box) filter((box.value = new URLSearchParams(location.search).get("filter") ?? ""));
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target?.closest("[hidden]")) {
    filter((box.value = ""));
    setAddress("", location.hash);
    target.scrollIntoView();
  }
  if (target?.matches("details")) target.open = true;
}

box?.addEventListener("input", () => {
  filter(box.value);
  setAddress(box.value, "");
});
for (const event of ["pageshow", "popstate", "hashchange"]) addEventListener(event, followAddress);
followAddress();
