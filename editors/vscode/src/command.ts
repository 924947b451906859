// Runs the `savewright` command. Nothing here needs VS Code, so it is tested without it.

import { execFile } from "node:child_process";
import { dirname } from "node:path";

/** The most JSON that is shown. VS Code does not open a longer text from an extension. */
const LONGEST_OUTPUT = 50 << 20;

/** Gives the command's output. An error's message is meant for the user. */
function run(command: string, words: string[], cwd?: string): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, words, { cwd, maxBuffer: LONGEST_OUTPUT }, (error, stdout, stderr) => {
      if (error === null) {
        resolve(stdout);
      } else if (error.code === "ENOENT") {
        const mend = "Install Savewright's command, or give its path in the setting savewright.path.";
        reject(new Error(`The command "${command}" was not found. ${mend}`));
      } else if (error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
        reject(new Error("This save is too large to show here. `savewright show` prints it."));
      } else {
        reject(new Error(stderr.trim() || `"${command}" failed: ${error.message}`));
      }
    });
  });
}

/** Fails unless the command is there and has a language server. */
export async function requireServer(command: string): Promise<void> {
  if (!/^\s*lsp\s/m.test(await run(command, ["--help"]))) {
    throw new Error(`The command "${command}" has no language server. Install a newer Savewright.`);
  }
}

/** Gives a save as JSON. The command runs beside the file, so that it finds the save's project. */
export function show(command: string, path: string): Promise<string> {
  return run(command, ["show", "--", path], dirname(path));
}
