import type { workbench as english } from "../en/workbench";

export const workbench: typeof english = {
  workbench: {
    name: "工作台",
    open: "打开工作台",
    close: "关闭工作台",
    openTab: (tab) => `工作台：${tab}`,
    tab: { files: "文件", git: "Git", terminal: "终端" },
    fill: "占满窗口",
    beside: "与工作并排显示",
    resize: "调整工作台宽度",
    where: "工作位置",
    itemFolder: "工作项的文件夹",
    worktree: (folder) => `${folder} 的工作树`,
    worktreeOf: (action) => `行动 ${action} 的工作树`,
    openWorktree: "在工作台中打开它的工作树",
    spent: {
      merged: "此工作树已合并。在这里的改动不会再进入工作项的文件夹。",
      dropped: "此工作树已被舍弃。在这里的改动不会进入工作项的文件夹。",
    },
    toFolder: "打开工作项的文件夹",
    subfolder: (root) =>
      `此文件夹只是仓库 ${root} 的一部分。Git 仅在仓库根目录提供，以免不知不觉提交文件夹之外的内容。你可以在终端中运行 git。`,
    noRepository: "此文件夹不是 Git 仓库。要创建仓库，请在终端中运行 git init。",
  },
};
