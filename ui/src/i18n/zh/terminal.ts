import type { terminal as english } from "../en/terminal";

export const terminal: typeof english = {
  terminal: {
    all: "终端列表",
    open: "新建终端",
    close: "关闭此终端",
    more: "此终端的更多操作",
    none: "没有打开的终端。",
    input: "终端输入。按 Shift Escape 离开。",
    leave: "按 Shift Esc 离开终端",
    busy: "其中仍有程序在运行。它和后台任务都会随终端一起结束。",
    endAll: "结束并关闭",
    ended: (code) => `Shell 已结束，退出码为 ${code}。`,
    elsewhere:
      "此终端位于工作项的工作树中，而该工作树已应用。在这里的改动不会再进入你的文件夹。新建的终端会在你的文件夹中打开。",
    copy: "复制所选内容",
    selectAll: "全选",
    clear: "清屏",
    startReading: "开启屏幕阅读器模式",
    stopReading: "关闭屏幕阅读器模式",
    find: "在终端中查找",
    closeFind: "关闭查找",
    earlier: "上一个匹配",
    later: "下一个匹配",
    found: (place, count) =>
      count === 0 ? "没有匹配" : place === 0 ? `至少 ${count} 个` : `第 ${place} 个，共 ${count} 个`,
    openLink: (url, key) => `按住 ${key} 点击以打开 ${url}`,
  },
};
