// A path starts at the place's folder, which itself is "".

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const join = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);
export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** The folders that lead to it, outermost first, without the root. */
export function foldersTo(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [...foldersTo(folder), folder] : [];
}

/** For a line of text, in which a line break or a turn of direction would hide what a name really is. */
export const visible = (name: string): string =>
  name.replace(/\n/g, "↵").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "�");

/** Without dots. Nothing if it leads out. */
export function resolve(folder: string, relative: string): string | undefined {
  const names = folder ? folder.split("/") : [];
  for (const name of relative.split("/")) {
    if (name === "..") {
      if (names.pop() === undefined) return undefined;
    } else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/") || undefined;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The file that a link names, from the folder `from` inside `root`. Nothing for an address, or for a place outside. */
export function fileOfLink(href: string, root: string, from = ""): { path: string; line?: number } | undefined {
  const [, target = "", colon, hash] =
    /^([^#?]*?)(?::(\d{1,9})(?::\d+)?)?(?:\?[^#]*)?(?:#(?:L(\d{1,9}))?.*)?$/.exec(href) ?? [];
  const [given, top] = [decoded(target), `${root.replaceAll("\\", "/").replace(/\/$/, "")}/`];
  const isAbsolute = /^(\/|~\/|[a-z][\w+.-]*:)/i.test(given);
  if (given === "" || given.endsWith("/") || (isAbsolute && !given.startsWith(top))) return undefined;
  const path = isAbsolute ? resolve("", given.slice(top.length)) : resolve(from, given);
  return path === undefined ? undefined : { path, line: Number(colon ?? hash) || undefined };
}
