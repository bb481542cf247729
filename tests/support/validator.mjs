// Using <skill-validator> as a person does.
import { readFile } from "node:fs/promises";

/** A part of the element's shadow tree. */
export const part = (page, name) => page.locator(`skill-validator [part~="${name}"]`);

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Drags real folders or files from the disk onto `target`, as a file manager does. */
export async function dropOn(target, ...files) {
  await target.scrollIntoViewIfNeeded();
  const { x, y } = await target.boundingBox();
  const devtools = await target.page().context().newCDPSession(target.page());
  const drag = { x: x + 10, y: y + 10, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, ...drag });
  }
  await devtools.detach();
}

/** Drops on the element, and gives the report that it announces. */
export async function drop(page, ...files) {
  const next = await part(page, "alert").evaluateHandle((alert) => ({
    report: new Promise((resolve, reject) => {
      const fail = () => alert.textContent && reject(new Error(alert.textContent));
      new MutationObserver(fail).observe(alert, { childList: true });
      document.addEventListener("skill-report", (event) => resolve(event.detail), { once: true });
    }),
  }));
  await dropOn(part(page, "drop-zone"), ...files);
  return next.evaluate(({ report }) => report);
}

/** Presses a button, and gives the name and the bytes of what that downloads. */
export async function download(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Collects the page's uncaught errors, and what its Content-Security-Policy refuses. */
export function complaints(page) {
  const heard = [];
  page.on("pageerror", (error) => heard.push(error.message));
  page.on(
    "console",
    (line) => /Content.Security.Policy/.test(line.text()) && heard.push(line.text()),
  );
  return heard;
}
