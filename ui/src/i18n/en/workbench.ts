export const workbench = {
  workbench: {
    name: "Workbench",
    open: "Open the Workbench",
    close: "Close the Workbench",
    openTab: (tab: string) => `Workbench: ${tab}`,
    tab: { files: "Files", git: "Git", terminal: "Terminal" },
    fill: "Fill the window",
    beside: "Show beside the work",
    resize: "Resize the Workbench",
    where: "Where to work",
    itemFolder: "The item's folder",
    worktree: (folder: string) => `Worktree of ${folder}`,
    worktreeOf: (action: number) => `Worktree of Action ${action}`,
    openWorktree: "Open its worktree in the Workbench",
    spent: {
      merged: "This worktree has been merged. What you change here no longer reaches the item's folder.",
      dropped: "This worktree was left out. What you change here does not reach the item's folder.",
    },
    toFolder: "Open the item's folder",
    subfolder: (root: string) =>
      `This folder is only a part of the repository at ${root}. Git is offered at a repository's root alone, so that nothing outside the folder is committed unseen. You can run git in the Terminal.`,
    noRepository: "This folder is not a Git repository. To make it one, run git init in the Terminal.",
  },
};
