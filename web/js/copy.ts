// Brings the button beside each snippet to life. As an island it would cost every listing the wasm.

const OUTCOME_SHOWN_MS = 2000;

/** A page that is not served securely has no clipboard, so there the text is only selected. */
async function copy(code: Element): Promise<string> {
  try {
    await navigator.clipboard.writeText(code.textContent);
    return "Copied";
  } catch {
    getSelection()?.selectAllChildren(code);
    return "Selected";
  }
}

for (const snippet of document.querySelectorAll(".snippet")) {
  const code = snippet.querySelector("code");
  const button = snippet.querySelector("button");
  const label = button?.firstElementChild;
  if (!code || !button || !label) continue;

  const ready = label.textContent;
  button.disabled = false;
  button.addEventListener("click", () => {
    void copy(code).then((outcome) => {
      label.textContent = outcome;
      setTimeout(() => (label.textContent = ready), OUTCOME_SHOWN_MS);
    });
  });
}

// A page that shows a new secret is the answer to a form, and reloading it would make another.
if (document.querySelector(".notice .snippet")) {
  history.replaceState(null, "", document.referrer || "/");
}
