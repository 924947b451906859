// These need `savewright` on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { requireServer, show } from "../src/command";

void test("a missing command, or one with no server, gets a message that says what to do", async () => {
  await requireServer("savewright");
  await assert.rejects(requireServer("no-such-savewright"), /"no-such-savewright" was not found.*savewright\.path/);
  await assert.rejects(requireServer(process.execPath), /has no language server/);
});

void test("a save is shown as JSON, and another file gets the command's own error", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "mon héros $x "));
  context.after(() => {
    rmSync(folder, { recursive: true });
  });
  mkdirSync(join(folder, "schemas"));
  writeFileSync(join(folder, "schemas/game.saveschema"), "save Game version 1 { 1 gold: u32 }");
  execFileSync("savewright", ["release"], { cwd: folder, stdio: "ignore" });

  const golden = join(folder, "schemas/golden");
  const json = await show("savewright", join(golden, readdirSync(golden).find((name) => name.endsWith(".sav")) ?? ""));
  assert.deepEqual(Object.keys((JSON.parse(json) as { data: object }).data), ["gold"]);
  writeFileSync(join(folder, "other.sav"), "another game's");
  await assert.rejects(show("savewright", join(folder, "other.sav")), /error: .*other\.sav/);
});
