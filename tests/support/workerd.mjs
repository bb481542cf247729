// The workerd process as Linux sees it: the Worker, and the simulators of R2 and D1.
import { readFileSync } from "node:fs";

const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");

/** The process id of the workerd that this process has started. */
function workerd() {
  const children = read(process.pid, `task/${process.pid}/children`).trim().split(" ");
  return children.find((pid) => read(pid, "comm").startsWith("workerd"));
}

/** In MB. */
export const residentMemory = () => /VmRSS:\s*(\d+)/.exec(read(workerd(), "status"))[1] * 1.024e-3;

/** How many milliseconds its main thread, which runs all scripts, computes during `work`. */
export async function processTime(work) {
  const used = () => read(workerd(), "schedstat").split(" ")[0] / 1e6;
  const before = used();
  await work();
  return used() - before;
}
