// Starts the language server and the view of saves.

import * as vscode from "vscode";
import { LanguageClient, State, TextDocumentSyncKind } from "vscode-languageclient/node";

import { requireServer } from "./command";
import { registerSaveView } from "./save-view";

let client: LanguageClient | undefined;
/** The latest restart. Each waits for the one before, so that only one server runs. */
let restarted = Promise.resolve();

function command(): string {
  return vscode.workspace.getConfiguration("savewright").get<string>("path") || "savewright";
}

/** Called by VS Code in a folder with a schema or a history, or when a save is opened. */
export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    registerSaveView(command),
    vscode.commands.registerCommand("savewright.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("savewright.path")) restart();
    }),
  );
  restart();
}

/** Called by VS Code when the window closes. */
export async function deactivate(): Promise<void> {
  const last = client;
  client = undefined;
  if (last?.isRunning()) await last.dispose();
}

function restart(): void {
  restarted = restarted
    .then(deactivate)
    .then(start)
    .catch((error: unknown) => void complain(error as Error));
}

async function start(): Promise<void> {
  await requireServer(command());
  const documentSelector = ["saveschema", "savehistory"].map((language) => ({ scheme: "file", language }));
  const own = new LanguageClient("savewright", "Savewright", { command: command(), args: ["lsp"] }, { documentSelector });
  own.onDidChangeState(({ newState }) => {
    if (newState === State.Running) serveRust(own);
  });
  client = own;
  await own.start();
}

/** Rust gets only errors and their fixes. A second formatter would make VS Code ask which one to use. */
function serveRust(own: LanguageClient): void {
  const documentSelector = [{ scheme: "file", language: "rust" }];
  const rust = { id: "rust", registerOptions: { documentSelector, syncKind: TextDocumentSyncKind.Full } } as const;
  own.getFeature("textDocument/didOpen").register(rust);
  own.getFeature("textDocument/didChange").register(rust);
  own.getFeature("textDocument/didSave").register(rust);
  own.getFeature("textDocument/didClose").register(rust);
  own.getFeature("textDocument/codeAction").register(rust);
}

async function complain(error: Error): Promise<void> {
  const [settings, again] = ["Open the setting", "Try again"];
  const choice = await vscode.window.showErrorMessage(`Savewright: ${error.message}`, settings, again);
  if (choice === settings) await vscode.commands.executeCommand("workbench.action.openSettings", "savewright.path");
  if (choice === again) restart();
}
