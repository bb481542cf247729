// Reading the registry's replies in tests.
import { expect } from "@playwright/test";

/** Asserts that a reply is this problem, and gives its body. */
export async function refused(reply, status, code) {
  const response = await reply;
  const problem = await response.json();
  expect(problem).toMatchObject({ status, code });
  expect(response.status).toBe(status);
  expect(response.headers.get("Content-Type")).toBe("application/problem+json");
  return problem;
}

export const bytesOf = async (reply) => Buffer.from(await (await reply).arrayBuffer());

export async function statusOf(reply) {
  const response = await reply;
  await response.arrayBuffer();
  return response.status;
}

/** A response's status, headers and body as one text, without its date. */
export async function transcript(reply) {
  const response = await reply;
  const headers = [...response.headers].filter(([name]) => name !== "date");
  return [response.status, ...headers.map((pair) => pair.join(": ")), await response.text()].join(
    "\n",
  );
}
