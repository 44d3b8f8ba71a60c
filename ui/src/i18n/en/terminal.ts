export const terminal = {
  terminal: {
    all: "Terminals",
    open: "New terminal",
    close: "Close this terminal",
    more: "More for this terminal",
    none: "No terminal is open.",
    input: "Terminal input. Shift Escape leaves it.",
    leave: "Shift Esc leaves the terminal",
    busy: "A program is still running in it. It ends with the terminal, as do any jobs in the background.",
    endAll: "End it and close",
    ended: (code: number) => `The shell ended with exit code ${code}.`,
    elsewhere:
      "This terminal is in the item's worktree, which has been applied. What you change here no longer reaches your folder. A new terminal opens there.",
    copy: "Copy the selection",
    selectAll: "Select all",
    clear: "Clear the screen",
    startReading: "Turn screen reader mode on",
    stopReading: "Turn screen reader mode off",
    find: "Find in the terminal",
    closeFind: "Close the search",
    earlier: "Earlier match",
    later: "Later match",
    found: (place: number, count: number) =>
      count === 0 ? "No match" : place === 0 ? `${count} or more` : `${place} of ${count}`,
    openLink: (url: string, key: string) => `${key} click opens ${url}`,
  },
};
