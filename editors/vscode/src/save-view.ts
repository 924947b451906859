// Opens a .sav file as a read-only JSON document, which has search, folding and the outline.

import * as vscode from "vscode";

import { show } from "./command";

const SCHEME = "savewright-save";

/** Registers the view. `command` gives the path of the `savewright` command. */
export function registerSaveView(command: () => string): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const watchers = new Map<string, vscode.Disposable>();

  /** Shows a save anew whenever the game writes it. */
  function watch(view: vscode.Uri, save: vscode.Uri): vscode.Disposable {
    const folder = new vscode.RelativePattern(vscode.Uri.joinPath(save, ".."), "*.sav");
    const watcher = vscode.workspace.createFileSystemWatcher(folder);
    const refresh = (file: vscode.Uri) => {
      if (file.fsPath === save.fsPath) changed.fire(view);
    };
    return vscode.Disposable.from(watcher, watcher.onDidChange(refresh), watcher.onDidCreate(refresh));
  }

  const text: vscode.TextDocumentContentProvider = {
    onDidChange: changed.event,
    provideTextDocumentContent(view) {
      const save = view.with({ scheme: "file", path: view.path.replace(/\.json$/, "") });
      if (!watchers.has(view.toString())) watchers.set(view.toString(), watch(view, save));
      return show(command(), save.fsPath);
    },
  };

  // Only a custom editor can claim a binary file. This one hands over to the text editor.
  const opener: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    async resolveCustomEditor({ uri }, panel) {
      try {
        if (uri.scheme !== "file") throw new Error("Only a save on disk can be shown.");
        const view = await vscode.workspace.openTextDocument(uri.with({ scheme: SCHEME, path: `${uri.path}.json` }));
        // The panel may not go while VS Code still waits for it.
        setTimeout(() => void handOver(view, panel));
      } catch (error) {
        const message = (error as Error).message.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
        panel.webview.html = `<pre style="white-space: pre-wrap">${message}</pre>`;
      }
    },
  };

  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, text),
    vscode.window.registerCustomEditorProvider("savewright.save", opener),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      watchers.get(uri.toString())?.dispose();
      watchers.delete(uri.toString());
    }),
  );
}

async function handOver(view: vscode.TextDocument, panel: vscode.WebviewPanel): Promise<void> {
  await vscode.window.showTextDocument(view, { viewColumn: panel.viewColumn, preview: false });
  panel.dispose();
}
