// Publishing to a publisher that requires review, and approving the upload.
import {
  button,
  choose,
  expect,
  link,
  open,
  skillFiles,
  tab,
  test,
  unique,
} from "../support/store.mjs";

test("an upload waits, and is in the catalog once another person approves it", async ({
  registry,
  visitor,
}) => {
  const [publisher, name] = [unique("acme"), unique("skill")];
  await registry.api("/publishers", { json: { name: publisher } });
  const member = (role) => registry.account({ publisher, role });
  const owner = await visitor((await member("owner")).token, { javaScriptEnabled: false });
  await owner.goto(`/publishers/${publisher}/members`);
  await owner.getByRole("radio", { name: /^Required/ }).check();
  await button(owner, "Set the rules").click();

  const author = await visitor((await member("publisher")).token);
  await author.goto("/validate");
  await choose(author, skillFiles({ name, body: "Say !`date`.\n" }));
  await open(author, "Publish");
  await author.getByRole("radio", { name: /^Listed/ }).check();
  await button(author, "Publish").click();
  await expect(author.getByText("Waiting for review")).toBeVisible();
  await link(author, "Open the review").click();
  await expect(author.getByText("another person must approve it")).toBeVisible();
  expect((await registry.api(`/skills?publisher=${publisher}`)).skills).toEqual([]);

  await tab(owner, "Reviews").click();
  await link(owner, `@${publisher}/${name}`).click();
  await expect(owner.getByText("Approving makes the skill listed")).toBeVisible();
  await expect(owner.locator("ins").filter({ hasText: "Say !`date`." })).toBeVisible();
  await button(owner, "Approve and publish").click();
  await link(owner, "It is version 1.").click();
  await expect(owner.getByText("Approved by")).toBeVisible();
});
