// An agent's pages, with a real MCP client on the other side.
import { withTeam } from "../support/agents.mjs";
import {
  button,
  choose,
  entry,
  expect,
  link,
  open,
  secret,
  skillFiles,
  tab,
  test,
  unique,
} from "../support/store.mjs";

test("an owner switches a skill on, reviews a newer version, moves the pin and reads the trace", ({
  registry,
  visitor,
}) =>
  withTeam(registry, async (team) => {
    const name = unique("notes");
    const { skill } = await team.publish(name, { body: "Step one.\n" });
    await registry.publish(unique("rival"), skillFiles({ name: `${name}-pro` }));
    const page = await visitor((await team.member()).token, { javaScriptEnabled: false });
    await page.goto("/agents");
    await page.getByLabel("Name").fill("writer");
    await button(page, "Make the agent").click();
    const client = await team.connect({ token: await secret(page) });

    await link(page, "writer").click();
    await page.getByRole("searchbox", { name: "Search skills" }).last().fill(name);
    await button(page.getByRole("main"), "Search").click();
    await expect(entry(page, `${name}-pro`)).toContainText("Request access");
    await button(page, `Switch on ${skill}`).click();
    await team.publish(name, { body: "Step two.\n" });
    expect(await client.load(name)).toBe("Step one.\n");

    await page.reload();
    await expect(entry(page, "Pinned to version 1")).toContainText("Behind version 2");
    await link(page, `Review changes of ${skill}`).click();
    await expect(page.locator("del")).toHaveText("Step one.");
    await expect(page.locator("ins")).toHaveText("Step two.");
    await team.publish(name, { body: "Nobody has read this.\n" });
    await button(page, "Pin version 2").click();
    expect(await client.load(name)).toBe("Step two.\n");
    await expect(button(page, `Follow ${skill}`)).toHaveCount(0);
    await link(page, `Review changes of ${skill}`).click();
    await button(page, "Pin version 3").click();
    await button(page, `Follow ${skill}`).click();
    await expect(entry(page, "Follows the latest")).toContainText("version 3");
    expect(await client.load(name)).toBe("Nobody has read this.\n");

    await tab(page, "Trace").click();
    await expect(entry(page, "SKILL.md")).toHaveText([/@3/, /@2/, /@1/]);
    await expect(page.getByRole("main")).not.toContainText("Step");
    await tab(page, "Connect").click();
    await expect(entry(page, ".mcp.json").first()).toContainText(`${registry.url}/mcp`);

    await tab(page, "Skills").click();
    await button(page, `Switch off ${skill}`).click();
    expect((await client.call("list_skills")).structuredContent.skills).toEqual([]);
    await tab(page, "Settings").click();
    await open(page, "Replace");
    await button(page, "Make a new token").click();
    await team.connect({ token: await secret(page) });
    await expect(client.listTools()).rejects.toThrow("invalid_token");
    await tab(page, "Settings").click();
    await open(page, "Delete");
    await button(page, "Delete writer for good").click();
    await expect(page.getByRole("main")).toContainText("You have no agent yet");
  }));

test("a publisher sees how many agents a replace or a delete affects", ({ registry, visitor }) =>
  withTeam(registry, async (team) => {
    const { skill } = await team.publish("notes");
    for (const follow of [true, true, false]) await team.agent([{ skill, follow }]);
    const owner = await registry.account({ publisher: team.publisher, role: "owner" });
    const page = await visitor(owner.token);
    await page.goto(`/${skill}/settings`);
    await page.getByLabel("Delete version 1").click();
    const form = entry(page, "Version 1").locator("details[open]");
    await expect(form.getByText("It affects 3 agents.")).toBeVisible();

    await page.goto("/validate");
    await choose(page, skillFiles({ name: "notes", body: "Changed.\n" }));
    await open(page, "Publish");
    await button(page, "Publish").click();
    await expect(page.getByText("It affects 2 following agents at once.")).toBeVisible();
  }));
