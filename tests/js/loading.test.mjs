import assert from "node:assert/strict";
import { createReadStream, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { hpa } from "../browser/fixtures.mjs";
import { recordedPath } from "../support/paths.mjs";
import { ReplicastError, Session, sessionWith } from "./package.mjs";

const path = recordedPath("range.json");
const bytes = readFileSync(path);

test("text, bytes, blobs, downloads and streams are the same data", async () => {
  const expected = (await sessionWith("range.json")).replay();
  const forms = [
    bytes.toString(),
    new Uint8Array(bytes).buffer,
    gzipSync(bytes),
    new Blob([bytes]),
    new Response(bytes),
    new Blob([bytes]).stream(),
    createReadStream(path, { highWaterMark: 100 }),
    createReadStream(path, "utf8"),
    JSON.parse(bytes),
  ];
  for (const data of forms) {
    const session = await Session.create();
    await session.load(data);
    assert.deepEqual(session.replay(), expected);
    session.free();
    assert.throws(() => session.replay(), /has been freed/);
  }
});

test("loads that overlap take turns, and sessions keep apart", async () => {
  const [one, other] = [await Session.create(), await Session.create()];
  await Promise.all([one.load("a 1 1000\n"), other.load("c 4 1000\n"), one.load("b 2 1000\n")]);
  const sum = (session) => session.query({ expr: 'sum({__name__=~".+"})' }).data.result[0].value[1];
  assert.deepEqual([sum(one), sum(other)], ["3", "4"]);
  await one.load("d 8 1000\n", { replace: true });
  assert.equal(sum(one), "8");
});

test("bad data is an Error with its place, and the earlier data stays", async () => {
  const session = await sessionWith("range.json");
  const before = session.replay();
  await assert.rejects(session.load('up{job="a"} 1\nup{job="b" 1\n', { name: "paste.txt", replace: true }), (error) => {
    assert.ok(error instanceof Error && error instanceof ReplicastError);
    assert.deepEqual([error.file, error.line], ["paste.txt", 2]);
    assert.match(error.message, /^paste\.txt, line 2: /);
    return true;
  });
  await assert.rejects(session.load(hpa()), /settings\.configs/);
  await assert.rejects(session.load(new Response("Forbidden", { status: 403 })), /HTTP status 403/);
  assert.deepEqual(session.replay(), before);
});

test("bad settings are refused by name", async () => {
  const session = await sessionWith("range.json");
  const refusal = (message) => ({ name: "ReplicastError", message });
  assert.throws(() => session.replay({ settings: { services: [{ targit: 4 }] } }), refusal(/targit/));
  assert.throws(() => session.replay({ settings: { services: [{ target: NaN }] } }), refusal(/`target` is NaN/));
  assert.throws(() => session.generate({ settings: { services: [{ engine: "vlm" }] } }), refusal(/vllm/));
});
