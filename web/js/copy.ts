// Enables the Copy button of each snippet. It is plain JavaScript, because an island would make
// every listing page load the wasm.

const OUTCOME_SHOWN_MS = 2000;

/** The clipboard API needs a secure context. Without one, the text is only selected. */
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

// A page that shows a new secret is a POST response. Replace its history entry, so that a reload
// does not create another secret.
if (document.querySelector(".notice .snippet")) {
  history.replaceState(null, "", document.referrer || "/");
}
