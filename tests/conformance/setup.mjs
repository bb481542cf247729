// Connects a real host to an agent in the way that the manual says.
import { output, SKILLPIN } from "../support/disk.mjs";
import { Box } from "./box.mjs";

/** Returns the `file` and `text` that `skillpin agent setup` prints. */
export function setupOf(registry, agent, client, ...options) {
  const env = { SKILLPIN_REGISTRY: registry.url, SKILLPIN_TOKEN: registry.token };
  const args = ["agent", "setup", agent.name, client, ...options, "--format", "json"];
  return JSON.parse(output(SKILLPIN, args, { env, stdio: "pipe" }));
}

/** Returns a Box with that configuration, and the agent's token. */
export function connected(registry, agent, client) {
  const { file, text } = setupOf(registry, agent, client);
  return new Box({ SKILLPIN_AGENT_TOKEN: agent.token }).append(file, text);
}
