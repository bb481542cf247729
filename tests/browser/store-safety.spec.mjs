// Forms show the saved state, and write only the fields that the user edited.
import {
  button,
  choose,
  entry,
  expect,
  open,
  skillFiles,
  test,
  unique,
} from "../support/store.mjs";

const radio = (page, name) => page.getByRole("radio", { name: new RegExp(`^${name}`) });

test("a stale settings form neither undoes nor overwrites another change", async ({
  registry,
  visitor,
}) => {
  const { publisher, name } = await registry.publish(unique("acme"), skillFiles(), {
    access: "open",
  });
  const settings = (json) =>
    registry.api(`/skills/${publisher}/${name}/settings`, json && { method: "PATCH", json });
  const page = await visitor(registry.token, { javaScriptEnabled: false });
  await page.goto(`/@${publisher}/${name}/settings`);
  await settings({ access: "private" });
  await page.getByLabel("Store description").fill("Mine.\nTwo lines.");
  await button(page, "Save").click();
  expect(await settings()).toMatchObject({
    access: "private",
    store_description: "Mine.\nTwo lines.",
  });

  await settings({ access: "listed", store_description: "Theirs." });
  await page.getByLabel("Store description").fill("Mine again.");
  await button(page, "Save").click();
  await expect(page.getByText("Someone has changed the store description")).toBeVisible();
  expect((await settings()).store_description).toBe("Theirs.");
  await button(page, "Save").click();
  expect(await settings()).toMatchObject({ access: "listed", store_description: "Mine again." });
});

test("a stale role or Restore is refused", async ({ registry, visitor }) => {
  const { publisher, name } = await registry.publish(unique("acme"), skillFiles());
  const member = await registry.account({ publisher, role: "owner" });
  const page = await visitor(registry.token);
  await page.goto(`/publishers/${publisher}/members`);
  await registry.api(`/publishers/${publisher}/members/${member.name}`, {
    method: "PATCH",
    json: { role: "reader" },
  });
  await page.getByLabel(`Role of ${member.name}`, { exact: true }).selectOption("publisher");
  await button(page, `Save the role of ${member.name}`).click();
  await expect(page.getByText("Someone has changed this member's role")).toBeVisible();

  const yank = (block) =>
    registry.api(`/skills/${publisher}/${name}/versions/1/yank`, {
      method: "PUT",
      json: { reason: "Bad.", block },
    });
  await yank(false);
  await page.goto(`/@${publisher}/${name}/settings`);
  await yank(true);
  await button(page, "Restore version 1").click();
  await expect(entry(page, "Version 1")).toContainText("Blocked");
});

test("the publish form keeps what was chosen, and shows only what is saved", async ({
  registry,
  visitor,
}) => {
  const publisher = unique("acme");
  await registry.api("/publishers", { json: { name: publisher } });
  const { token } = await registry.account({ publisher, role: "owner" });
  const page = await visitor(token);
  await page.goto(`/publishers/${publisher}/members`);
  await radio(page, "Listed").check();
  await button(page, "Set the default").click();
  await page.goto("/validate");
  await choose(page, skillFiles({ name: "notes" }));
  await open(page, "Publish");
  await expect(radio(page, "Listed")).toBeChecked();
  await radio(page, "Private").check();
  await page.getByLabel("Store description").fill("Typed once.");

  await choose(page, skillFiles({ name: "notes", body: "Dropped again.\n" }));
  await button(page, "Edit SKILL.md").click();
  await page.locator(".cm-line", { hasText: "name:" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("-two");
  await expect(page.getByRole("article")).toContainText("notes-two");
  await button(page, "Publish").click();
  await expect(page.getByText("Published as version 1")).toBeVisible();
  await expect(radio(page, "Open")).toBeDisabled();
  expect(await registry.api(`/skills/${publisher}/notes-two/settings`)).toMatchObject({
    access: "private",
    store_description: "Typed once.",
  });

  // The edit is published, so no unsaved-changes dialog appears. One would block this click.
  await page.getByRole("link", { name: "Change its settings" }).click();
  await expect(radio(page, "Private")).toBeEnabled();
});

test("the tokens page shows what a revocation ends, and ends a session", async ({
  registry,
  visitor,
}) => {
  const person = await registry.account();
  const laptop = await registry.api("/tokens", {
    ...person,
    json: { name: "laptop", scopes: ["read", "manage"] },
  });
  await registry.api("/agents", { token: laptop.token, json: { name: "writer" } });
  const [page, other] = [await visitor(person.token), await visitor(laptop.token)];
  await page.goto("/account/tokens");
  await entry(page, "with laptop").getByRole("button", { name: /^End/ }).click();
  expect((await other.goto("/account")).status()).toBe(401);

  await page.getByLabel("Revoke laptop").click();
  await expect(page.getByText("the token of the agent writer").first()).toBeVisible();
  await button(page, "Revoke the token").click();
  await page.goto("/agents");
  await expect(entry(page, "writer")).toContainText("Its token has ended");
});
