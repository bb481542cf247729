// Miniflare makes a synchronous call to a binding with one `Atomics.wait`. On a busy machine the
// notice of the call before can end that wait early, and the call then fails an assertion.
const wait = Atomics.wait;

/**
 * @param {Int32Array} cells
 * @param {number} index
 * @param {number} value
 * @param {number} [timeout]
 * @returns {ReturnType<typeof wait>}
 */
function waitForChange(cells, index, value, timeout) {
  for (;;) {
    const outcome = wait(cells, index, value, timeout);
    if (timeout !== undefined || Atomics.load(cells, index) !== value) return outcome;
  }
}

Object.assign(Atomics, { wait: waitForChange });
