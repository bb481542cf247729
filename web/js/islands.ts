// Hydrates the page's Leptos islands. Only pages that have one load this script.
import * as bindings from "#bindings";

type Hydrate = (island: HTMLElement) => void;

await bindings.default();
bindings.start_islands();
for (const island of document.querySelectorAll<HTMLElement>("leptos-island")) {
  // Leptos exports one function for each island, under the name that the markup gives.
  const hydrate = Reflect.get(bindings, island.dataset.component ?? "") as Hydrate;
  hydrate(island);
}
