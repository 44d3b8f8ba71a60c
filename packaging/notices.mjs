// Gathers the licence files of what Cargo and npm say is shipped. scripts/notices runs it at the project's root.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, authors: string[], folder: string }} Package */

const LICENCE_FILE = /(^|\/)((un)?licen[cs]e|copying|copyright|notice)[^/]*$|^LICENSES\//i;
/** Folders that packages carry and no build of ours takes in. A nested npm package has an entry of its own. */
const UNUSED = /(^|\/)(node_modules|standard_fonts|winhttp|zlib-ng|zlib\/contrib|vendor\/dbus|wasi-libc)\//;
/** @type {Record<string, string[]>} C libraries whose only notice is the first comment of a source file. */
const HEADERS = { "libsqlite3-sys": ["sqlite3/sqlite3.h"], "libgit2-sys": ["libgit2/deps/xdiff/xdiff.h"] };
/** What is shipped though the lock files do not say so. */
const UNLISTED = [
  "Rust's standard library (MIT OR Apache-2.0), by the Rust Project Developers",
  "Vite's and Rolldown's module loaders (MIT), by VoidZero Inc. and contributors",
  "core-js, inside pdf.js (MIT), by Denis Pushkarev",
  "OpenJPEG, inside pdf.js (BSD-2-Clause), by Université catholique de Louvain and contributors",
];

/** @type {(...args: string[]) => string} */
const cargo = (...args) =>
  execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", 2] });

/** @returns {Package[]} */
function crates() {
  // The metadata alone would also count what only the tests' features bring in.
  const programs = ["--package", "workcenter", "--package", "workcenter-desktop"];
  const tree = cargo("tree", ...programs, "--edges", "normal,no-proc-macro", "--prefix", "none", "--color", "never");
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  /** @type {{ packages: (Omit<Package, "folder"> & { source: string | null, manifest_path: string })[] }} */
  const { packages } = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", "host-tuple"));
  return packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** @returns {Package[]} */
function modules() {
  /** @type {{ packages: Record<string, { version: string, license: string, dev?: true, optional?: true }> }} */
  const { packages } = JSON.parse(readFileSync("ui/package-lock.json", "utf8"));
  // The optional ones are native add-ons for Node.js.
  return Object.entries(packages)
    .filter(([path, { dev, optional }]) => path && !dev && !optional)
    .map(([path, { version, license }]) => {
      const name = path.replace(/.*node_modules\//, "");
      return { name, version, license, authors: [], folder: join("ui", path) };
    });
}

/** @type {(from: Package) => { file: string, text: string }[]} */
function noticesOf({ name, folder }) {
  /** @type {(file: string) => string} */
  const read = (file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n");
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll("\\", "/"))
    // Lucide has an icon called "copyright".
    .filter((file) => LICENCE_FILE.test(file) && !UNUSED.test(file) && !/^LICENSES$|\.([cm]?[jt]s|map|rs)$/.test(file));
  return [
    ...files.sort().map((file) => ({ file, text: read(file) })),
    ...(HEADERS[name] ?? []).map((file) => ({ file, text: `${read(file).split("*/")[0]}*/` })),
  ];
}

/** @type {Map<string, { users: string[], text: string }>} By the text without its spacing, in which copies differ. */
const texts = new Map();
const bare = [...UNLISTED];
for (const one of [...crates(), ...modules()]) {
  const title = `${one.name} ${one.version} (${one.license})`;
  const notices = noticesOf(one);
  if (notices.every(({ file }) => file.includes("/") || file.endsWith(".spdx")))
    bare.push(`${title}, by ${one.authors.join(", ").replace(/ <.*?>/g, "") || "its authors"}`);
  for (const { file, text } of notices) {
    const key = text.replace(/\s+/g, "");
    const entry = texts.get(key) ?? { users: [], text };
    entry.users.push(`${title}: ${file}`);
    texts.set(key, entry);
  }
}

console.log(`Third-party notices of Work Center

NOTICE.md says where the sources are. Each text stands once, below the packages and files that it comes from.
These have no licence file at their top. The standard terms of the licences that they name are among the texts.

${bare.join("\n")}`);
for (const { users, text } of texts.values())
  console.log(["", "=".repeat(120), ...users, "-".repeat(120), text.trimEnd()].join("\n"));
