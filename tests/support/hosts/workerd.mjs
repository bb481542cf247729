// The built Worker on workerd, with its own R2 and D1.
import { start } from "../../../worker/local/runtime.mjs";
import { Registry } from "./registry.mjs";

/** Its options are `vars`, `wrapper` and `inspectorPort`. */
export class WorkerdRegistry extends Registry {
  async launch(vars) {
    const { wrapper, inspectorPort } = this.options;
    const log = (line) => this.log.push(line);
    Object.assign(
      this,
      await start({ port: 0, data: this.data, vars, wrapper, inspectorPort, log }),
    );
  }

  async halt() {
    await this.miniflare?.dispose();
  }

  /** Runs SQL on its database, and returns the rows. */
  async sql(text, ...values) {
    const statement = (await this.miniflare.getD1Database("DB")).prepare(text);
    return (await statement.bind(...values).all()).results;
  }

  /** Runs the hourly job, and returns "ok" if it succeeded. */
  async upkeep() {
    return (await (await this.miniflare.getWorker()).scheduled()).outcome;
  }

  /** The keys in its bucket. */
  async objects() {
    return Array.from((await (await this.#bucket()).list()).objects, (object) => object.key);
  }

  async readObject(key) {
    return Buffer.from(await (await (await this.#bucket()).get(key)).arrayBuffer());
  }

  /** Writes an object, or removes it for null. */
  async writeObject(key, bytes) {
    const bucket = await this.#bucket();
    await (bytes ? bucket.put(key, new Uint8Array(bytes)) : bucket.delete(key));
  }

  #bucket() {
    return this.miniflare.getR2Bucket("PACKAGES");
  }
}
