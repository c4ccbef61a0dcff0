// What the tests share.

import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));

export const vertex = (source, name) => ({ stage: "vertex", source, name });
export const fragment = (source, name) => ({ stage: "fragment", source, name });

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "chamfer-")));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A new folder with these files. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, "project-"));
  write(folder, files);
  return folder;
}

export function write(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}
