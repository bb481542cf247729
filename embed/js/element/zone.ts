import { type Dropped, droppedItems } from "../library/dropped.ts";
import { button, element } from "./dom.ts";

/** The files that the user dropped or picked. `editing` opens them in the editor. */
export interface Choice {
  items: Dropped;
  editing?: boolean;
}

/** The drop zone, with buttons for those who cannot drag and drop. */
export function dropZone(choose: (choice: Choice) => void): HTMLElement {
  const picker = (label: string, attributes: Record<string, string>): HTMLElement[] => {
    const input = element("input", { type: "file", hidden: "", ...attributes });
    input.addEventListener("change", () => {
      const items = [...(input.files ?? [])];
      // Reset the input, so that picking the same folder again fires `change`.
      input.value = "";
      choose({ items });
    });
    return [button(label, () => input.click()), input];
  };

  return element(
    "div",
    { class: "zone", part: "drop-zone" },
    element(
      "div",
      {},
      element("p", { class: "invitation" }, "Drop a skill here"),
      element("p", { class: "muted" }, about(false)),
    ),
    element(
      "div",
      { class: "buttons" },
      ...picker("Choose a folder", { webkitdirectory: "" }),
      ...picker("Choose a file", { multiple: "" }),
      button("Paste a SKILL.md", () =>
        choose({ items: [new File([], "SKILL.md")], editing: true }),
      ),
    ),
  );
}

/** Keeps the zone's promise true: a form does upload the skill. */
export function sayWhereItGoes(zone: HTMLElement, isField: boolean): void {
  zone.querySelector(".muted")!.textContent = about(isField);
}

function about(isField: boolean): string {
  const fate = isField ? "uploaded when you send this form" : "not uploaded";
  return `A folder, a repository, an archive or a SKILL.md. It is checked in your browser, and ${fate}.`;
}

/**
 * Accepts drops anywhere in `area`, so that missing the drop zone does not navigate away from the
 * page.
 */
export function takeDrops(area: HTMLFieldSetElement, choose: (choice: Choice) => void): void {
  const follow = (event: DragEvent): void => {
    // WebKit on Linux gives a page only a dropped file's address. Outside the zone, an address may
    // be text for the editor or a form.
    const isInZone = event.target instanceof Element && event.target.closest(".zone");
    const wanted = isInZone ? ["Files", "text/uri-list"] : ["Files"];
    if (!event.dataTransfer?.types.some((type) => wanted.includes(type))) return;
    event.preventDefault();
    const open = !area.disabled;
    event.dataTransfer.dropEffect = open ? "copy" : "none";
    area.classList.toggle("dragging", open && ["dragenter", "dragover"].includes(event.type));
    if (open && event.type === "drop") choose({ items: droppedItems(event.dataTransfer) });
  };
  // Use the capture phase, so that the editor does not insert a dropped file as text.
  for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
    area.addEventListener(type, follow, { capture: true });
  }
}
