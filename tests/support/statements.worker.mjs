// Runs inside workerd in front of the Worker, and tells at /statements what SQL it has run.
import front from "./front.mjs";

/** For each statement since the last reading: its values, and the most rows that it read. */
const statements = new Map();
const watched = new WeakSet();

function note({ statement, params }, result) {
  const rows = Math.max(result.meta.rows_read, statements.get(statement)?.rows ?? 0);
  statements.set(statement, { statement, params, rows });
  return result;
}

function watch(database) {
  watched.add(database);
  const [prepared, batch] = [Object.getPrototypeOf(database.prepare("")), database.batch];
  const { run } = prepared;
  prepared.run = async function () {
    return note(this, await run.call(this));
  };
  database.batch = async (all) =>
    (await batch.call(database, all)).map((result, index) => note(all[index], result));
}

export default {
  fetch(request, env, context) {
    if (!watched.has(env.DB)) watch(env.DB);
    if (!request.url.endsWith("/statements")) return front.fetch(request, env, context);
    const reading = Response.json([...statements.values()]);
    statements.clear();
    return reading;
  },
};
