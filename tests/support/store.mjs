// People who use the store in a browser.
import { test as base, expect, tarGz } from "./registry.mjs";

export * from "./registry.mjs";

export const test = base.extend({
  /**
   * Opens a page in a browser of its own, signed in with `token` if one is given. A script error or
   * anything that the Content-Security-Policy refuses fails the test.
   */
  visitor: async ({ browser, registry }, use) => {
    const contexts = [];
    const faults = [];
    await use(async (token, { at = registry, ...options } = {}) => {
      const context = await browser.newContext({ baseURL: at.url, ...options });
      contexts.push(context);
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(String(error)));
      page.on("console", (message) => {
        if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
      });
      if (token) await at.signIn(page, token);
      return page;
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
});

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export const link = (scope, name) => scope.getByRole("link", { name, exact: true });

export const tab = (page, name) => link(page.locator(".tabs"), name);

/** The entry of a list that holds `text`. */
export const entry = (page, text) => page.getByRole("listitem").filter({ hasText: text });

/** The names on the catalog's cards, in order. */
export const cards = (page) => page.getByRole("article").getByRole("heading");

/** The token or link that the page shows once. */
export const secret = (page) => page.getByRole("status").locator("code").innerText();

/** Opens a form that asks before it acts, such as "Delete…". */
export const open = (scope, label) => scope.getByText(`${label}…`, { exact: true }).click();

/** Gives the validator a skill through its file picker. */
export async function choose(page, files) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Choose a file").click();
  const file = { name: "skill.tgz", mimeType: "application/gzip", buffer: tarGz(files) };
  await (await chooser).setFiles(file);
}

/** How often the page's layout has shifted since it began to load. */
export function layoutShift(page) {
  return page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().length;
  });
}
