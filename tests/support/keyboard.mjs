// Goes through a page with the Tab key.

const MOST_STOPS = 400;

/** Runs in the page. Notes each element that gets the focus, and what is wrong with how it shows. */
function watchFocus() {
  const all = (root) =>
    [...root.querySelectorAll("*")].flatMap((it) => [
      it,
      ...(it.shadowRoot ? all(it.shadowRoot) : []),
    ]);
  const name = (element) => element.outerHTML.slice(0, 120);
  const inSight = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return right > 0 && left < innerWidth && bottom > 0 && top < innerHeight && right - left > 4;
  };
  const hasRing = (element) => {
    const { outlineStyle, outlineWidth, opacity } = getComputedStyle(element);
    return outlineStyle !== "none" && parseFloat(outlineWidth) > 0 && opacity !== "0";
  };
  const controls = all(document).filter(
    (it) =>
      it.matches("a[href], button, summary, select, textarea, input:not([type=radio])") &&
      !it.matches(":disabled, [tabindex='-1']") &&
      it.checkVisibility({ visibilityProperty: true }),
  );
  const [seen, faults] = [new Set(), []];
  return {
    /** Returns whether the focus has come round again. */
    stop() {
      const element = all(document).findLast((it) => it.matches(":focus"));
      if (!element) return false;
      if (seen.has(element)) return !element.matches("[type^=date]");
      seen.add(element);
      // A control may be drawn by its label, or by what is around it.
      const { parentElement, labels } = element;
      const drawn = [element, ...(labels ?? []), parentElement, parentElement?.parentElement];
      if (!drawn.some((it) => it && hasRing(it) && inSight(it))) {
        faults.push(`no focus ring in sight: ${name(element)}`);
      }
      return false;
    },
    faults: () => [
      ...faults,
      ...controls.filter((it) => !seen.has(it)).map((it) => `never reached: ${name(it)}`),
    ],
  };
}

/** The controls that Tab never reaches, and those that do not show that they have the focus. */
export async function keyboardFaults(page) {
  const watch = await page.evaluateHandle(watchFocus);
  for (let stops = 0; stops < MOST_STOPS; stops++) {
    await page.keyboard.press("Tab");
    if (await watch.evaluate((it) => it.stop())) break;
  }
  return watch.evaluate((it) => it.faults());
}
