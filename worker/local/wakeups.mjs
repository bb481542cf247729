// Works around a race in Miniflare, which waits for a synchronous binding call with one
// `Atomics.wait`. Under load, the previous call's late `Atomics.notify` can wake it early, and the
// call then fails an assertion.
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
