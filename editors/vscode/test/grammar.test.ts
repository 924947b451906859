// Runs the grammars in VS Code's own tokenizer.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

const wasm = readFileSync("node_modules/vscode-oniguruma/release/onig.wasm");
const registry = new Registry({
  onigLib: loadWASM(wasm).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar(scope) {
    const path = `syntaxes/${scope.replace("source.", "")}.json`;
    return Promise.resolve(parseRawGrammar(readFileSync(path, "utf8"), path));
  },
});

/** Lists each token that has a scope as `text=scope`, and fails if a rule is still open at the end. */
async function tokens(language: string, text: string): Promise<string[]> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  assert(grammar);
  const found = [];
  let state = INITIAL;
  for (const line of text.split(/\r?\n/)) {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens.filter((own) => own.scopes.length > 1)) {
      found.push(`${line.slice(startIndex, endIndex)}=${scopes.at(-1)?.replace(/\.\w+$/, "") ?? ""}`);
    }
  }
  assert.equal(state.depth, 1, text);
  return found;
}

async function assertHas(language: string, text: string, expected: string): Promise<void> {
  const found = await tokens(language, text);
  for (const token of expected.trim().split(/\s+/)) assert(found.includes(token), `no ${token} in ${found.join(" ")}`);
}

void test("declarations", () =>
  assertHas(
    "saveschema",
    `///Doc
     save Jeu version 4.1 { 1 santé: map<u8, Pet>? @range(0..=9) 2 struct: Mode = Hard 3 s: string = "a\\"}" /*}*/ }
     enum Mode { -1 Easy 2 Bow(1 u16) Other @other } newtype Id = u32`,
    `///Doc=comment.line.documentation save=storage.type Jeu=entity.name.type version=keyword.other
     4.1=constant.numeric santé=variable.other.member map=support.type Pet=entity.name.type 9=constant.numeric
     @range=entity.name.function.decorator struct=variable.other.member Hard=variable.other.enummember
     \\"=constant.character.escape }=comment.block -1=constant.numeric Easy=variable.other.enummember
     u16=support.type Other=variable.other.enummember newtype=storage.type u32=support.type`,
  ));

void test("rules", () =>
  assertHas(
    "saveschema",
    `migration Game 1 -> 2b { fill A.m = {"k": 1} rename A.move -> b  drop A.c }`,
    `migration=storage.type Game=entity.name.type 2b=constant.numeric ->=keyword.operator fill=keyword.control
     rename=keyword.control move=variable.other.member drop=keyword.control`,
  ));

void test("a history", () =>
  assertHas(
    "savehistory",
    "version 4.1 after 4\nstruct A { 1 b: u8 }\nfingerprint c1f692233f4f2b63\nretired before 3",
    `version=keyword.other after=keyword.other 4.1=constant.numeric b=variable.other.member
     c1f692233f4f2b63=constant.other 3=constant.numeric`,
  ));

void test("the corpus, which has every type, attribute and rule, leaves nothing open", async () => {
  const folder = "../../tests/corpus/schemas";
  const names = readdirSync(folder).filter((name) => /\.(saveschema|history)$/.test(name));
  assert(names.length > 1);
  for (const name of names) {
    await tokens(name.endsWith("history") ? "savehistory" : "saveschema", readFileSync(`${folder}/${name}`, "utf8"));
  }
});
