/** Makes an element. Strings among `children` become text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function button(label: string, press: () => void): HTMLElement {
  const node = element("button", { type: "button", part: "button" }, label);
  node.addEventListener("click", press);
  return node;
}

/**
 * Builds a constructed style sheet, which works even if a Content-Security-Policy forbids
 * `<style>`.
 */
export function styleSheet(css: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}
